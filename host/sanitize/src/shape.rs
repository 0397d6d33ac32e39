//! One entry of the `secret_shapes` catalog, and what it takes for a secret.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

use crate::matches::matches;

/// The shell's syntax, which a pattern can name in place of spelling it out.
const PARTS: [(&str, &str); 2] = [
    // One word, with or without quotes. The quotes may be escaped, and the last may be lost to a cut.
    ("(?&value)", r#"(?:"([^\s"][^"\n]*)|'([^\s'][^'\n]*)|\\"([^\s"\\][^"\\\n]*)|([^\s"'=&;|)>-][^\s"'&;|)]*))"#),
    // Any further arguments of the same command.
    ("(?&arguments)", r#"(?:[^\n;&|"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')*?"#),
];

#[derive(Debug, Deserialize)]
pub(crate) struct Shape {
    pub(crate) name: String,
    pub(crate) keywords: Vec<String>,
    #[serde(default)]
    also_holds: String,
    pub(crate) pattern: String,
    #[serde(default)]
    unless_starts_with: Vec<String>,
    #[serde(default)]
    only_random: bool,
    #[serde(default)]
    ambiguous: bool,
    #[serde(default)]
    pub(crate) source_only: bool,
    #[serde(default)]
    pub(crate) not_in_source: bool,
    /// Compiled when a keyword is first seen: compiling them all takes longer than a warm run.
    #[serde(skip)]
    regex: OnceLock<Result<Regex, regex::Error>>,
}

/// A match of a shape, in bytes.
pub(crate) struct Sighting<'a> {
    pub(crate) shape: &'a Shape,
    /// Where the words start that give the secret away.
    pub(crate) context: usize,
    /// Never empty.
    pub(crate) span: Range<usize>,
}

impl Shape {
    pub(crate) fn regex(&self) -> &Result<Regex, regex::Error> {
        self.regex.get_or_init(|| {
            let pattern = PARTS.iter().fold(self.pattern.clone(), |pattern, (name, part)| pattern.replace(name, part));
            RegexBuilder::new(&pattern).unicode(false).build()
        })
    }

    #[cfg(test)]
    pub(crate) fn is_compiled(&self) -> bool {
        self.regex.get().is_some()
    }

    pub(crate) fn find<'a>(&'a self, text: &str) -> impl Iterator<Item = Sighting<'a>> {
        let regex = text.contains(&self.also_holds).then(|| self.regex()).into_iter().flatten();
        let matches = regex.flat_map(|regex| matches(regex, text.as_bytes()));
        matches.filter_map(|groups| {
            let whole = groups.get(0)?;
            let secret = groups.iter().skip(1).flatten().next().unwrap_or(whole);
            self.takes(secret.as_bytes()).then(|| Sighting {
                shape: self,
                context: whole.start(),
                span: secret.range(),
            })
        })
    }

    fn takes(&self, value: &[u8]) -> bool {
        let is_reference = self.unless_starts_with.iter().any(|start| value.starts_with(start.as_bytes()));
        !value.is_empty() && !is_reference && (!self.only_random || looks_random(value))
    }
}

impl Sighting<'_> {
    /// Whether it is neither an example nor, where one could stand, a variable.
    pub(crate) fn counts_in_source(&self, text: &str) -> bool {
        let value = &text.as_bytes()[self.span.clone()];
        let is_literal = has_letters_and_digits(value) && !value.iter().any(|byte| b"([{".contains(byte));
        !value.ends_with(b"EXAMPLE") && (!self.shape.ambiguous || is_literal)
    }
}

fn has_letters_and_digits(value: &[u8]) -> bool {
    value.iter().any(u8::is_ascii_digit) && value.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
}

/// Whether a machine seems to have made it. Names and versions are short runs between dots and dashes, mostly in one case.
fn looks_random(value: &[u8]) -> bool {
    let is_uuid = value.len() >= 32 && value.iter().all(|byte| byte.is_ascii_hexdigit() || *byte == b'-');
    let is_random = |run: &[u8]| {
        let capitals = run.iter().filter(|byte| byte.is_ascii_uppercase()).count();
        let has_both_cases = capitals > 0 && run.iter().any(u8::is_ascii_lowercase);
        if has_letters_and_digits(run) {
            run.len() >= if has_both_cases { 8 } else { 12 }
        } else {
            has_both_cases && run.len() >= 16 && 3 * capitals >= run.len()
        }
    };
    is_uuid || value.split(|byte| b"-_.:, ".contains(byte)).any(is_random)
}
