//! Reads what a model's server or program sent, where a field may have any type.

use serde_json::Value;

/// The items of what should be a list.
pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// What should be a string.
pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
