//! `.npmrc`, and Yarn 1's `.yarnrc`. Neither can be malformed, so no diagnostic can quote them.

use std::collections::BTreeMap;

use codegenie_sdk::{json, yaml};

use crate::catalog::Tool;
use crate::recorder::Recorder;
use crate::search::{check_key, check_tree};
use crate::words;

pub(crate) fn read(text: &str, recorder: &mut Recorder) {
    let mut section = "";
    // The last of equal keys wins, unless they make a list.
    let mut settings = BTreeMap::<(usize, String), Vec<(&str, String, u32)>>::new();
    let mut sections = 0;
    for (written, line) in text.lines().zip(1..) {
        let header = written.trim_end().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        if header.is_some_and(|name| !name.contains(']')) {
            // npm doesn't use what is in a section, but a more lenient reader of this file may.
            section = "[section]";
            sections += 1;
            continue;
        }
        let (key, value) = written.split_once('=').unwrap_or((written, "true"));
        let key = without_variables(&unquoted(key));
        let values = settings.entry((sections, key.trim_end_matches("[]").to_owned())).or_default();
        if !key.ends_with("[]") {
            values.clear();
        }
        values.push((section, unquoted(value), line));
    }
    for ((_, key), values) in settings {
        for (section, value, line) in values {
            check_key(Tool::Npm, section, &key, &value, line, recorder);
        }
    }
}

/// A key or a value, which is in quotes or else ends at a comment.
fn unquoted(written: &str) -> String {
    let written = written.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
    let single = written.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
    if single.is_some() || (written.starts_with('"') && written.ends_with('"')) {
        let inner = single.unwrap_or(written);
        return json::parse(inner).ok().and_then(|node| node.one_or_many().first()?.to_text()).unwrap_or(inner.into());
    }
    let mut text = String::new();
    let mut letters = written.chars().peekable();
    while let Some(letter) = letters.next().filter(|letter| !matches!(letter, ';' | '#')) {
        let escaped = letters.next_if(|next| letter == '\\' && matches!(next, ';' | '#' | '\\'));
        text.push(escaped.unwrap_or(letter));
    }
    text.trim().to_owned()
}

/// A key as it reads where no variable is set: `${A?}` is nothing, and `${A:-b}` is `b`.
fn without_variables(key: &str) -> String {
    let mut pieces = key.split("${");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (variable, rest) = piece.split_once('}').unwrap_or(("", piece));
        match variable.split_once('-') {
            Some((_, fallback)) => plain.push_str(fallback),
            None if variable.ends_with('?') => {}
            None => plain.extend(["${", variable, "}"]),
        }
        plain.push_str(rest);
    }
    plain
}

/// Yarn takes the file for YAML if its own syntax fails.
pub(crate) fn read_yarnrc(text: &str, recorder: &mut Recorder) {
    read_yarn_lines(Tool::Npm, text, recorder);
    if let Ok(root) = yaml::parse(text) {
        check_tree(Tool::Npm, &root, recorder);
    }
}

/// Lines of one or more keys and a value. A key may be a flag of a command, as in `--install.registry`.
pub(crate) fn read_yarn_lines(tool: Tool, text: &str, recorder: &mut Recorder) {
    for (written, line) in text.lines().zip(1..) {
        let words = yarn_words(words::before_comment(written, &["#"]));
        let Some((value, keys)) = words.split_last() else { continue };
        for key in keys.iter().flat_map(|key| key.split(',')).map(|key| key.trim_end_matches(':')) {
            let flag = key.strip_prefix("--").and_then(|flag| flag.split_once('.'));
            let nested = if written.starts_with(' ') { "[nested]" } else { "" };
            let (section, key) = flag.or(key.split_once('.').filter(|(env, _)| *env == "env")).unwrap_or((nested, key));
            if keys.len() == 1 || recorder.has_room_for(&[value]) {
                check_key(tool, section, key, value, line, recorder);
            }
        }
    }
}

fn yarn_words(line: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut rest = line.trim_start();
    while !rest.is_empty() {
        let length = match rest.strip_prefix('"') {
            Some(inner) => closing_quote(inner).map_or(rest.len(), |at| at + 2),
            None => rest.find(|letter: char| letter.is_whitespace() || letter == '"').unwrap_or(rest.len()),
        };
        words.push(unquoted(&rest[..length]));
        rest = rest[length..].trim_start();
    }
    words
}

fn closing_quote(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    text.bytes().position(|byte| {
        let closes = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    })
}
