//! Writes a JSON value for a person.

use codegenie_base::marks::untagged;
use serde_json::Value;

const MAX_CHARACTERS: usize = 120;

/// `a, b` for a list, and `key: value; …` for an object.
pub(crate) fn shown(value: &Value) -> String {
    let text = whole(value);
    let text = untagged(&text);
    if text.chars().nth(MAX_CHARACTERS).is_some() { format!("{text:.MAX_CHARACTERS$}…") } else { text.into_owned() }
}

fn whole(value: &Value) -> String {
    match value {
        _ if is_empty(value) => "none".to_owned(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(whole).collect::<Vec<_>>().join(", "),
        Value::Object(fields) => {
            let filled = fields.iter().filter(|(_, value)| !is_empty(value));
            filled.map(|(key, value)| format!("{}: {}", spaced(key), whole(value))).collect::<Vec<_>>().join("; ")
        }
        scalar => scalar.to_string(),
    }
}

fn is_empty(value: &Value) -> bool {
    value.is_null()
        || value.as_array().is_some_and(Vec::is_empty)
        || value.as_object().is_some_and(|fields| fields.is_empty())
}

/// The name of a field, as words.
pub(crate) fn spaced(key: &str) -> String {
    key.replace('_', " ")
}

/// Every string in it.
pub(crate) fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(fields) => fields.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

/// Takes the tags off its marks.
pub(crate) fn untag(value: &mut Value) {
    match value {
        Value::String(text) => *text = untagged(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(untag),
        Value::Object(fields) => {
            fields.values_mut().for_each(untag);
            *fields =
                std::mem::take(fields).into_iter().map(|(key, value)| (untagged(&key).into_owned(), value)).collect();
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn no_value_is_written_as_json() {
        let value = json!([{"job_id": "test", "commands": ["a", "b"], "name": null, "ports": []}, 2]);
        assert_eq!(shown(&value), "job id: test; commands: a, b, 2");
        assert_eq!(shown(&json!({})), "none");
    }
}
