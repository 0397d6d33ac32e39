//! Joins the envelope's schema and the probes' into one that a whole document can be checked against.

use serde_json::{Value, json};

use crate::Manifest;

const ENVELOPE: &str = include_str!("../../../schema/envelope.schema.json");
const HOST_FIELDS: [&str; 3] = ["confidence", "warnings", "errors"];

/// The strict JSON Schema of a document that these probes wrote.
pub fn document_schema<'a>(probes: impl IntoIterator<Item = &'a Manifest>) -> serde_json::Result<Value> {
    let mut schema: Value = serde_json::from_str(ENVELOPE)?;
    let host_fields = schema["$defs"]["slice"]["properties"].clone();
    for manifest in probes {
        let mut slice: Value = serde_json::from_str(manifest.schema.get())?;
        if slice.is_object() {
            // An id of its own keeps its `#/$defs/…` references pointing into itself.
            slice["$id"] = format!("urn:codegenie:probe:{}", manifest.name).into();
            HOST_FIELDS.iter().for_each(|field| slice["properties"][field] = host_fields[field].clone());
        }
        schema["properties"]["probes"]["properties"][manifest.name.as_str()] = json!({
            "type": "object",
            "properties": {&manifest.slice: {"allOf": [{"$ref": "#/$defs/slice"}, slice]}},
            "required": [manifest.slice],
            "additionalProperties": false,
        });
    }
    Ok(schema)
}
