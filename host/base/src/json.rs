//! Writes data as JSON that is safe to print on a terminal.

use serde::Serialize;

use crate::error::{Error, Result};
use crate::text::printable_json;

/// Indented, with a final newline.
pub fn pretty(value: &impl Serialize) -> Result<String> {
    finish(serde_json::to_string_pretty(value))
}

/// On one line, with a final newline.
pub fn line(value: &impl Serialize) -> Result<String> {
    finish(serde_json::to_string(value))
}

/// As a tree.
pub fn tree(value: &impl Serialize) -> Result<serde_json::Value> {
    serde_json::to_value(value).map_err(unwritable)
}

fn finish(json: serde_json::Result<String>) -> Result<String> {
    Ok(printable_json(&json.map_err(unwritable)?) + "\n")
}

fn unwritable(cause: serde_json::Error) -> Error {
    Error::failed("cannot write the output as JSON").because(cause)
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_json_cannot_hold_is_an_error_and_not_empty_output() {
        let keyed_by_pairs = std::collections::BTreeMap::from([((1, 2), 3)]);
        assert_eq!(
            super::pretty(&keyed_by_pairs).unwrap_err().to_string(),
            "cannot write the output as JSON: key must be a string"
        );
    }
}
