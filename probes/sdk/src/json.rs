//! Reads standard JSON: no comments and no trailing commas.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use crate::node::Shape;
use crate::text::Lines;
use crate::{Node, Refusal, caps};

/// Parses `text` into a tree that borrows from it.
///
/// Keys and strings know their line. Anything else may have that of the last one before it.
pub fn parse(text: &str) -> Result<Node<'_>, Refusal> {
    crate::quick::json::read(text, false).map_or_else(|| parse_in_general(text), Ok)
}

pub(crate) fn parse_in_general(text: &str) -> Result<Node<'_>, Refusal> {
    let mut state = State { text, lines: Lines::new(text), line: 1, depth: 0 };
    let mut parser = serde_json::Deserializer::from_str(text);
    let parsed = (&mut state).deserialize(&mut parser).and_then(|root| parser.end().map(|()| root));
    parsed.map_err(|error| {
        if state.depth > caps::DEPTH { Refusal::too_deep(error.line() as u32) } else { malformed(&error, text) }
    })
}

/// Checks `text` and drops its white space, without building a tree. This is what the host's
/// `read-json` does. Half a surrogate pair, which JavaScript allows, becomes U+FFFD.
pub fn compact(text: &str) -> Result<String, Refusal> {
    let bytes = text.as_bytes();
    let mut compacted = String::with_capacity(text.len());
    let (mut at, mut copied, mut depth, mut in_string) = (0, 0, 0usize, false);
    while let Some(&byte) = bytes.get(at) {
        let mut length = 1;
        let mut replacement = None;
        match (in_string, byte) {
            (_, b'"') => in_string = !in_string,
            (true, b'\\') => match (code_unit(text, at), code_unit(text, at + 6)) {
                (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => length = 12,
                (Some(0xd800..=0xdfff), _) => (length, replacement) = (6, Some("\u{fffd}")),
                _ => length = 2,
            },
            (false, b' ' | b'\t' | b'\n' | b'\r') => replacement = Some(""),
            (false, b'[' | b'{') if depth == caps::DEPTH => return Err(Refusal::too_deep(Lines::new(text).at(at))),
            (false, b'[' | b'{') => depth += 1,
            (false, b']' | b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        if let Some(replacement) = replacement {
            compacted.push_str(&text[copied..at]);
            compacted.push_str(replacement);
            copied = at + length;
        }
        at += length;
    }
    compacted.push_str(&text[copied..]);
    serde_json::from_str::<de::IgnoredAny>(text).map_err(|error| malformed(&error, text))?;
    Ok(compacted)
}

/// The value of the `\uXXXX` escape at `at`.
fn code_unit(text: &str, at: usize) -> Option<u16> {
    u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok()
}

fn malformed(error: &serde_json::Error, text: &str) -> Refusal {
    let described = error.to_string();
    let cause = described.rsplit_once(" at line ").map_or(described.as_str(), |(cause, _)| cause);
    let cause = match (error.is_eof(), text.trim().is_empty()) {
        (true, true) => "the file is empty",
        (true, false) => "the file ends too early",
        _ => cause,
    };
    Refusal::malformed((error.line() as u32).max(1), format!("it is not valid JSON: {cause}")).or_merge_conflict(text)
}

struct State<'a> {
    text: &'a str,
    lines: Lines<'a>,
    line: u32,
    depth: usize,
}

impl<'a> State<'a> {
    fn node<E>(&self, shape: Shape<'a>) -> Result<Node<'a>, E> {
        Ok(Node { line: self.line, shape })
    }

    fn descend<E: de::Error>(&mut self) -> Result<u32, E> {
        self.depth += 1;
        if self.depth > caps::DEPTH { Err(E::custom("too deep")) } else { Ok(self.line) }
    }
}

impl<'a> DeserializeSeed<'a> for &mut State<'a> {
    type Value = Node<'a>;

    fn deserialize<D: de::Deserializer<'a>>(self, deserializer: D) -> Result<Node<'a>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for &mut State<'a> {
    type Value = Node<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Node<'a>, E> {
        self.node(Shape::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Node<'a>, E> {
        self.node(Shape::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Node<'a>, E> {
        self.node(Shape::Number(value.to_string().into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Node<'a>, E> {
        self.node(Shape::Number(value.to_string().into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Node<'a>, E> {
        self.node(Shape::Number(serde_json::Value::from(value).to_string().into()))
    }

    fn visit_borrowed_str<E>(self, value: &'a str) -> Result<Node<'a>, E> {
        // serde reports no positions, but a borrowed string's address tells where it lies.
        self.line = self.lines.at(value.as_ptr().addr() - self.text.as_ptr().addr());
        self.node(Shape::String(Cow::Borrowed(value)))
    }

    fn visit_str<E>(self, value: &str) -> Result<Node<'a>, E> {
        self.node(Shape::String(Cow::Owned(value.to_owned())))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Node<'a>, A::Error> {
        let line = self.descend()?;
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(&mut *self)? {
            items.push(item);
        }
        self.depth -= 1;
        Ok(Node { line, shape: Shape::List(items) })
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Node<'a>, A::Error> {
        let line = self.descend()?;
        let mut entries = Vec::new();
        while let Some(Node { line, shape: Shape::String(key) }) = map.next_key_seed(&mut *self)? {
            entries.push((key, Node { line, ..map.next_value_seed(&mut *self)? }));
        }
        self.depth -= 1;
        Ok(Node::map(line, entries))
    }
}
