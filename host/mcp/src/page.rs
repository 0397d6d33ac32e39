//! Fits JSON of any shape into a number of bytes, and notes each cut with the way to the rest.
//!
//! A cut never empties a list and never shortens a text that stands among other values: `[]` would read as
//! "none", and half a command as a command.

use codegenie_base::{Error, Result, json};
use serde::Serialize;
use serde_json::{Map, Value};

/// Stands for a value of which nothing is shown.
pub(crate) const LEFT_OUT: &str = "[left out]";
/// A longer one would take the room of what it points to.
const MAX_POINTER_BYTES: usize = 1000;
/// An object whose fields can't each have this much is paged like a list.
const MIN_SHARE: usize = 400;
/// What a [`Cut`] and [`LEFT_OUT`] take, besides the pointer.
const CUT_BYTES: usize = 120;
/// A character beyond the first plane, as two escapes.
const MAX_CHARACTER_BYTES: usize = 12;

/// A list, object or text that is not shown to its end.
#[derive(Debug, Serialize)]
pub(crate) struct Cut {
    pointer: String,
    /// Where the next page starts.
    offset: usize,
    /// How many items, fields or characters it has.
    total: usize,
}

/// A part of an answer.
#[derive(Debug, Serialize)]
pub(crate) struct Page {
    pub(crate) left_out: Vec<Cut>,
    pub(crate) data: Value,
}

/// A list's item, or an object's field.
type Entry<'a> = (Option<&'a String>, &'a Value);

impl Page {
    /// What lies at `pointer`, from its entry or character `offset` on. With its cuts, it takes at most `room` bytes.
    pub(crate) fn of(answer: &Value, pointer: &str, offset: usize, room: usize) -> Result<Self> {
        let value = answer.pointer(pointer).filter(|_| size(pointer) <= MAX_POINTER_BYTES);
        let value = value.ok_or_else(|| nothing_at(pointer, answer))?;
        let total = length(value);
        if offset > 0 && offset >= total {
            return Err(Error::usage(format!(
                "`offset` is {offset}, and what `pointer` names has a length of {total}"
            )));
        }
        let mut cuts = Cuts::default();
        let data = match value {
            Value::String(text) => cuts.text(text, pointer, offset, room),
            _ if offset == 0 => cuts.fit(value, pointer, room),
            _ => cuts.entries(value, pointer, offset, room),
        };
        // Asking again would get no further.
        if cuts.0.iter().any(|cut| cut.pointer == pointer && cut.offset == offset) {
            let hint = format!("pass an `offset` of {} to skip it; the command line's JSON has it", offset + 1);
            return Err(Error::failed(format!("entry {offset} is named by more text than a reply holds")).hint(hint));
        }
        Ok(Self { left_out: cuts.0, data })
    }
}

#[derive(Default)]
struct Cuts(Vec<Cut>);

impl Cuts {
    /// `room` is at least the size of `value`, or what a cut at `pointer` takes.
    fn fit(&mut self, value: &Value, pointer: &str, room: usize) -> Value {
        if size(value) <= room {
            return value.clone();
        }
        let shared = value.as_object().and_then(|fields| self.shared(fields, pointer, room));
        shared.unwrap_or_else(|| self.entries(value, pointer, 0, room))
    }

    /// Every field, the large ones with equal shares, so that a long list can't push out the one after it.
    fn shared(&mut self, fields: &Map<String, Value>, pointer: &str, room: usize) -> Option<Value> {
        let for_values = room.checked_sub(fields.keys().map(|key| size(key) + 2).sum::<usize>() + 1)?;
        let sizes: Vec<usize> = fields.values().map(size).collect();
        let share = equal_share(&sizes, for_values);
        let mut large = fields.keys().zip(sizes).filter(|(_, bytes)| *bytes > share);
        if share < MIN_SHARE || !large.all(|(key, _)| can_cut(&below(pointer, key), share)) {
            return None;
        }
        Some(fields.iter().map(|(key, value)| (key, self.fit(value, &below(pointer, key), share))).collect())
    }

    /// The whole entries from `offset` on that fit, or else a part of the first.
    fn entries(&mut self, value: &Value, pointer: &str, offset: usize, room: usize) -> Value {
        let mut room = room.saturating_sub(size(pointer) + CUT_BYTES);
        let mut shown = Vec::new();
        for (key, entry) in entries_of(value).skip(offset) {
            let Some(for_entry) = room.checked_sub(key.map_or(0, |key| size(key) + 1) + 1) else { break };
            if let Some(rest) = for_entry.checked_sub(size(entry)) {
                shown.push((key, entry.clone()));
                room = rest;
                continue;
            }
            let inner = below(pointer, key.unwrap_or(&offset.to_string()));
            if shown.is_empty() && can_cut(&inner, for_entry) {
                shown.push((key, self.fit(entry, &inner, for_entry)));
            }
            break;
        }
        self.note(pointer, offset + shown.len(), length(value));
        match value {
            _ if shown.is_empty() => LEFT_OUT.into(),
            Value::Object(_) => shown.into_iter().filter_map(|(key, entry)| Some((key?, entry))).collect(),
            _ => shown.into_iter().map(|(_, entry)| entry).collect(),
        }
    }

    fn text(&mut self, text: &str, pointer: &str, offset: usize, room: usize) -> Value {
        let room = room.saturating_sub(size(pointer) + CUT_BYTES);
        let mut count = room;
        let part = loop {
            let part: String = text.chars().skip(offset).take(count).collect();
            match size(&part).saturating_sub(room) {
                excess if excess > 0 && count > 0 => count -= excess.div_ceil(MAX_CHARACTER_BYTES).min(count),
                _ => break part,
            }
        };
        self.note(pointer, offset + part.chars().count(), text.chars().count());
        part.into()
    }

    fn note(&mut self, pointer: &str, offset: usize, total: usize) {
        if offset < total {
            self.0.push(Cut { pointer: pointer.to_owned(), offset, total });
        }
    }
}

/// The most that any part may take, if those that need less leave the rest to the others.
pub(crate) fn equal_share(sizes: &[usize], mut room: usize) -> usize {
    let mut sizes = sizes.to_vec();
    sizes.sort_unstable();
    for (index, bytes) in sizes.iter().enumerate() {
        let share = room / (sizes.len() - index);
        if *bytes > share {
            return share;
        }
        room -= bytes;
    }
    usize::MAX
}

fn entries_of(value: &Value) -> impl Iterator<Item = Entry<'_>> {
    let items = value.as_array().into_iter().flatten().map(|item| (None, item));
    items.chain(value.as_object().into_iter().flatten().map(|(key, field)| (Some(key), field)))
}

fn length(value: &Value) -> usize {
    value.as_str().map_or_else(|| entries_of(value).count(), |text| text.chars().count())
}

fn can_cut(pointer: &str, room: usize) -> bool {
    let bytes = size(pointer);
    bytes <= MAX_POINTER_BYTES && bytes + CUT_BYTES <= room
}

fn below(pointer: &str, key: &str) -> String {
    format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// In bytes, as a reply spells it.
fn size<T: Serialize + ?Sized>(value: &T) -> usize {
    json::line(&value).map_or(usize::MAX / 2, |line| line.trim_end().len())
}

fn nothing_at(pointer: &str, answer: &Value) -> Error {
    let fields: Vec<String> = entries_of(answer).filter_map(|(key, _)| Some(below("", key?))).collect();
    Error::usage(format!("the answer has nothing at the `pointer` `{pointer}`"))
        .hint(format!("it starts with one of {}", fields.join(", ")))
}
