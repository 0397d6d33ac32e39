//! Validates JSON as text: a large document would be many times its size as a tree.
//!
//! Nothing here is generic, so the validator, which takes long to compile, is compiled for text only once.

mod subset;

use jsonschema::json::{JsonText, JsonTextDocument};
use jsonschema::{Draft, PatternOptions, Validator};
use serde_json::Value;

/// Of one pattern, compiled.
const MAX_PATTERN_BYTES: usize = 1 << 20;
const MAX_ERRORS: usize = 1_000_000;

/// Who wrote a schema.
#[derive(Clone, Copy)]
pub enum Author {
    /// It is part of this program.
    Ourselves,
    /// It may use only the keywords whose cost is bounded.
    Stranger,
}

/// JSON that is known to be well-formed.
pub struct Json<'a>(JsonTextDocument<'a>);

impl<'a> Json<'a> {
    /// The error says where it is not.
    pub fn parse(text: &'a str) -> Result<Self, String> {
        JsonText::parse(text.as_bytes()).map(Self).map_err(|error| error.to_string())
    }
}

/// A schema of the 2020-12 draft, compiled.
pub struct Schema {
    validator: Validator<JsonText>,
    /// How many errors explaining one bad value may build.
    errors_per_value: usize,
}

impl Schema {
    /// The error says why it can't be used.
    pub fn compile(schema: &str, author: Author) -> Result<Self, String> {
        let mut schema: Value = serde_json::from_str(schema).map_err(|error| error.to_string())?;
        let errors_per_value = match author {
            Author::Ourselves => 0,
            Author::Stranger => subset::check(&schema)?,
        };
        // The draft is fixed, so there is no other to look up.
        schema.as_object_mut().and_then(|keywords| keywords.shift_remove("$schema"));
        let patterns = PatternOptions::regex().size_limit(MAX_PATTERN_BYTES).dfa_size_limit(MAX_PATTERN_BYTES);
        let options =
            jsonschema::options_for::<JsonText>().with_draft(Draft::Draft202012).with_pattern_options(patterns);
        let validator = options.offline().build(&schema).map_err(|error| error.to_string())?;
        Ok(Self { validator, errors_per_value })
    }

    /// The first place where `document`, of at most so many values, breaks it, as a JSON pointer, and how.
    pub fn violation(&self, Json(document): &Json<'_>, values: usize) -> Option<String> {
        if self.validator.is_valid(document.root()) {
            return None;
        }
        if self.errors_per_value.saturating_mul(values) > MAX_ERRORS {
            return Some("somewhere: with `anyOf` or `oneOf` in the schema, it is too large to say where".to_owned());
        }
        let error = self.validator.validate(document.root()).err()?;
        let pointer = error.instance_path().to_string();
        Some(format!("at `{}`: {}", if pointer.is_empty() { "/" } else { &pointer }, error.masked()))
    }
}
