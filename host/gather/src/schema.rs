//! Holds a probe's slice and raw artifact to the schemas in its manifest.

use jsonschema::json::{JsonText, JsonTextDocument};
use jsonschema::{Draft, PatternOptions, Validator};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::Manifest;

pub(crate) struct Schemas {
    pub(crate) slice: Schema,
    pub(crate) raw: Option<Schema>,
}

impl Schemas {
    pub(crate) fn compile(manifest: &Manifest) -> Result<Self, String> {
        let compile = |key, schema| Schema::compile(schema).map_err(|cause| format!("`{key}` is not usable: {cause}"));
        Ok(Self {
            slice: compile("schema", &manifest.schema)?,
            raw: manifest.raw_schema.as_deref().map(|schema| compile("raw_schema", schema)).transpose()?,
        })
    }
}

/// Validates JSON as text: a raw artifact would be many times its size as a tree.
pub(crate) struct Schema(Validator<JsonText>);

impl Schema {
    fn compile(schema: &RawValue) -> Result<Self, String> {
        let schema: Value = serde_json::from_str(schema.get()).map_err(|error| error.to_string())?;
        let options = jsonschema::options_for::<JsonText>()
            .with_draft(Draft::Draft202012)
            .with_pattern_options(PatternOptions::regex());
        options.offline().build(&schema).map(Self).map_err(|error| error.to_string())
    }

    /// The first place where `document` breaks it, as a JSON pointer, and how.
    pub(crate) fn violation(&self, document: &JsonTextDocument<'_>) -> Option<String> {
        if self.0.is_valid(document.root()) {
            return None;
        }
        let error = self.0.validate(document.root()).err()?;
        let pointer = error.instance_path().to_string();
        Some(format!("at `{}`: {}", if pointer.is_empty() { "/" } else { &pointer }, error.masked()))
    }
}
