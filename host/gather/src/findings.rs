//! Checks what a probe returned. Nothing from a component is believed before it has passed here.

use std::collections::BTreeSet;

use codegenie_sandbox::{self as sandbox, Failure, Output, Usage};
use jsonschema::json::JsonText;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json_text;
use crate::schema::Schema;
use crate::{Confidence, Diagnostic, DiagnosticId, Probe, ProbeName, Severity};

const MAX_DIAGNOSTICS: usize = 1000;

/// Values are capped as well as bytes, since each costs the host far more than the `0,` that makes it.
struct Cap {
    what: &'static str,
    bytes: usize,
    values: usize,
}

const SLICE: Cap = Cap { what: "slice", bytes: 16_000_000, values: 2_000_000 };
const RAW: Cap = Cap { what: "raw artifact", bytes: 64_000_000, values: 8_000_000 };

/// The checked result of one probe.
#[derive(Debug, Default, Deserialize, Serialize)]
pub(crate) struct Findings {
    /// A JSON document; none if the probe failed.
    #[serde(skip)]
    pub(crate) slice: Option<String>,
    #[serde(skip)]
    pub(crate) raw: Option<String>,
    pub(crate) raw_sha256: Option<String>,
    /// If so, the slice goes only into the `.invalid` document.
    pub(crate) broke_schema: bool,
    pub(crate) confidence: Confidence,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) files_read: Vec<String>,
    pub(crate) fuel: u64,
    pub(crate) peak_memory: u64,
}

impl Findings {
    pub(crate) fn check(
        probe: &Probe,
        result: Result<Output, Failure>,
        usage: Usage,
        files_read: BTreeSet<String>,
    ) -> Self {
        let findings = result.and_then(|output| Self::accept(probe, output)).unwrap_or_else(|failure| {
            let diagnostic = about(&probe.manifest().name, Severity::Error, failure.id(), &failure.to_string());
            Self { diagnostics: vec![diagnostic], ..Self::default() }
        });
        Self {
            files_read: files_read.into_iter().collect(),
            fuel: usage.fuel,
            peak_memory: usage.peak_memory,
            ..findings
        }
    }

    fn accept(probe: &Probe, output: Output) -> Result<Self, Failure> {
        let name = &probe.manifest().name;
        let schemas = probe.schemas().map_err(Failure::Returned)?;
        let not_an_object =
            || (!output.slice.trim_start().starts_with('{')).then(|| "its slice is not an object".to_owned());
        let slice_violation = check_json(&output.slice, &SLICE, Some(&schemas.slice))?.or_else(not_an_object);
        let raw_violation =
            output.raw.as_deref().map_or(Ok(None), |raw| check_json(raw, &RAW, schemas.raw.as_ref()))?;
        let violation = slice_violation.or(raw_violation);

        let mut diagnostics = check_diagnostics(name, output.diagnostics)?;
        let broken =
            |how: &String| about(name, Severity::Error, "probe.schema_violation", &format!("broke its schema: {how}"));
        diagnostics.extend(violation.as_ref().map(broken));
        Ok(Self {
            slice: Some(output.slice),
            raw: output.raw.filter(|_| violation.is_none()),
            broke_schema: violation.is_some(),
            confidence: match output.confidence {
                sandbox::Confidence::High => Confidence::High,
                sandbox::Confidence::Medium => Confidence::Medium,
                sandbox::Confidence::Low => Confidence::Low,
            },
            diagnostics,
            ..Self::default()
        })
    }

    pub(crate) fn succeeded(&self) -> bool {
        self.slice.is_some() && !self.broke_schema
    }

    /// The slice, with the three fields that the host fills in.
    pub(crate) fn completed_slice(&self) -> Option<Value> {
        let mut slice: Value = serde_json::from_str(self.slice.as_deref()?).ok()?;
        let ids = |severity| -> Value {
            let of_severity = self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity);
            of_severity.map(|diagnostic| diagnostic.id.as_str()).collect::<BTreeSet<_>>().into_iter().collect()
        };
        if let Some(fields) = slice.as_object_mut() {
            fields.insert("confidence".to_owned(), serde_json::json!(self.confidence));
            fields.insert("warnings".to_owned(), ids(Severity::Warning));
            fields.insert("errors".to_owned(), ids(Severity::Error));
        }
        Some(slice)
    }
}

/// Fails if `text` is too much or no JSON. Otherwise says how it breaks `schema`, if it does.
fn check_json(text: &str, cap: &Cap, schema: Option<&Schema>) -> Result<Option<String>, Failure> {
    let too_large = |limit: usize, unit: &str| {
        Err(Failure::OutputTooLarge(format!("its {} has more than {limit} {unit}", cap.what)))
    };
    if text.len() > cap.bytes {
        return too_large(cap.bytes, "bytes");
    }
    let size = json_text::measure(text);
    if size.depth > codegenie_sdk::caps::DEPTH {
        return too_large(codegenie_sdk::caps::DEPTH, "levels");
    }
    if size.values > cap.values {
        return too_large(cap.values, "values");
    }
    let not_json = |error| Failure::Returned(format!("its {} is not valid JSON: {error}", cap.what));
    let document = JsonText::parse(text.as_bytes()).map_err(not_json)?;
    Ok(schema.and_then(|schema| schema.violation(&document)).map(|how| format!("in its {}, {how}", cap.what)))
}

fn check_diagnostics(probe: &ProbeName, mut given: Vec<sandbox::Diagnostic>) -> Result<Vec<Diagnostic>, Failure> {
    let total = given.len();
    // Errors first, so that a heap of warnings can't push one out.
    given.sort_by_key(|diagnostic| diagnostic.severity == sandbox::Severity::Warning);
    let mut checked = Vec::new();
    for sandbox::Diagnostic { severity, id, path, line, message } in given.into_iter().take(MAX_DIAGNOSTICS) {
        let id = DiagnosticId::try_from(id).map_err(Failure::Returned)?;
        if id.as_str().starts_with("probe.") {
            return Err(Failure::Returned(format!(
                "it used the diagnostic id `{id}`, and `probe.*` ids are the host's"
            )));
        }
        let severity = if severity == sandbox::Severity::Error { Severity::Error } else { Severity::Warning };
        checked.push(Diagnostic { probe: Some(probe.clone()), severity, id, path, line, message });
    }
    if total > MAX_DIAGNOSTICS {
        let what = format!("gave {total} diagnostics, of which {MAX_DIAGNOSTICS} are kept");
        checked.push(about(probe, Severity::Warning, "probe.diagnostics_truncated", &what));
    }
    Ok(checked)
}

fn about(probe: &ProbeName, severity: Severity, id: &'static str, what: &str) -> Diagnostic {
    let message = format!("probe `{probe}` {what}");
    Diagnostic { probe: Some(probe.clone()), severity, id: DiagnosticId::known(id), path: None, line: None, message }
}
