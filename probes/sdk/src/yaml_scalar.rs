//! What YAML's scalars mean, for both of its readers.

use std::borrow::Cow;

use crate::Node;
use crate::node::Shape;

/// A list or map as a key, which is how YAML reads `{{ name }}`, has no text.
pub(crate) fn key_text(key: Node<'_>) -> Cow<'_, str> {
    match key.shape {
        Shape::String(text) | Shape::Number(text) => text,
        _ => key.to_text().unwrap_or_default().into(),
    }
}

/// Types an unquoted scalar by YAML 1.2's core schema, under which `on` and `22:22` are strings.
pub(crate) fn plain(text: Cow<'_, str>) -> Shape<'_> {
    match text.as_ref() {
        "" | "~" | "null" | "Null" | "NULL" => Shape::Null,
        "true" | "True" | "TRUE" => Shape::Bool(true),
        "false" | "False" | "FALSE" => Shape::Bool(false),
        other if is_number(other) => Shape::Number(text),
        _ => Shape::String(text),
    }
}

fn is_number(text: &str) -> bool {
    let digits = |prefix: &str, radix: u32| {
        text.strip_prefix(prefix)
            .is_some_and(|rest| !rest.is_empty() && rest.chars().all(|digit| digit.is_digit(radix)))
    };
    if !text.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '+' | '-' | '.')) {
        return false;
    }
    let decimal = text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E'));
    (decimal && text.parse::<f64>().is_ok()) || digits("0x", 16) || digits("0o", 8)
}
