//! Holds a probe's slice and raw artifact to the caps and to its schemas.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use codegenie_base::json_text;
use codegenie_facts::graph::Graph;
use codegenie_sandbox::{Failure, Output};
use codegenie_schema::{Json, Schema};
use codegenie_sdk::{caps, json};

use crate::schema::Schemas;

/// Several times what the largest honest output takes.
const DEADLINE_SECONDS: u64 = 5;

/// Values are capped as well as bytes, since each costs the host far more than the `0,` that makes it.
struct Cap {
    what: &'static str,
    bytes: usize,
    values: usize,
}

const SLICE: Cap = Cap { what: "slice", bytes: 16_000_000, values: 2_000_000 };
const RAW: Cap = Cap { what: "raw artifact", bytes: 80_000_000, values: 8_000_000 };

/// The output, and how it breaks its schemas, if it does.
type Validated = Result<(Output, Option<String>), Failure>;

pub(crate) fn validate(mut output: Output, schemas: &Schemas) -> Validated {
    if schemas.slice.is_none() {
        output.slice = "{}".to_owned();
    }
    let in_slice = SLICE.check(&mut output.slice, schemas.slice.as_slice())?;
    let in_raw = output.raw.as_mut().map_or(Ok(None), |raw| RAW.check(raw, &schemas.raw))?;
    let not_an_object =
        || (!output.slice.trim_start().starts_with('{')).then(|| "its slice is not an object".to_owned());
    let violation = in_slice.or_else(not_an_object).or(in_raw);
    Ok((output, violation))
}

/// A graph can keep to its schema and still not be read, as with a key that stands twice.
pub(crate) fn unreadable_graph(raw: &str) -> Option<String> {
    serde_json::from_str::<Graph>(raw).err().map(|error| format!("in its graph, {error}"))
}

/// For a stranger's schema. It is bounded, and so is the output, but their product can still be
/// hours of work. The validator can't be interrupted, so it gets a thread that can be left behind.
pub(crate) fn validate_with_deadline(output: Output, schemas: Arc<Schemas>) -> Validated {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(validate(output, &schemas)).is_ok());
    let late = || Failure::BudgetExceeded(format!("{DEADLINE_SECONDS} s for checking its output against its schema"));
    let (output, violation) = receiver.recv_timeout(Duration::from_secs(DEADLINE_SECONDS)).map_err(|_| late())??;
    // JSON's grammar allows a number such as 1e999, which no document can hold.
    serde_json::from_str::<serde_json::Value>(&output.slice).map_err(|error| SLICE.not_json(error))?;
    Ok((output, violation))
}

impl Cap {
    /// Fails if `text` is too much or no JSON. Otherwise says how it breaks one of `schemas`, if it does.
    fn check(&self, text: &mut String, schemas: &[Arc<Schema>]) -> Result<Option<String>, Failure> {
        let within = |amount: usize, limit: usize, unit: &str| {
            if amount <= limit {
                Ok(())
            } else {
                Err(Failure::OutputTooLarge(format!("its {} has more than {limit} {unit}", self.what)))
            }
        };
        within(text.len(), self.bytes, "bytes")?;
        let size = json_text::measure(text);
        within(size.depth, caps::DEPTH, "levels")?;
        within(size.values, self.values, "values")?;
        // JavaScript and Python can write half a surrogate pair, which the sanitizer could not read.
        if memchr::memmem::find(text.as_bytes(), b"\\u").is_some() {
            *text = json::compact(text).map_err(|refusal| self.not_json(refusal.message))?;
        }
        let document = Json::parse(text).map_err(|error| self.not_json(error))?;
        let violation = schemas.iter().find_map(|schema| schema.violation(&document, size.values));
        Ok(violation.map(|how| format!("in its {}, {how}", self.what)))
    }

    fn not_json(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::Returned(format!("its {} is not valid JSON: {cause}", self.what))
    }
}
