//! YAML of block maps and lists, in which every value but a `|` block ends on the line where it starts.
//! It knows no anchors, tags, escapes or tabs.

use std::borrow::Cow;

use super::{MAX_DEPTH, spaces};
use crate::Node;
use crate::node::{Entry, Shape};
use crate::yaml_scalar::{key_text, plain};

/// YAML allows 1024 characters before a `:`.
const MAX_KEY: usize = 1000;

pub(crate) fn read(text: &str) -> Option<Vec<Node<'_>>> {
    // No early exit, so that this compiles to vector instructions.
    let has_controls =
        text.bytes().fold(false, |found, byte| found | ((byte < b' ') & (byte != b'\n')) | (byte == 0x7f));
    let is_odd = |character| {
        matches!(character, '\u{80}'..='\u{a0}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    };
    if has_controls || (!text.is_ascii() && text.contains(is_odd)) {
        return None;
    }
    let mut reader = Reader {
        rest: text,
        number: 0,
        indent: 0,
        line: "",
        has_last_line_end: text.ends_with('\n'),
        entries: Vec::new(),
    };
    let mut documents = Vec::new();
    reader.advance();
    while !reader.line.is_empty() {
        if reader.is_at_end() {
            reader.advance();
        } else {
            documents.push(reader.block(0).filter(|_| reader.is_at_end())?);
        }
    }
    Some(documents)
}

struct Reader<'a> {
    /// The text after the current line.
    rest: &'a str,
    number: u32,
    indent: usize,
    /// What is left of the current line. It is empty only at the end of the text.
    line: &'a str,
    has_last_line_end: bool,
    /// Of all open maps, so that each is allocated once, at its final size.
    entries: Vec<Entry<'a>>,
}

impl<'a> Reader<'a> {
    fn next_line(&mut self) -> &'a str {
        let end = memchr::memchr(b'\n', self.rest.as_bytes()).unwrap_or(self.rest.len());
        let line = &self.rest[..end];
        self.rest = self.rest.get(end + 1..).unwrap_or_default();
        self.number += 1;
        line
    }

    /// Moves to the next line with content.
    fn advance(&mut self) {
        (self.indent, self.line) = (0, "");
        while !self.rest.is_empty() {
            let line = self.next_line();
            let indent = spaces(line.as_bytes());
            if line.as_bytes().get(indent).is_some_and(|first| *first != b'#') {
                (self.indent, self.line) = (indent, &line[indent..]);
                return;
            }
        }
    }

    /// Of the document.
    fn is_at_end(&self) -> bool {
        self.indent == 0 && matches!(self.line, "" | "---")
    }

    fn is_at_item(&self) -> bool {
        matches!(self.line.as_bytes(), [b'-', b' ', ..])
    }

    fn block(&mut self, depth: usize) -> Option<Node<'a>> {
        match self.line {
            _ if depth >= MAX_DEPTH => None,
            _ if self.is_at_item() => self.list(depth + 1),
            _ => self.map(depth + 1),
        }
    }

    fn list(&mut self, depth: usize) -> Option<Node<'a>> {
        let (indent, line, mut items) = (self.indent, self.number, Vec::new());
        while self.indent == indent && self.is_at_item() {
            let dash = 1 + spaces(&self.line.as_bytes()[1..]);
            (self.indent, self.line) = (indent + dash, &self.line[dash..]);
            items.push(if split_key(self.line, false).is_some() {
                self.block(depth)
            } else {
                self.last_on_line(self.line, depth)
            }?);
        }
        (self.indent <= indent).then_some(Node { line, shape: Shape::List(items) })
    }

    fn map(&mut self, depth: usize) -> Option<Node<'a>> {
        let (indent, first_line, start) = (self.indent, self.number, self.entries.len());
        while self.indent == indent && !self.is_at_end() {
            let (line, (key, rest)) = (self.number, split_key(self.line, false)?);
            let value = match rest.as_bytes() {
                [] | [b'#', ..] => {
                    self.advance();
                    let is_nested = self.indent > indent || (self.indent == indent && self.is_at_item());
                    if is_nested { self.block(depth)? } else { Node::default() }
                }
                b"|" | b"|-" => self.literal(indent, rest == "|")?,
                _ => self.last_on_line(rest, depth)?,
            };
            self.entries.push((key, Node { line, ..value }));
        }
        (self.indent <= indent).then(|| Node::map(first_line, self.entries.split_off(start)))
    }

    fn last_on_line(&mut self, text: &'a str, depth: usize) -> Option<Node<'a>> {
        let (node, rest) = inline(text, self.number, depth, false)?;
        let blank = spaces(rest.as_bytes());
        let is_last = rest.as_bytes().get(blank).is_none_or(|next| *next == b'#' && blank > 0);
        self.advance();
        is_last.then_some(node)
    }

    /// A `|` block that starts with text, and whose blank lines are empty.
    fn literal(&mut self, key_indent: usize, keeps_line_end: bool) -> Option<Node<'a>> {
        let (indent, mut text) = (spaces(self.rest.as_bytes()), String::new());
        while indent > key_indent && (self.rest.starts_with('\n') || spaces(self.rest.as_bytes()) >= indent) {
            let line = self.next_line();
            if !line.is_empty() && line.trim_start_matches(' ').is_empty() {
                return None;
            }
            text.extend([line.get(indent..).unwrap_or_default(), "\n"]);
        }
        // What follows must plainly be the next key or item, or the end after a whole line.
        let next = spaces(self.rest.as_bytes());
        let is_clear = self
            .rest
            .as_bytes()
            .get(next)
            .map_or(next == 0 && self.has_last_line_end, |first| *first != b'\n' && next <= key_indent);
        text.truncate(text.trim_end_matches('\n').len() + usize::from(keeps_line_end));
        self.advance();
        (is_clear && !text.is_empty()).then_some(Node { line: 0, shape: Shape::String(text.into()) })
    }
}

