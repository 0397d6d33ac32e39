//! JSON whose numbers are small integers.

use std::borrow::Cow;

use super::{MAX_DEPTH, spaces};
use crate::Node;
use crate::node::{Entry, Shape};

pub(crate) fn read(text: &str, trailing_commas: bool) -> Option<Node<'_>> {
    let mut reader = Reader { text, at: 0, line: 1, trailing_commas, entries: Vec::new() };
    reader.value(0).filter(|_| reader.peek().is_none())
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    line: u32,
    trailing_commas: bool,
    /// Of all open maps, so that each is allocated once, at its final size.
    entries: Vec<Entry<'a>>,
}

impl<'a> Reader<'a> {
    /// The next byte that is not white space.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        let bytes = self.text.as_bytes();
        loop {
            match *bytes.get(self.at)? {
                b'\n' => {
                    self.line += 1;
                    self.at += 1 + spaces(&bytes[self.at + 1..]);
                }
                b' ' | b'\t' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    #[inline(always)]
    fn take(&mut self, wanted: u8) -> bool {
        let found = self.peek() == Some(wanted);
        self.at += usize::from(found);
        found
    }

    /// After an item: whether the list or map ends with `close`.
    fn ends(&mut self, close: u8) -> Option<bool> {
        if self.take(b',') { Some(self.trailing_commas && self.take(close)) } else { self.take(close).then_some(true) }
    }

    fn value(&mut self, depth: usize) -> Option<Node<'a>> {
        let (first, line) = (self.peek().filter(|_| depth < MAX_DEPTH)?, self.line);
        let shape = match first {
            b'"' => Shape::String(self.string()?),
            b'{' => {
                self.at += 1;
                let (start, mut ended) = (self.entries.len(), self.take(b'}'));
                while !ended {
                    let line = self.peek().filter(|first| *first == b'"').map(|_| self.line)?;
                    let key = self.string().filter(|_| self.take(b':'))?;
                    let value = self.value(depth + 1)?;
                    self.entries.push((key, Node { line, ..value }));
                    ended = self.ends(b'}')?;
                }
                return Some(Node::map(line, self.entries.split_off(start)));
            }
            b'[' => {
                self.at += 1;
                let (mut items, mut ended) = (Vec::new(), self.take(b']'));
                while !ended {
                    items.push(self.value(depth + 1)?);
                    ended = self.ends(b']')?;
                }
                Shape::List(items)
            }
            _ => self.word()?,
        };
        Some(Node { line, shape })
    }

    fn word(&mut self) -> Option<Shape<'a>> {
        let rest = &self.text[self.at..];
        let word = &rest[..rest.bytes().take_while(u8::is_ascii_alphanumeric).count()];
        self.at += word.len();
        match word.as_bytes() {
            b"null" => Some(Shape::Null),
            b"true" | b"false" => Some(Shape::Bool(word == "true")),
            [b'0'] | [b'1'..=b'9', ..] if word.len() < 16 && word.bytes().all(|byte| byte.is_ascii_digit()) => {
                Some(Shape::Number(word.into()))
            }
            _ => None,
        }
    }

    fn string(&mut self) -> Option<Cow<'a, str>> {
        let (bytes, start, mut escaped) = (self.text.as_bytes(), self.at, false);
        let mut end = start + 1;
        loop {
            end += ordinary_length(bytes.get(end..)?);
            match *bytes.get(end)? {
                b'"' => break,
                b'\\' => (end, escaped) = (end + 2, true),
                _ => return None,
            }
        }
        self.at = end + 1;
        if escaped {
            serde_json::from_str::<String>(&self.text[start..=end]).ok().map(Cow::Owned)
        } else {
            Some(self.text[start + 1..end].into())
        }
    }
}

/// How many bytes come before a quote, a backslash or a control character. It looks at eight at a time.
#[inline(always)]
fn ordinary_length(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let below = |word: u64, limit: u64| word.wrapping_sub(ONES * limit) & !word & (ONES << 7);
    let mut rest = bytes;
    while let Some((word, after)) = rest.split_first_chunk() {
        let word = u64::from_le_bytes(*word);
        match below(word, 0x20) | below(word ^ (ONES * u64::from(b'"')), 1) | below(word ^ (ONES * u64::from(b'\\')), 1)
        {
            0 => rest = after,
            special => return bytes.len() - rest.len() + special.trailing_zeros() as usize / 8,
        }
    }
    bytes.len() - rest.len() + rest.iter().take_while(|byte| !matches!(byte, ..0x20 | b'"' | b'\\')).count()
}
