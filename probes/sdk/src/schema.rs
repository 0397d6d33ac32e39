//! Derives a strict JSON Schema from a type. Its doc comments become the descriptions.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::Value;

/// What `T` serialises to.
pub fn of_output<T: JsonSchema>() -> Value {
    derive::<T>(SchemaSettings::draft2020_12().for_serialize())
}

/// What `T` deserialises from, in which a field that has a default may be absent.
pub fn of_input<T: JsonSchema>() -> Value {
    derive::<T>(SchemaSettings::draft2020_12().for_deserialize())
}

fn derive<T: JsonSchema>(settings: SchemaSettings) -> Value {
    settings.with_transform(RecursiveTransform(strict)).into_generator().into_root_schema_for::<T>().to_value()
}

fn strict(schema: &mut Schema) {
    schema.remove("format");
    let has_other_fields =
        ["additionalProperties", "anyOf", "oneOf"].iter().any(|keyword| schema.get(*keyword).is_some());
    if schema.get("properties").is_some() && !has_other_fields {
        schema.insert("additionalProperties".to_owned(), false.into());
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
}
