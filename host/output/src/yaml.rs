//! Writes JSON data as block YAML that every reader takes the same way.
//!
//! The YAML libraries for Rust quote by the rules of 1.2, and leave `no` or `22:22` bare for a
//! 1.1 reader such as PyYAML to retype. Here a string is bare only if it can be nothing else.

use codegenie_base::text::{characters, is_invisible, needs_escape};
use codegenie_base::{Result, json};
use serde_json::{Map, Number, Value};

/// YAML allows 1024 characters before a `:`; a longer key needs the `?` form.
const MAX_SIMPLE_KEY: usize = 1000;
const RETYPED_WORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];

/// `data`, as YAML that reads the same under versions 1.1 and 1.2.
pub fn of(data: &impl serde::Serialize) -> Result<String> {
    Ok(write(&json::tree(data)?))
}

fn write(value: &Value) -> String {
    let mut text = String::new();
    node(&mut text, value, 0);
    text
}

/// Writes `value` from where the line stands, with its further lines indented by `indent`.
fn node(out: &mut String, value: &Value, indent: usize) {
    match value {
        Value::Object(entries) if !entries.is_empty() => return map(out, entries, indent),
        Value::Array(items) if !items.is_empty() => return list(out, items, indent),
        Value::String(text) => string(out, text),
        Value::Number(value) => number(out, value),
        other => out.push_str(&other.to_string()),
    }
    out.push('\n');
}

fn pad(out: &mut String, indent: usize) {
    out.extend(std::iter::repeat_n(' ', indent));
}

fn list(out: &mut String, items: &[Value], indent: usize) {
    for (index, item) in items.iter().enumerate() {
        pad(out, if index == 0 { 0 } else { indent });
        out.push_str("- ");
        node(out, item, indent + 2);
    }
}

fn map(out: &mut String, entries: &Map<String, Value>, indent: usize) {
    for (index, (key, value)) in entries.iter().enumerate() {
        pad(out, if index == 0 { 0 } else { indent });
        let start = out.len();
        string(out, key);
        if out.len() - start > MAX_SIMPLE_KEY {
            out.insert_str(start, "? ");
            out.push('\n');
            pad(out, indent);
        }
        let nested = value.as_object().is_some_and(|map| !map.is_empty())
            || value.as_array().is_some_and(|list| !list.is_empty());
        out.push_str(if nested { ":\n" } else { ": " });
        pad(out, if nested { indent + 2 } else { 0 });
        node(out, value, indent + 2);
    }
}

/// YAML 1.1 takes `1e21` for a string: it wants a dot, and a sign on the exponent.
fn number(out: &mut String, value: &Number) {
    let text = value.to_string();
    let Some((mantissa, exponent)) = text.split_once('e') else { return out.push_str(&text) };
    let dot = if mantissa.contains('.') { "" } else { ".0" };
    out.extend([mantissa, dot, if exponent.starts_with(['-', '+']) { "e" } else { "e+" }, exponent]);
}

fn string(out: &mut String, text: &str) {
    if is_only_a_string(text) {
        return out.push_str(text);
    }
    out.push('"');
    for (character, rest) in characters(text) {
        match character {
            '"' | '\\' => out.extend(['\\', character]),
            '\n' => out.push_str("\\n"),
            '\t' => out.push_str("\\t"),
            '\u{10000}'.. if is_invisible(character) => out.push_str(&format!("\\U{:08x}", u32::from(character))),
            _ if needs_escape(character, rest) || is_invisible(character) => {
                out.push_str(&format!("\\u{:04x}", u32::from(character)))
            }
            _ => out.push(character),
        }
    }
    out.push('"');
}

fn is_only_a_string(text: &str) -> bool {
    // Some readers take `e5` for a number.
    let exponent = text
        .strip_prefix(['e', 'E'])
        .is_some_and(|rest| rest.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-')));
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ')
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #")
        && !text.contains("##")
        && !exponent
        && !RETYPED_WORDS.iter().any(|word| text.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    #[test]
    fn quotes_whatever_an_older_reader_would_retype() {
        let text = write(
            &json!({"on": ["No", "22:22", "2026-01-01", "1_000", "~", "<<", "=", "npm ci", 1e21, [], {"a": {}}]}),
        );
        let lines = [
            "\"No\"",
            "\"22:22\"",
            "\"2026-01-01\"",
            "\"1_000\"",
            "\"~\"",
            "\"<<\"",
            "\"=\"",
            "npm ci",
            "1.0e+21",
            "[]",
            "a: {}",
        ];
        assert_eq!(text, format!("\"on\":\n{}", lines.map(|line| format!("  - {line}\n")).concat()));
    }

    #[test]
    fn a_very_long_key_reads_back() {
        let value = json!([{"k".repeat(5000): {"a": 1}, "\u{1}".repeat(300): 2}]);
        assert_eq!(serde_yaml::from_str::<Value>(&write(&value)).unwrap(), value);
    }

    fn any_value() -> impl Strategy<Value = Value> {
        let text = || {
            prop_oneof![
                "[a-eyn:#'\" \\\\\n{,-]{0,6}",
                "[a#\\[]{0,6}",
                "(?s).{0,6}",
                "[\u{7f}-\u{a0}\u{2028}\u{feff}\u{ffff}]"
            ]
        };
        let leaf = prop_oneof![
            Just(Value::Null),
            any::<bool>().prop_map(Value::from),
            any::<i64>().prop_map(Value::from),
            text().prop_map(Value::from)
        ];
        leaf.prop_recursive(4, 32, 4, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
                prop::collection::vec((text(), inner), 0..4).prop_map(Value::from_iter),
            ]
        })
    }

    proptest! {
        #[test]
        fn any_data_reads_back_the_same(value in any_value()) {
            let text = write(&value);
            prop_assert!(!characters(&text).any(|(character, rest)| character != '\n' && needs_escape(character, rest)));
            prop_assert_eq!(serde_yaml::from_str::<Value>(&text).unwrap(), value);
        }
    }
}
