//! Holds a probe's slice and raw artifact to the schemas in its manifest.

use std::sync::{Arc, LazyLock};

use jsonschema::json::{JsonText, JsonTextDocument};
use jsonschema::{Draft, PatternOptions, Validator};
use serde_json::Value;

use crate::manifest::Manifest;
use crate::subset;

static GRAPH: LazyLock<Result<Arc<Schema>, String>> =
    LazyLock::new(|| Schema::compile(include_str!("../../../schema/graph.schema.json"), true).map(Arc::new));
/// Of one pattern, compiled.
const MAX_PATTERN_BYTES: usize = 1 << 20;
const MAX_ERRORS: usize = 1_000_000;

pub(crate) struct Schemas {
    pub(crate) slice: Option<Arc<Schema>>,
    /// The graph's and its own, as far as it has them.
    pub(crate) raw: Vec<Arc<Schema>>,
}

/// Whether the schemas in a manifest can be used, and if not, why.
pub fn check_schemas(manifest: &Manifest) -> Result<(), String> {
    Schemas::compile(manifest).map(drop)
}

impl Schemas {
    pub(crate) fn compile(manifest: &Manifest) -> Result<Self, String> {
        let own = |key, schema| {
            Schema::compile(schema, manifest.name.is_built_in())
                .map(Arc::new)
                .map_err(|cause| format!("`{key}` is not usable: {cause}"))
        };
        let slice = manifest.schema.as_ref().map(|schema| own("schema", schema.get())).transpose()?;
        let of_graph = manifest.graph.as_ref().map(|_| GRAPH.clone());
        let of_raw = manifest.raw_schema.as_ref().map(|schema| own("raw_schema", schema.get()));
        Ok(Self { slice, raw: of_graph.into_iter().chain(of_raw).collect::<Result<_, _>>()? })
    }
}

/// Validates JSON as text: a raw artifact would be many times its size as a tree.
pub(crate) struct Schema {
    validator: Validator<JsonText>,
    /// How many errors explaining one bad value may build.
    errors_per_value: usize,
}

impl Schema {
    fn compile(schema: &str, is_ours: bool) -> Result<Self, String> {
        let mut schema: Value = serde_json::from_str(schema).map_err(|error| error.to_string())?;
        let errors_per_value = if is_ours { 0 } else { subset::check(&schema)? };
        // The draft is fixed, so there is no other to look up.
        schema.as_object_mut().and_then(|keywords| keywords.shift_remove("$schema"));
        let patterns = PatternOptions::regex().size_limit(MAX_PATTERN_BYTES).dfa_size_limit(MAX_PATTERN_BYTES);
        let options =
            jsonschema::options_for::<JsonText>().with_draft(Draft::Draft202012).with_pattern_options(patterns);
        let validator = options.offline().build(&schema).map_err(|error| error.to_string())?;
        Ok(Self { validator, errors_per_value })
    }

    /// The first place where `document`, of so many values, breaks it, as a JSON pointer, and how.
    pub(crate) fn violation(&self, document: &JsonTextDocument<'_>, values: usize) -> Option<String> {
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
