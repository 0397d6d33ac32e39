//! Joins the envelope's schema and the probes' into one that a whole document can be checked against.

use codegenie_base::{Error, Result};
use serde_json::{Map, Value, json};

use crate::manifest::Manifest;

const ENVELOPE: &str = include_str!("../../../schema/envelope.schema.json");

/// The strict JSON Schema of a document that these probes wrote.
pub fn document_schema<'a>(probes: impl IntoIterator<Item = &'a Manifest>) -> Result<Value> {
    let mut envelope = parse(ENVELOPE)?;
    let host_fields = object_at(&mut envelope, "/$defs/slice/properties")?.clone();
    let mut by_probe = Map::new();
    for manifest in probes {
        let Some((name, schema)) = manifest.slice.as_ref().zip(manifest.schema.as_ref()) else { continue };
        let mut slice = parse(schema.get())?;
        if let Some(keywords) = slice.as_object_mut() {
            // An id of its own keeps its `#/$defs/…` references pointing into itself.
            keywords.insert("$id".to_owned(), format!("urn:codegenie:probe:{}", manifest.name).into());
            keywords.entry("properties").or_insert_with(|| json!({}));
            object_at(&mut slice, "/properties")?.extend(host_fields.clone());
        }
        let slices = json!({
            "type": "object",
            "properties": {name: {"allOf": [{"$ref": "#/$defs/slice"}, slice]}},
            "required": [name],
            "additionalProperties": false,
        });
        by_probe.insert(manifest.name.to_string(), slices);
    }
    object_at(&mut envelope, "/properties/probes")?.insert("properties".to_owned(), by_probe.into());
    Ok(envelope)
}

fn parse(schema: &str) -> Result<Value> {
    serde_json::from_str(schema).map_err(|error| Error::failed("a schema is not JSON").because(error))
}

fn object_at<'a>(schema: &'a mut Value, pointer: &str) -> Result<&'a mut Map<String, Value>> {
    let found = schema.pointer_mut(pointer).and_then(Value::as_object_mut);
    found.ok_or_else(|| Error::failed(format!("a schema has no object at `{pointer}`")))
}
