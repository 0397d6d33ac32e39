//! The value that each input of a file's `spec` has for one include.

use codegenie_sdk::{Node, path};
use serde_json::{Map, Value};

use super::interpolation::{CLOSE, Filler, Inputs, OPEN};
use crate::pipeline::Format;
use crate::providers::Reader;

/// An input that is neither given nor has a default is left out.
pub(super) fn values(reader: &mut Reader<'_>, file: &str, spec: &Node<'_>, given: &Map<String, Value>) -> Inputs {
    let mut inputs: Inputs = given.clone();
    for include in spec["include"].one_or_many() {
        let written = include.get("local").unwrap_or(include).as_str().filter(|written| !written.contains("://"));
        let shared = written.and_then(|written| path::resolve(".", written.trim_start_matches('/')));
        let is_found = shared.is_some_and(|shared| {
            reader.with_file(&shared, Format::OtherYaml, 0, |reader, root| {
                add_defaults(reader, &shared, &root["inputs"], &mut inputs)
            })
        });
        if !is_found {
            let named = include.text().or_else(|| include.entries().find_map(|(_, value)| value.text()));
            reader.not_followed("ci.include_unresolved", (file, include.line()), named.unwrap_or("include"));
        }
    }
    add_defaults(reader, file, &spec["inputs"], &mut inputs);
    inputs
}

fn add_defaults(reader: &mut Reader<'_>, file: &str, declared: &Node<'_>, inputs: &mut Inputs) {
    let as_written = Filler { file, inputs: None };
    // Rules look at other inputs, so they come last.
    let (plain, ruled): (Vec<_>, Vec<_>) = declared.entries().partition(|(_, input)| !input["rules"].is_list());
    for (name, input) in plain.into_iter().chain(ruled) {
        if !inputs.contains_key(name)
            && let Some(default) = default(input, inputs)
        {
            inputs.insert(name.to_owned(), as_written.value(reader, default));
        }
    }
}

/// That of the first rule that holds, or else the input's own.
fn default<'n, 'a>(input: &'n Node<'a>, inputs: &Inputs) -> Option<&'n Node<'a>> {
    for rule in input["rules"].items() {
        if rule["if"].text().map_or(Some(true), |condition| holds(condition, inputs))? {
            return rule.get("default");
        }
    }
    input.get("default")
}

/// Comparisons joined by `&&` and `||`. None for anything more, such as brackets or a pattern.
fn holds(condition: &str, inputs: &Inputs) -> Option<bool> {
    let compares = |comparison: &str| {
        let (operator, wanted) = if comparison.contains("!=") { ("!=", false) } else { ("==", true) };
        let (left, right) = comparison.split_once(operator)?;
        Some((operand(left, inputs)? == operand(right, inputs)?) == wanted)
    };
    let all_hold = |part: &str| part.split("&&").try_fold(true, |all, comparison| Some(compares(comparison)? && all));
    condition.split("||").try_fold(false, |any, part| Some(all_hold(part)? || any))
}

fn operand<'a>(written: &'a str, inputs: &'a Inputs) -> Option<&'a str> {
    let written = written.trim();
    let quoted = ['\'', '"'].into_iter().find_map(|quote| written.strip_prefix(quote)?.strip_suffix(quote));
    let text = quoted.unwrap_or(written);
    match text.strip_prefix(OPEN).and_then(|rest| rest.strip_suffix(CLOSE)) {
        Some(access) => inputs.get(access.trim().strip_prefix("inputs.")?)?.as_str(),
        None => Some(text).filter(|_| quoted.is_some() || text.chars().all(|one| one.is_alphanumeric() || one == '.')),
    }
}
