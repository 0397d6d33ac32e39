//! Sanitizes the keys and strings of a JSON document, in place of parsing and printing it.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use codegenie_base::json_text;

use crate::sanitizer::{BLOCK, MARK, Sanitizer};

/// The redacted keys of one object.
#[derive(Default)]
struct Keys {
    taken: HashSet<String>,
    last_suffix: HashMap<String, usize>,
}

impl Keys {
    fn distinct(&mut self, key: &str) -> String {
        let suffix = self.last_suffix.entry(key.to_owned()).or_insert(1);
        let mut candidate = key.to_owned();
        while !self.taken.insert(candidate.clone()) {
            *suffix += 1;
            candidate = format!("{key}#{suffix}");
        }
        candidate
    }
}

impl Sanitizer {
    /// Sanitizes each key and string. What it makes of invalid JSON is of no use.
    pub fn json(&self, json: String) -> String {
        rewrite(self, json)
    }
}

fn rewrite(sanitizer: &Sanitizer, json: String) -> String {
    let suspects = sanitizer.suspects(&json);
    if !suspects.contains(&true) {
        return json;
    }
    let mut rewritten = String::new();
    let (mut at, mut copied) = (0, 0);
    let mut objects: Vec<Option<Keys>> = Vec::new();
    for (between, literal) in json_text::strings(&json) {
        for byte in between.bytes() {
            match byte {
                b'{' => objects.push(None),
                b'}' => drop(objects.pop()),
                _ => {}
            }
        }
        let start = at + between.len();
        at = start + literal.len();

        if !suspects[start / BLOCK..=at / BLOCK].contains(&true) {
            continue;
        }
        let text = decoded(literal);
        let mut clean = sanitizer.text(&text);
        // Only keys with a mark in them can have become equal.
        if json[at..].trim_start().starts_with(':')
            && clean.contains(MARK)
            && let Some(keys) = objects.last_mut()
        {
            clean = keys.get_or_insert_default().distinct(&clean).into();
        }
        if let Cow::Owned(clean) = clean {
            rewritten.push_str(&json[copied..start]);
            rewritten.push_str(&serde_json::Value::String(clean).to_string());
            copied = at;
        }
    }
    if copied == 0 { json } else { rewritten + &json[copied..] }
}

fn decoded(literal: &str) -> Cow<'_, str> {
    if literal.contains('\\') {
        Cow::Owned(serde_json::from_str(literal).unwrap_or_default())
    } else {
        Cow::Borrowed(literal.trim_matches('"'))
    }
}
