//! Shares the brief's room among its sections.

use codegenie_base::words::grouped;

/// A heading, and its items from the most to the least needed.
pub(super) struct Section {
    title: &'static str,
    /// Each is whole lines of Markdown.
    items: Vec<String>,
    shown: usize,
    /// Counted with those that find no room, though they are not among `items`.
    unlisted: usize,
    /// Whether it is worth a heading when none of its items has room.
    is_always_said: bool,
}

impl Section {
    /// A list whose first `at_least` items are shown whatever their size.
    pub(super) fn list(title: &'static str, items: impl IntoIterator<Item = String>, at_least: usize) -> Self {
        let items: Vec<String> = items.into_iter().map(|item| format!("- {item}\n")).collect();
        Self { title, shown: at_least.min(items.len()), items, unlisted: 0, is_always_said: true }
    }

    /// A block that is shown if it fits, and otherwise not mentioned.
    pub(super) fn extra(title: &'static str, block: Option<String>) -> Self {
        Self { title, items: Vec::from_iter(block), shown: 0, unlisted: 0, is_always_said: false }
    }

    pub(super) fn with_unlisted(self, unlisted: usize) -> Self {
        Self { unlisted, ..self }
    }

    fn text(&self) -> String {
        if self.shown == 0 && (self.items.is_empty() || !self.is_always_said) {
            return String::new();
        }
        let rest = match (self.shown, self.items.len() - self.shown + self.unlisted) {
            (_, 0) => String::new(),
            (0, count) => format!("- {} left out\n", grouped(count as u64)),
            (_, count) => format!("- and {} more\n", grouped(count as u64)),
        };
        format!("\n## {}\n\n{}{rest}", self.title, self.items[..self.shown].concat())
    }

    /// Shows the next item, if the section then grows by no more than `room`, which shrinks by as much.
    fn grow(&mut self, room: &mut usize) -> bool {
        if self.shown == self.items.len() {
            return false;
        }
        let available = *room + self.text().len();
        self.shown += 1;
        let left = available.checked_sub(self.text().len());
        match left {
            Some(left) => *room = left,
            None => self.shown -= 1,
        }
        left.is_some()
    }
}

/// The sections in about `bytes`. After each has its least, the first may take up to `lead_bytes` more.
/// Then they take an item in turn, until nothing more fits.
pub(super) fn fit(sections: &mut [Section], bytes: usize, lead_bytes: usize) -> String {
    let mut room = bytes.saturating_sub(sections.iter().map(|section| section.text().len()).sum());
    if let Some(lead) = sections.first_mut() {
        let mut share = room.min(lead_bytes);
        room -= share;
        while lead.grow(&mut share) {}
        room += share;
    }
    let mut has_grown = true;
    while has_grown {
        has_grown = false;
        for section in &mut *sections {
            has_grown |= section.grow(&mut room);
        }
    }
    sections.iter().map(Section::text).collect()
}
