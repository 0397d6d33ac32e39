//! Turns a file's YAML into plain data, with each `$[[ inputs.name | function ]]` filled in.

use codegenie_probe_common::{has_marker, split_at_marker};
use codegenie_sdk::{Confidence, Node};
use serde_json::{Map, Value};

use crate::catalog::NameRole;
use crate::providers::Reader;

/// The key that stands for the tag once the YAML is plain data.
pub(super) const REFERENCE: &str = "!reference";
pub(super) const OPEN: &str = "$[[";
pub(super) const CLOSE: &str = "]]";
/// GitLab's own limit.
const MAX_FUNCTIONS: usize = 3;
/// A shorter word is no token.
const TOKEN_LENGTH: usize = 16;

/// By name. Numbers and booleans are text, as everywhere in the plain data.
pub(super) type Inputs = Map<String, Value>;

pub(super) struct Filler<'a> {
    pub(super) file: &'a str,
    /// None for a file without a header, in which GitLab fills in nothing.
    pub(super) inputs: Option<&'a Inputs>,
}

impl Filler<'_> {
    pub(super) fn value(&self, reader: &mut Reader<'_>, node: &Node<'_>) -> Value {
        if let Some(text) = node.text() {
            return self.scalar(reader, text, node.line());
        }
        if node.is_list() {
            let items = self.items(reader, node);
            return if node.tag() == Some("reference") { Value::from_iter([(REFERENCE, items)]) } else { items.into() };
        }
        let entries = node.entries().map(|(key, value)| {
            let key = as_text(self.scalar(reader, key, value.line()));
            (key, self.value(reader, value))
        });
        if node.is_map() { entries.collect() } else { Value::Null }
    }

    /// An array input that is a whole item adds its own items.
    fn items(&self, reader: &mut Reader<'_>, list: &Node<'_>) -> Vec<Value> {
        let mut items = Vec::new();
        for item in list.items() {
            match self.value(reader, item) {
                Value::Array(inner) if !item.is_list() => items.extend(inner),
                value => items.push(value),
            }
        }
        items
    }

    /// A text that is one block and nothing else takes the input's type.
    fn scalar(&self, reader: &mut Reader<'_>, text: &str, line: u32) -> Value {
        let Some(inputs) = self.inputs.filter(|_| has_marker(text, OPEN)) else { return text.into() };
        let mut filled = String::new();
        let mut rest = text;
        while let Some((before, inside, after)) = next_block(rest) {
            let block = &rest[before.len()..rest.len() - after.len()];
            let value = self.block(reader, inputs, inside, line).unwrap_or_else(|| block.into());
            if block.len() == text.len() && !value.is_string() {
                return value;
            }
            filled.push_str(before);
            filled.push_str(&as_text(value));
            rest = after;
        }
        filled.push_str(rest);
        if let Some(source) = reader.sources.get_mut(self.file) {
            source.filled.entry(text.to_owned()).or_default().insert(filled.clone());
        }
        filled.into()
    }

    /// None if it is to stay as written.
    fn block(&self, reader: &mut Reader<'_>, inputs: &Inputs, inside: &str, line: u32) -> Option<Value> {
        let (access, functions) = inside.split_once('|').unwrap_or((inside, ""));
        // `matrix` and `component` are known only to GitLab.
        let access = access.trim().strip_prefix("inputs.")?;
        // In a command, the value would lack the name by which the host knows it for a secret.
        if names_credential(reader, access) {
            return None;
        }
        let problem = match look_up(inputs, access) {
            // Once the budget is spent, nothing more is even measured.
            Some(_) if !reader.may_expand(0, 0) => return None,
            Some(value) if !reader.may_expand(0, value.to_string().len()) => return None,
            Some(value) => match apply_all(functions, value.clone()) {
                Some(value) => return Some(value),
                None => "has a function that can't be applied here",
            },
            None => "has no value that the repository gives",
        };
        let message = format!("`{OPEN}{inside}{CLOSE}` {problem}, so it stays as written");
        reader.report.warn("ci.input_unresolved", (self.file, line), message).lower(Confidence::Medium);
        None
    }
}

