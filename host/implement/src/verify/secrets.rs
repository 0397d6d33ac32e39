//! Finds the secrets that a change adds, and keeps them out of its commits.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::LazyLock;

use codegenie_gather::{Redactor, Result};
use codegenie_sdk::text::decode;
use regex::Regex;

use crate::cannot;
use crate::git::Worktree;
use crate::tools::Files;

const MAX_BYTES: u64 = 50 << 20;
/// The shape that is known by the name before it, and not by its own form.
const ASSIGNMENT: &str = "assignment";

pub(crate) struct Found {
    path: PathBuf,
    text: String,
    /// In order.
    secrets: Vec<(Range<usize>, String)>,
}

impl Found {
    pub(crate) fn places(&self) -> impl Iterator<Item = String> {
        self.secrets.iter().take(20).map(|(span, shape)| {
            let line = self.text.as_bytes()[..span.start].iter().filter(|byte| **byte == b'\n').count() + 1;
            format!("{}:{line} has what looks like a secret ({shape})", self.path.display())
        })
    }

    fn without_secrets(&self) -> Vec<u8> {
        let (mut clean, mut done) = (Vec::new(), 0);
        for (span, shape) in &self.secrets {
            if span.start >= done {
                clean.extend(
                    [&self.text.as_bytes()[done..span.start], format!("<REDACTED:{shape}>").as_bytes()].concat(),
                );
            }
            done = done.max(span.end);
        }
        [&clean, &self.text.as_bytes()[done..]].concat()
    }
}

/// The sanitizer's shapes are made for scripts. In source, `token=token` passes a variable, and a
/// literal has spaces around its `=`.
fn in_source<'a>(redactor: &'a Redactor, text: &str) -> Vec<(Range<usize>, &'a str)> {
    static LITERAL: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r#"(?i)(?:password|passwd|secret|token|(?:api|access|private)[-_]?key)["']?\s*[:=]\s*["']([\w+/=-]{16,})["']"#).ok()
    });
    let literals = LITERAL
        .iter()
        .flat_map(|regex| regex.captures_iter(text))
        .filter_map(|found| Some((found.get(1)?.range(), ASSIGNMENT)));
    let looks_real = |value: &[u8]| {
        value.iter().any(u8::is_ascii_digit)
            && value.iter().any(u8::is_ascii_alphabetic)
            && !value.iter().any(|byte| b"([{".contains(byte))
    };
    let mut found = redactor.secrets(text);
    found.extend(literals);
    found.retain(|(span, shape)| *shape != ASSIGNMENT || looks_real(&text.as_bytes()[span.clone()]));
    found.sort_by_key(|(span, _)| span.start);
    found.dedup_by_key(|(span, _)| span.start);
    found
}

/// It reads the staged bytes, so no attribute can hide a file. What the file already had is not the change's.
pub(crate) fn scan(worktree: &Worktree<'_>, redactor: &Redactor, base: &str) -> Result<Vec<Found>> {
    let mut found = Vec::new();
    for path in worktree.changed(base)? {
        let Some(size) = worktree.size(&path) else { continue };
        if size > MAX_BYTES {
            let error = cannot(
                "scan",
                &worktree.path.join(&path),
                format!("it is larger than the limit of {} MiB", MAX_BYTES >> 20),
            );
            return Err(error.hint("remove it, or have git ignore it"));
        }
        let text = decode(worktree.blob("", &path).unwrap_or_default());
        let mut secrets = in_source(redactor, &text);
        if !secrets.is_empty() {
            let before = decode(worktree.blob(base, &path).unwrap_or_default());
            secrets.retain(|(span, _)| !before.contains(&*String::from_utf8_lossy(&text.as_bytes()[span.clone()])));
        }
        let secrets: Vec<_> = secrets.into_iter().map(|(span, shape)| (span, shape.to_owned())).collect();
        found.extend((!secrets.is_empty()).then_some(Found { path, text, secrets }));
    }
    Ok(found)
}

/// Replaces them with marks, and stages that. A later fix could not take them out of the history.
pub(crate) fn scrub(worktree: &Worktree<'_>, files: &Files, redactor: &Redactor, base: &str) -> Result<Vec<String>> {
    let found = scan(worktree, redactor, base)?;
    for one in &found {
        files
            .replace(&one.path, Some(&one.without_secrets()))
            .map_err(|error| cannot("take a secret out of", &one.path, error))?;
    }
    worktree.stage()?;
    Ok(found.iter().flat_map(Found::places).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_is_a_secret_and_a_variable_is_not() {
        let redactor = Redactor::new(&codegenie_gather::Config::default(), &[]).unwrap();
        let count = |line: &str| in_source(&redactor, &line.replace('%', &"Xy7".repeat(6))).len();
        assert_eq!(
            ["const apiKey = '%';", r#"{"password": "%"}"#, "DB_PASSWORD=%", "login(token='%')"].map(count),
            [1; 4]
        );
        assert_eq!(
            ["Client(token=token)", "f(password=b64(x))", "const token = 'Authorization-Header';"].map(count),
            [0; 3]
        );
    }
}
