//! Puts a command on one line, however it was written, so that a shape needs only one spelling.

use std::ops::Range;

/// What ends a line that goes on: in a POSIX shell or a Dockerfile, in PowerShell, and in `cmd`.
const CONTINUATIONS: [(&str, &str); 3] = [("\\", ""), (" `", " "), (" ^", " ")];

/// A text with some parts replaced, and the way back to the original.
#[derive(Default)]
pub(crate) struct Joined {
    pub(crate) text: String,
    /// Where each part that was kept starts: here, and in the original.
    parts: Vec<(usize, usize)>,
}

impl Joined {
    /// Joins continued lines and makes tabs spaces, and with `lists` makes `"a", "b"` one string. None if there are none.
    pub(crate) fn new(original: &str, lists: bool) -> Option<Self> {
        let mut joined = Self::default();
        let mut copied = 0;
        for at in memchr::memchr3_iter(b'\n', b'\t', b',', original.as_bytes()) {
            let Some(before) = original.get(copied..at) else { continue };
            let gap = match original.as_bytes()[at] {
                b'\n' => continuation(before),
                b'\t' => Some(Gap { before: 0, after: 0, filling: " " }),
                _ if lists => between_items(before, &original[at + 1..]),
                _ => None,
            };
            if let Some(gap) = gap {
                joined.keep(original, copied..at - gap.before);
                joined.text.push_str(gap.filling);
                copied = at + 1 + gap.after;
            }
        }
        (copied > 0).then(|| {
            joined.keep(original, copied..original.len());
            joined
        })
    }

    fn keep(&mut self, original: &str, part: Range<usize>) {
        self.parts.push((self.text.len(), part.start));
        self.text.push_str(&original[part]);
    }

    /// Where the byte at `place` came from.
    pub(crate) fn origin(&self, place: usize) -> usize {
        let (start, original) = self.parts[self.parts.partition_point(|(start, _)| *start <= place) - 1];
        original + place - start
    }
}

/// How many bytes go on each side of a separator, and what stands for them all.
struct Gap {
    before: usize,
    after: usize,
    filling: &'static str,
}

fn continuation(line: &str) -> Option<Gap> {
    let bare = line.strip_suffix('\r').unwrap_or(line);
    let (ending, filling) = CONTINUATIONS.into_iter().find(|(ending, _)| bare.ends_with(ending))?;
    Some(Gap { before: line.len() - bare.len() + ending.len(), after: 0, filling })
}

/// Only after an option, or before one: other lists, and the fields of an object, are no command.
fn between_items(before: &str, after: &str) -> Option<Gap> {
    let item = before.strip_suffix(['"', '\''])?;
    let next = after.trim_ascii_start().strip_prefix(['"', '\''])?;
    let is_option = item.rsplit(['"', '\'', ' ']).next().is_some_and(|word| word.starts_with('-'));
    (is_option || next.starts_with('-')).then_some(Gap { before: 1, after: after.len() - next.len(), filling: " " })
}

/// The items of a list as a command line, on which each is one word of its own length, with one space after it.
pub(crate) fn command_line<'a>(items: impl Iterator<Item = &'a str>) -> String {
    let ends_word = |character: char| character.is_ascii_whitespace() || "\"'&;|)".contains(character);
    items.map(|item| item.replace(ends_word, "_") + " ").collect()
}
