//! Tells, in memory, whether a file differs between the two sides.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use codegenie_base::marks::MARK;
use codegenie_document::FileContent;

use crate::side::Side;

/// Why a comparison of bytes could not be made.
pub(crate) const NOT_COMPARED: &str = "its bytes can't be compared: one side is stored output, or it can't be read";

/// The two sides, and what is known so far of their files.
pub(crate) struct Edits<'a> {
    pub(crate) base: &'a Side<'a>,
    pub(crate) head: &'a Side<'a>,
    known: RefCell<HashMap<String, Option<bool>>>,
}

impl<'a> Edits<'a> {
    pub(crate) fn new(base: &'a Side<'a>, head: &'a Side<'a>) -> Self {
        Self { base, head, known: RefCell::default() }
    }

    /// Whether the file is new, changed or gone; none if that can't be told.
    pub(crate) fn is_edited(&self, file: &str) -> Option<bool> {
        *self.known.borrow_mut().entry(file.to_owned()).or_insert_with(|| self.differ(file, file))
    }

    /// Whether the base's file `old` and the head's file `new` have other content.
    pub(crate) fn differ(&self, old: &str, new: &str) -> Option<bool> {
        // A path that was redacted names no file.
        let (base, head) = self.base.files.zip(self.head.files).filter(|_| !new.contains(MARK))?;
        if self.is_same_object(old, new) {
            return Some(false);
        }
        match (base.content(old), head.content(new)) {
            (FileContent::Unreadable, _) | (_, FileContent::Unreadable) => None,
            (FileContent::Bytes(old), FileContent::Bytes(new)) => Some(!is_same_but_for_line_ends(&old, &new)),
            (old, new) => Some(old != new),
        }
    }

    /// Whether git has one id for the base's file `old` and the head's file `new`.
    pub(crate) fn is_same_object(&self, old: &str, new: &str) -> bool {
        let sides = self.base.files.zip(self.head.files);
        sides.is_some_and(|(base, head)| base.object_id(old).is_some_and(|id| Some(id) == head.object_id(new)))
    }

    /// The files that a probe read on either side, and that are known to differ.
    pub(crate) fn edited_of(&self, probe: &str) -> Vec<&'a str> {
        let mut seen = HashSet::new();
        let read = self.head.read_by(probe).iter().chain(self.base.read_by(probe)).map(String::as_str);
        read.filter(|file| seen.insert(*file) && self.is_edited(file) == Some(true)).collect()
    }
}

/// Git converts line ends on checkout, so a work tree differs from its own commit in them.
fn is_same_but_for_line_ends(old: &[u8], new: &[u8]) -> bool {
    fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
        text.split(|byte| *byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line))
    }
    old == new || (!old.contains(&0) && lines(old).eq(lines(new)))
}

/// The runs of letters and digits.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The lines of `text` that `other` lacks, each with its number.
pub(crate) fn lines_only_in<'t>(text: &'t str, other: &str) -> Vec<(u32, &'t str)> {
    let mut known: HashMap<&str, usize> = HashMap::new();
    for line in other.lines() {
        *known.entry(line.trim()).or_default() += 1;
    }
    let mut own = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        match known.get_mut(line.trim()).filter(|left| **left > 0) {
            Some(left) => *left -= 1,
            None => own.push((number, line)),
        }
    }
    own
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_text_may_differ_in_its_line_ends() {
        assert!(is_same_but_for_line_ends(b"a\r\nb\r\n", b"a\nb\n"));
        assert!(!is_same_but_for_line_ends(b"a\rb", b"ab"));
        assert!(!is_same_but_for_line_ends(b"\0a\r\n", b"\0a\n"));
    }

    #[test]
    fn a_line_that_is_repeated_once_more_is_new() {
        assert_eq!(lines_only_in("a\n  b\nc\na", "b\na"), [(3, "c"), (4, "a")]);
    }
}