/// The key at the start of `text`, and what follows its colon.
fn split_key(text: &str, in_flow: bool) -> Option<(Cow<'_, str>, &str)> {
    let (shape, rest) = scalar(text, in_flow)?;
    match rest.as_bytes() {
        [b':'] | [b':', b' ', ..] if text.len() - rest.len() < MAX_KEY && !text.starts_with("<<") => {
            Some((key_text(Node { line: 0, shape }), skip_spaces(&rest[1..])))
        }
        _ => None,
    }
}

fn skip_spaces(text: &str) -> &str {
    &text[spaces(text.as_bytes())..]
}

/// The value at the start of `text`, and what follows it.
fn inline(text: &str, line: u32, depth: usize, in_flow: bool) -> Option<(Node<'_>, &str)> {
    let close = match text.as_bytes().first()? {
        _ if depth >= MAX_DEPTH => return None,
        b'{' => '}',
        b'[' => ']',
        _ => return scalar(text, in_flow).map(|(shape, rest)| (Node { line, shape }, rest)),
    };
    let (mut entries, mut items, mut rest) = (Vec::new(), Vec::new(), skip_spaces(&text[1..]));
    while !rest.starts_with(close) {
        if !entries.is_empty() || !items.is_empty() {
            rest = skip_spaces(rest.strip_prefix(',')?);
        }
        let (key, value) =
            if close == '}' { split_key(rest, true).map(|(key, value)| (Some(key), value))? } else { (None, rest) };
        let (node, after) = inline(value, line, depth + 1, true)?;
        match key {
            Some(key) => {
                // Most hold one entry, and a lockfile has thousands of them.
                entries.reserve_exact(usize::from(entries.is_empty()));
                entries.push((key, node));
            }
            None => items.push(node),
        }
        rest = skip_spaces(after);
    }
    Some((if close == '}' { Node::map(line, entries) } else { Node { line, shape: Shape::List(items) } }, &rest[1..]))
}

/// The scalar at the start of `text`, and what follows it.
fn scalar(text: &str, in_flow: bool) -> Option<(Shape<'_>, &str)> {
    let bytes = text.as_bytes();
    match *bytes.first()? {
        quote @ (b'"' | b'\'') => {
            let end = 1 + memchr::memchr2(quote, if quote == b'"' { b'\\' } else { quote }, &bytes[1..])?;
            // After `''`, what follows is no colon, comma or line end, so the caller gives up.
            (bytes[end] == quote).then(|| (Shape::String(text[1..end].into()), &text[end + 1..]))
        }
        b'-' | b'?' | b':' | b',' | b'[' | b']' | b'{' | b'}' | b'#' | b'&' | b'*' | b'!' | b'|' | b'>' | b'%'
        | b'@' | b'`' => None,
        b'.' if text.starts_with("...") => None,
        _ => {
            let written = text[..plain_length(bytes, in_flow)].trim_ascii_end();
            Some((plain(written.into()), &text[written.len()..]))
        }
    }
}

/// Up to a colon that ends a key, a comment or, between brackets, their punctuation.
fn plain_length(bytes: &[u8], in_flow: bool) -> usize {
    let is_punctuation = |byte: u8| in_flow && matches!(byte, b',' | b'[' | b']' | b'{' | b'}');
    let mut at = 0;
    while let Some(found) = bytes[at..].iter().position(|byte| MAY_END_PLAIN[usize::from(*byte)]) {
        at += found;
        match bytes[at] {
            b':' if bytes.get(at + 1).is_none_or(|&next| next == b' ' || is_punctuation(next)) => return at,
            b'#' if bytes[..at].ends_with(b" ") => return at,
            byte if is_punctuation(byte) => return at,
            _ => at += 1,
        }
    }
    bytes.len()
}

static MAY_END_PLAIN: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < table.len() {
        table[byte] = matches!(byte as u8, b':' | b'#' | b',' | b'[' | b']' | b'{' | b'}');
        byte += 1;
    }
    table
};