pub(super) fn one_or_many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// The text before a block, inside it and after it.
fn next_block(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = split_at_marker(text, OPEN)?;
    let (inside, after) = split_at_marker(rest, CLOSE)?;
    // In `$[[inputs.list[0]]]`, the first bracket closes the index.
    let ends_in_index = inside.rfind('[') > inside.rfind(']') && after.starts_with(']');
    Some(if ends_in_index { (before, &rest[..=inside.len()], &after[1..]) } else { (before, inside, after) })
}

/// By its last word or two, so that `db-password` is one and `token_file` is not.
fn names_credential(reader: &Reader<'_>, access: &str) -> bool {
    let name = access.replace(['-', '.'], "_");
    let last_capital = name.rfind(|letter: char| letter.is_ascii_uppercase());
    let last_words = name.rmatch_indices('_').map(|(at, _)| at + 1).take(2).chain(last_capital).chain([0]);
    last_words.into_iter().any(|at| reader.catalog.has(NameRole::CredentialWord, &name[at..]))
}

/// Follows a path such as `servers[0].host`.
fn look_up<'v>(inputs: &'v Inputs, access: &str) -> Option<&'v Value> {
    let mut steps = access.split(['.', '[']);
    let input = inputs.get(steps.next()?)?;
    steps.try_fold(input, |value, step| match step.strip_suffix(']') {
        Some(index) => value.get(index.parse::<usize>().ok()?),
        None => value.get(step),
    })
}

fn as_text(value: Value) -> String {
    match value {
        Value::String(text) => text,
        Value::Null => String::new(),
        Value::Array(items) => format!("[{}]", items.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")),
        other => other.to_string(),
    }
}

fn apply_all(functions: &str, mut value: Value) -> Option<Value> {
    let mut is_quoted = false;
    let is_pipe = |character: char| {
        is_quoted ^= matches!(character, '\'' | '"');
        character == '|' && !is_quoted
    };
    let calls: Vec<&str> = functions.split(is_pipe).map(str::trim).filter(|call| !call.is_empty()).collect();
    if calls.len() > MAX_FUNCTIONS {
        return None;
    }
    let mut has_unknown_variable = false;
    for call in calls {
        let text = as_text(value);
        let (name, arguments) = call.strip_suffix(')').and_then(|call| call.split_once('(')).unwrap_or((call, ""));
        value = match name {
            // Variables are the project's settings, so they stay as written, as they do in any script.
            "expand_vars" => {
                has_unknown_variable = text.contains('$');
                text.into()
            }
            _ if has_unknown_variable => return None,
            "truncate" => truncated(&text, arguments)?.into(),
            "posix_escape" => escaped(&text).into(),
            "split" => {
                let separator = arguments.trim().strip_prefix(['\'', '"'])?.strip_suffix(['\'', '"'])?;
                let parts = text.split(Some(separator).filter(|separator| !separator.is_empty())?);
                parts.map(str::trim).filter(|part| !part.is_empty()).collect()
            }
            _ => return None,
        };
    }
    Some(value)
}

/// None if it would cut into what may be a token, since the host would not know the part for one.
fn truncated(text: &str, arguments: &str) -> Option<String> {
    let (offset, length) = arguments.split_once(',')?;
    let kept: String = text.chars().skip(offset.trim().parse().ok()?).take(length.trim().parse().ok()?).collect();
    let is_plain = |one: char| one.is_ascii_lowercase() || one.is_ascii_digit() || "-./".contains(one);
    let may_be_token = |word: &str| word.len() >= TOKEN_LENGTH && !word.chars().all(is_plain);
    (kept.len() == text.len() || !text.split_whitespace().any(may_be_token)).then_some(kept)
}

fn escaped(text: &str) -> String {
    if text.is_empty() {
        return "''".to_owned();
    }
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '\n' => escaped.push_str("'\n'"),
            _ if character.is_ascii_alphanumeric() || "_-.,:+/@".contains(character) => escaped.push(character),
            _ => escaped.extend(['\\', character]),
        }
    }
    escaped
}
