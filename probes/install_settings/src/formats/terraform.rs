//! Finds each `source` in HCL, with the blocks that it is in.

use codegenie_sdk::text::Lines;
use codegenie_sdk::{Refusal, caps};

use crate::catalog::Tool;
use crate::recorder::Recorder;
use crate::search::check_path;

/// No source is further down than this many block names and labels.
const MAX_KEYS: usize = 4;

pub(crate) fn read(text: &str, recorder: &mut Recorder) -> Result<(), Refusal> {
    if !text.contains("source") {
        return Ok(());
    }
    let mut lines = Lines::new(text);
    // The names and labels of the open blocks, then those of the statement so far.
    let mut keys: Vec<&str> = Vec::new();
    let mut blocks: Vec<usize> = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let rest = &text[at..];
        let length = token_length(rest, 0).ok_or_else(|| unclosed(lines.at(at)))?;
        let statement = blocks.last().copied().unwrap_or(0);
        match rest.as_bytes()[0] {
            b'{' => blocks.push(keys.len()),
            b'}' => {
                blocks.pop();
                keys.truncate(blocks.last().copied().unwrap_or(0));
            }
            b'\n' | b',' => keys.truncate(statement),
            b'=' | b':' if keys.len() <= MAX_KEYS && keys.len() == statement + 1 && keys[statement] == "source" => {
                let (value, used) = value(&rest[1..]).ok_or_else(|| unclosed(lines.at(at)))?;
                check_path(Tool::Terraform, &keys, value, lines.at(at), recorder);
                at += used;
            }
            b'"' => keys.push(&rest[1..length - 1]),
            byte if is_word(byte) => keys.push(&rest[..length]),
            _ => {}
        }
        at += length;
    }
    Ok(())
}

fn unclosed(line: u32) -> Refusal {
    Refusal::malformed(line, "a string or a comment is never closed, or nests too deeply")
}

/// A string's content, or else the expression as it is written, and how many bytes that takes.
fn value(text: &str) -> Option<(&str, usize)> {
    let mut start = None;
    let mut end = 0;
    let mut depth = 0usize;
    let mut at = 0;
    while let Some(&byte) = text.as_bytes().get(at) {
        match byte {
            b'\n' | b',' | b'}' if depth == 0 => break,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        let length = token_length(&text[at..], 0)?;
        let is_comment = byte == b'#' || (byte == b'/' && length > 1);
        if !is_comment && !byte.is_ascii_whitespace() {
            start.get_or_insert(at);
            end = at + length;
        }
        at += length;
    }
    let written = &text[start.unwrap_or(0)..end];
    Some((written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(written), at))
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-') || !byte.is_ascii()
}

/// The length of the word, string, comment or symbol with which `text` starts.
fn token_length(text: &str, depth: usize) -> Option<usize> {
    match text.as_bytes() {
        [b'#', ..] | [b'/', b'/', ..] => Some(text.find('\n').unwrap_or(text.len())),
        [b'/', b'*', ..] => Some(text[2..].find("*/")? + 4),
        [b'"', ..] => string_length(text, depth),
        [b'<', b'<', ..] => here_document_length(text),
        bytes => Some(bytes.iter().take_while(|byte| is_word(**byte)).count().max(1)),
    }
}

fn string_length(text: &str, depth: usize) -> Option<usize> {
    if depth == caps::DEPTH {
        return None;
    }
    let mut at = 1;
    let mut braces = 0usize;
    loop {
        at += match (text.as_bytes().get(at..)?, braces) {
            ([], _) | ([b'\n', ..], 0) => return None,
            ([b'"', ..], 0) => return Some(at + 1),
            ([b'\\', ..], 0) => 2,
            ([b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..], 0) => 3,
            ([b'$' | b'%', b'{', ..], 0) => {
                braces = 1;
                2
            }
            (_, 0) => 1,
            ([byte, ..], _) => {
                braces = braces + usize::from(*byte == b'{') - usize::from(*byte == b'}');
                token_length(text.get(at..)?, depth + 1)?
            }
        };
    }
}

fn here_document_length(text: &str) -> Option<usize> {
    let (opening, body) = text.split_once('\n')?;
    let marker = opening.trim_start_matches(['<', '-']).trim();
    let mut length = opening.len() + 1;
    for line in body.split_inclusive('\n') {
        if line.trim() == marker {
            return Some(length + line.trim_end().len());
        }
        length += line.len();
    }
    None
}
