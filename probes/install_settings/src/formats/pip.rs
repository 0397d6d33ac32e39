//! The options in pip's requirements files, and the addresses in its constraints.

use codegenie_sdk::{Refusal, path};

use crate::catalog::Tool;
use crate::files::Format;
use crate::recorder::Recorder;
use crate::replacements;
use crate::search::check_key;
use crate::words::{self, folded};

/// The options that take a value, with their short forms. pip accepts any start of a long name that is unambiguous.
const OPTIONS: &[(&str, Option<&str>)] = &[
    ("index-url", Some("-i")),
    ("pypi-url", None),
    ("extra-index-url", None),
    ("find-links", Some("-f")),
    ("trusted-host", None),
    ("only-binary", None),
    ("requirement", Some("-r")),
    ("constraint", Some("-c")),
];
const SWITCHES: &[&str] = &["no-index", "require-hashes"];

/// Besides `\n`, Python ends a line at each of these.
const LINE_ENDS: [char; 8] = ['\x0b', '\x0c', '\x1c', '\x1d', '\x1e', '\u{85}', '\u{2028}', '\u{2029}'];
/// The starts of the names of encodings that leave ASCII as it is.
const ENCODINGS: &[&str] = &["utf8", "ascii", "usascii", "latin", "iso8859", "cp125", "windows125"];

pub(crate) fn read(format: Format, text: &str, recorder: &mut Recorder) -> Result<(), Refusal> {
    check_encoding(text)?;
    let known = recorder.references.includes.len();
    let mut read_line = |written: &str, line| {
        option_line(written, line, recorder);
        // A constraint is in no graph, and with an address it replaces a package.
        if format == Format::Constraints && !written.trim_start().starts_with('-') {
            replacements::requirement(written.split(" #").next().unwrap_or(written).trim(), line, recorder);
        }
    };
    let mut joined = String::new();
    let mut start = None;
    for (written, line) in text.lines().zip(1..) {
        for part in written.split(LINE_ENDS) {
            let first = *start.get_or_insert(line);
            let is_comment = part.trim_start().starts_with('#');
            if !is_comment && part.ends_with('\\') {
                joined.push_str(part.trim_matches('\\'));
                continue;
            }
            joined.push_str(if is_comment { "" } else { part });
            read_line(&joined, first);
            joined.clear();
            start = None;
        }
    }
    read_line(&joined, start.unwrap_or(1));
    if format == Format::Constraints {
        for (_, included) in &mut recorder.references.includes[known..] {
            *included = format;
        }
    }
    Ok(())
}

/// pip obeys a `coding:` comment, under which it may read options where we see none.
fn check_encoding(text: &str) -> Result<(), Refusal> {
    for (written, line) in text.lines().zip(1..).take(2) {
        let declared = written.match_indices("coding").find_map(|(at, _)| written[at + 6..].strip_prefix([':', '=']));
        let encoding = declared.filter(|_| written.starts_with('#')).map(|name| folded(name.trim_start()));
        if written.contains('\0') || encoding.is_some_and(|name| !ENCODINGS.iter().any(|one| name.starts_with(one))) {
            return Err(Refusal::malformed(line, "it is in an encoding that is not read; save it as UTF-8"));
        }
    }
    Ok(())
}

/// After a requirement, pip takes no option that says where packages come from.
pub(crate) fn option_line(written: &str, line: u32, recorder: &mut Recorder) {
    let written = written.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\x1f');
    if written.starts_with('-') {
        let mut marks = written.match_indices('#').map(|(at, _)| at);
        let comment = marks.find(|at| written[..*at].ends_with(char::is_whitespace));
        options(&words::split(&written[..comment.unwrap_or(written.len())]), line, recorder);
    }
}

pub(crate) fn options(words: &[String], line: u32, recorder: &mut Recorder) {
    let mut words = words.iter().map(String::as_str);
    while let Some(word) = words.next() {
        if let Some(switch) = word.strip_prefix("--").filter(|name| SWITCHES.contains(name)) {
            check_key(Tool::Pip, "", switch, "true", line, recorder);
        }
        let Some((name, attached)) = option(word) else { continue };
        let Some(value) = attached.or_else(|| words.next()) else { break };
        match name {
            "requirement" | "constraint" if value.contains("://") => recorder.listed_source(line, name, value),
            "requirement" => recorder.include(path::parent(recorder.file), value, Format::Requirements),
            "constraint" => recorder.include(path::parent(recorder.file), value, Format::Constraints),
            _ => check_key(Tool::Pip, "", name, value, line, recorder),
        }
    }
}

/// An option's full name, and its value if that is in the same word.
fn option(word: &str) -> Option<(&'static str, Option<&str>)> {
    if let Some(long) = word.strip_prefix("--") {
        let (start, value) = long.split_once('=').map_or((long, None), |(start, value)| (start, Some(value)));
        let (name, _) = OPTIONS.iter().find(|(name, _)| !start.is_empty() && name.starts_with(start))?;
        return Some((name, value));
    }
    OPTIONS.iter().find_map(|(name, short)| {
        let value = word.strip_prefix((*short)?)?.trim_start_matches('=');
        Some((*name, Some(value).filter(|value| !value.is_empty())))
    })
}
