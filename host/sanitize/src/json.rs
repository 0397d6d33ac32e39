//! Sanitizes the keys and strings of a JSON document, in place of parsing and printing it.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use codegenie_base::json_text;
use codegenie_base::marks::MARK;

use crate::sanitizer::{BLOCK, Sanitizer};
use crate::shapes::Secret;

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
    /// Sanitizes each key and string, and each list of strings as the words of a command. What it makes of
    /// invalid JSON is of no use.
    pub fn json(&self, json: String) -> String {
        let suspects = self.suspects(&json);
        if !suspects.contains(&true) {
            return json;
        }
        let mut rewrite = Rewrite { sanitizer: self, json: &json, suspects, rewritten: String::new(), copied: 0 };
        rewrite.walk();
        let Rewrite { rewritten, copied, .. } = rewrite;
        if copied == 0 { json } else { rewritten + &json[copied..] }
    }
}

enum Container {
    List,
    Object(Option<Keys>),
}

struct Rewrite<'a> {
    sanitizer: &'a Sanitizer,
    json: &'a str,
    suspects: Vec<bool>,
    /// What stands for `json` up to `copied`.
    rewritten: String,
    copied: usize,
}

impl Rewrite<'_> {
    fn walk(&mut self) {
        let mut open = Vec::new();
        // The strings that have followed each other in the innermost list.
        let mut items = Vec::new();
        let mut at = 0;
        for (between, literal) in json_text::strings(self.json) {
            if !items.is_empty() && (literal.is_empty() || between.trim_ascii() != ",") {
                self.list(&items);
                items.clear();
            }
            for byte in between.bytes() {
                match byte {
                    b'{' => open.push(Container::Object(None)),
                    b'[' => open.push(Container::List),
                    b'}' | b']' => drop(open.pop()),
                    _ => {}
                }
            }
            let start = at + between.len();
            at = start + literal.len();
            match open.last_mut() {
                Some(Container::List) => items.push(start..at),
                _ if !self.is_suspect(start..at) => {}
                Some(Container::Object(keys)) if self.json[at..].trim_start().starts_with(':') => {
                    self.key(start..at, keys);
                }
                _ => self.string(start..at, Vec::new()),
            }
        }
    }

    fn is_suspect(&self, place: Range<usize>) -> bool {
        self.suspects[place.start / BLOCK..=place.end / BLOCK].contains(&true)
    }

    fn list(&mut self, items: &[Range<usize>]) {
        if !items.iter().any(|item| self.is_suspect(item.clone())) {
            return;
        }
        let words: Vec<_> = items.iter().map(|item| decoded(&self.json[item.clone()])).collect();
        for (item, known) in items.iter().zip(self.sanitizer.shapes.find_in_list(&words)) {
            if !known.is_empty() || self.is_suspect(item.clone()) {
                self.string(item.clone(), known);
            }
        }
    }

    fn string(&mut self, place: Range<usize>, known: Vec<Secret<'_>>) {
        if let Cow::Owned(clean) = self.sanitizer.text_without(&decoded(&self.json[place.clone()]), known) {
            self.replace(place, clean);
        }
    }

    fn key(&mut self, place: Range<usize>, keys: &mut Option<Keys>) {
        let text = decoded(&self.json[place.clone()]);
        let clean = self.sanitizer.text(&text);
        // Only keys with a mark in them can have changed, or become equal.
        if clean.contains(MARK) {
            self.replace(place, keys.get_or_insert_default().distinct(&clean));
        }
    }

    fn replace(&mut self, place: Range<usize>, clean: String) {
        self.rewritten.push_str(&self.json[self.copied..place.start]);
        self.rewritten.push_str(&serde_json::Value::String(clean).to_string());
        self.copied = place.end;
    }
}

fn decoded(literal: &str) -> Cow<'_, str> {
    if literal.contains('\\') {
        Cow::Owned(serde_json::from_str(literal).unwrap_or_default())
    } else {
        Cow::Borrowed(literal.trim_matches('"'))
    }
}
