//! Checks catalog entries against their schema: ours when building, the user's when running.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

const SCHEMAS: &str = include_str!("../../../schema/catalogs.schema.json");

#[derive(serde::Deserialize, serde::Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Catalog {
    pub(crate) catalog_version: u32,
    pub(crate) entries: Vec<Value>,
}

/// Every catalog's schema requires it.
pub(crate) fn name_of(entry: &Value) -> &str {
    entry.get("name").and_then(Value::as_str).unwrap_or_default()
}

pub(crate) fn check(catalog: &str, entries: &[Value]) -> Result<(), String> {
    let mut schema: Map<String, Value> = serde_json::from_str(SCHEMAS).map_err(|error| error.to_string())?;
    schema.insert("$ref".to_owned(), format!("#/$defs/{catalog}").into());
    let validator = jsonschema::validator_for(&schema.into()).map_err(|error| format!("it has no schema: {error}"))?;
    let mut names = BTreeSet::new();
    for (index, entry) in entries.iter().enumerate() {
        validator.validate(entry).map_err(|error| format!("entry {}{}: {error}", index + 1, error.instance_path()))?;
        if !names.insert(name_of(entry)) {
            return Err(format!("two entries are named {:?}", name_of(entry)));
        }
    }
    Ok(())
}
