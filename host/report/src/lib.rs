//! Turns gathered facts into what people and other tools read. Opens no file, and uses no network.
//!
//! Most text here came from a stranger's repository, and stays text in every format.

pub mod brief;
pub mod cyclonedx;
pub mod diff;
pub mod graph;
pub mod highlights;
mod integrity;
pub mod markdown;
pub mod numbers;
pub mod sarif;

use serde_json::Value;

/// The items of what should be a list.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// What should be a string.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Indented JSON that is safe to print.
pub fn pretty(value: &impl serde::Serialize) -> String {
    codegenie_gather::output::printable_json(&(serde_json::to_string_pretty(value).unwrap_or_default() + "\n"))
}
