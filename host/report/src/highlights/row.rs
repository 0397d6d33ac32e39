//! A labelled line, and the helpers that leave out what is absent.

use codegenie_base::words::{self, counted};

use crate::markdown;

/// A label, indented if it belongs to the row above, and its text if there is any.
pub(crate) type Row = (&'static str, Option<String>);

/// Where a row is read, which decides how the repository's text is set, and how long a list may be.
#[derive(Clone, Copy)]
pub(crate) enum Medium {
    /// The text is left as it is, for the whole row is made printable.
    Terminal,
    Markdown,
}

impl Medium {
    /// Text of the repository's or a probe's.
    pub(crate) fn quote(self, text: &str) -> String {
        match self {
            Self::Terminal => text.to_owned(),
            Self::Markdown => markdown::code(text),
        }
    }

    /// The first few of such texts and a count of the rest, or nothing for none.
    pub(crate) fn quote_all(self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
        self.list(texts.into_iter().map(|text| self.quote(text.as_ref())))
    }

    /// Likewise for phrases that are already quoted.
    pub(crate) fn list(self, phrases: impl IntoIterator<Item = String>) -> Option<String> {
        let limit = match self {
            Self::Terminal => 8,
            Self::Markdown => 4,
        };
        let phrases: Vec<String> = phrases.into_iter().collect();
        // A count of one is as long as the item.
        let limit = if phrases.len() == limit + 1 { phrases.len() } else { limit };
        (!phrases.is_empty()).then(|| words::listed(&phrases, limit))
    }
}

/// The parts that are there, or nothing if none is.
pub(crate) fn join(parts: impl IntoIterator<Item = Option<String>>, separator: &str) -> Option<String> {
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    Some(parts.join(separator)).filter(|joined| !joined.is_empty())
}

/// `3 charts`, or nothing for none.
pub(crate) fn some(count: usize, noun: &str) -> Option<String> {
    (count > 0).then(|| counted(count as u64, noun))
}
