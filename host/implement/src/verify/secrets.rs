//! Finds the secrets that a change adds, and keeps them out of its commits.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::LazyLock;

use codegenie_gather::{Redactor, Result};
use codegenie_sdk::text::decode;
use regex::Regex;

use super::Verifier;
use crate::cannot;

const MAX_BYTES: u64 = 50 << 20;
/// Of one file. Each costs a search of the repository.
const MAX_LOOK_UPS: usize = 50;
/// The shapes that are known by what stands before them, and not by their own form.
const LOOSE_SHAPES: [&str; 2] = ["assignment", "url_password"];
/// One that was left by an earlier commit of ours must still be mended.
pub(crate) const MARK: &str = "mark";

/// In order.
type Secrets<'a> = Vec<(Range<usize>, &'a str)>;

pub(crate) struct Found<'a> {
    path: PathBuf,
    /// None if it is too large to scan.
    text: Option<String>,
    secrets: Secrets<'a>,
}

impl Found<'_> {
    pub(crate) fn places(&self) -> Vec<String> {
        let path = self.path.display();
        let Some(text) = &self.text else {
            return vec![format!("{path} is larger than {} MiB, and can't be scanned", MAX_BYTES >> 20)];
        };
        let place = |(span, shape): &(Range<usize>, &str)| {
            let line = text.as_bytes()[..span.start].iter().filter(|byte| **byte == b'\n').count() + 1;
            match *shape {
                MARK => format!("{path}:{line} has a mark where a secret was taken out"),
                _ => format!("{path}:{line} has what looks like a secret ({shape})"),
            }
        };
        self.secrets.iter().take(20).map(place).collect()
    }
}

fn without(text: &str, secrets: &Secrets<'_>) -> String {
    let (mut clean, mut done) = (String::new(), 0);
    for (span, shape) in secrets.iter().filter(|(_, shape)| *shape != MARK) {
        if span.start >= done {
            clean += &format!("{}<REDACTED:{shape}>", &text[done..span.start]);
        }
        done = done.max(span.end);
    }
    clean + &text[done..]
}

/// `text` without all that a scan would find.
pub(crate) fn redacted(redactor: &Redactor, text: &str) -> String {
    redactor.text(&without(text, &in_source(redactor, text)))
}

/// The sanitizer's shapes are made for scripts. In source, `token=token` passes a variable, and a
/// literal has spaces around its `=`.
fn in_source<'a>(redactor: &'a Redactor, text: &str) -> Secrets<'a> {
    static MORE: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let literal =
            r#"(?i:password|passwd|secret|token|(?:api|access|private)[-_]?key)["']?\s*[:=]\s*["']([\w+/=-]{16,})["']"#;
        Regex::new(&format!(r"{literal}|<REDACTED:\w+>")).ok()
    });
    let more = MORE.iter().flat_map(|regex| regex.captures_iter(text)).filter_map(|found| {
        found.get(1).map(|literal| (literal.range(), LOOSE_SHAPES[0])).or_else(|| Some((found.get(0)?.range(), MARK)))
    });
    let whole = |(span, shape): (Range<usize>, &'a str)| {
        (text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end), shape)
    };
    let mut found: Secrets<'a> = redactor.secrets(text).into_iter().map(whole).chain(more).collect();
    found.retain(|(span, shape)| {
        let value = &text[span.clone()];
        let is_mixed = value.contains(|c: char| c.is_ascii_digit())
            && value.contains(char::is_alphabetic)
            && !value.contains(['(', '[', '{']);
        !value.ends_with("EXAMPLE") && (is_mixed || !LOOSE_SHAPES.contains(shape))
    });
    found.sort_by_key(|(span, _)| span.start);
    found.dedup_by_key(|(span, _)| span.start);
    found
}

/// Those that the user has not allowed, and that no file of `known` has.
pub(crate) fn new_in<'a>(verifier: &Verifier<'a>, text: &str, known: Option<&str>) -> Secrets<'a> {
    let (workshop, mut look_ups) = (verifier.workshop, 0..MAX_LOOK_UPS);
    let mut secrets = in_source(workshop.redactor, text);
    secrets.retain(|(span, _)| {
        let value = &text[span.clone()];
        let line = value.lines().max_by_key(|line| line.len()).unwrap_or(value);
        !workshop.config.implement.allowed_secrets.iter().any(|allowed| allowed == value)
            && !known.is_some_and(|commit| look_ups.next().is_some() && workshop.repository.holds(commit, line))
    });
    secrets
}

/// What the index adds to `commit`. It reads the staged bytes, so no attribute can hide a file.
pub(crate) fn scan<'a>(verifier: &Verifier<'a>, commit: &str) -> Result<Vec<Found<'a>>> {
    let worktree = verifier.worktree;
    let found = worktree.changed(commit)?.into_iter().filter_map(|path| {
        if worktree.size(&path)? > MAX_BYTES {
            return Some(Found { path, text: None, secrets: Vec::new() });
        }
        let text = decode(worktree.blob("", &path)?);
        let secrets = new_in(verifier, &text, Some(commit));
        (!secrets.is_empty()).then_some(Found { path, text: Some(text), secrets })
    });
    Ok(found.collect())
}

/// Takes them out of what is about to be committed, since a later fix could not take them out of the history.
pub(crate) fn scrub(verifier: &Verifier<'_>) -> Result<Vec<String>> {
    let found = scan(verifier, &verifier.worktree.head()?)?;
    for Found { path, text, secrets } in &found {
        let clean = text.as_ref().map(|text| without(text, secrets).into_bytes());
        verifier.files.replace(path, clean.as_deref()).map_err(|error| cannot("take a secret out of", path, error))?;
    }
    verifier.worktree.stage()?;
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
            [
                "Client(token=token)",
                "f(password=b64(x))",
                "const token = 'Authorization-Header';",
                "db://me:password@host"
            ]
            .map(count),
            [0; 4]
        );
    }
}
