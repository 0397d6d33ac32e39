//! A labelled line, and the helpers that leave out what is absent.

use codegenie_base::words::counted;

/// A label, indented if it belongs to the row above, and its text if there is any.
pub(super) type Row = (&'static str, Option<String>);

/// The parts that are there, or nothing if none is.
pub(super) fn join(parts: impl IntoIterator<Item = Option<String>>, separator: &str) -> Option<String> {
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    Some(parts.join(separator)).filter(|joined| !joined.is_empty())
}

pub(super) fn list(items: impl IntoIterator<Item = impl ToString>) -> Option<String> {
    join(items.into_iter().map(|item| Some(item.to_string())), ", ")
}

/// `3 charts`, or nothing for none.
pub(super) fn some(count: usize, noun: &str) -> Option<String> {
    (count > 0).then(|| counted(count as u64, noun))
}
