//! Lists a pattern's matches in linear time.
//!
//! One search is linear, but may read to the end of the text to rule out a better match, as after a quote that is
//! never closed. A text with many such places would cost its length squared, so later searches see only a window.

use regex::bytes::{Captures, Regex};

const UNLIMITED_SEARCHES: usize = 16;
/// In bytes. Windows overlap by half, and one grows for a match that fills it.
const WINDOW: usize = 4096;

pub(crate) fn matches<'a>(regex: &Regex, text: &'a [u8]) -> impl Iterator<Item = Captures<'a>> {
    let mut at = 0;
    (0..).map_while(move |searches| {
        let found = search(regex, text, at, if searches < UNLIMITED_SEARCHES { text.len() } else { WINDOW })?;
        let whole = found.get(0)?;
        at = whole.end() + usize::from(whole.is_empty());
        Some(found)
    })
}

fn search<'a>(regex: &Regex, text: &'a [u8], mut at: usize, mut size: usize) -> Option<Captures<'a>> {
    while at < text.len() {
        let end = text.len().min(at + size);
        let is_last = end == text.len();
        match regex.find_at(&text[..end], at) {
            Some(found) if is_last || found.end() < end => return regex.captures_at(&text[..end], found.start()),
            Some(_) => size *= 2,
            None if is_last => break,
            None => at += size / 2,
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spans<'a>(found: impl Iterator<Item = Captures<'a>>) -> Vec<std::ops::Range<usize>> {
        found.map(|groups| groups.get(0).unwrap().range()).collect()
    }

    #[test]
    fn a_window_neither_loses_a_match_nor_cuts_one() {
        let regex = Regex::new(r"\bkey=\w{8,}").unwrap();
        let text: String =
            (0..60).map(|n| format!("{}key={} ", " ".repeat(n * 211), "x".repeat(8 + n * 173))).collect();
        let found = spans(matches(&regex, text.as_bytes()));
        assert_eq!(found.len(), 60);
        assert_eq!(found, spans(regex.captures_iter(text.as_bytes())));
    }

    #[test]
    fn only_the_first_searches_read_to_the_end() {
        let regex = Regex::new("a[^!]*!|a").unwrap();
        let far = format!("a{}!", " ".repeat(2 * WINDOW));
        let last_length = |before: usize| {
            let text = "a!".repeat(before) + &far;
            spans(matches(&regex, text.as_bytes())).pop().unwrap().len()
        };
        assert_eq!([UNLIMITED_SEARCHES - 1, UNLIMITED_SEARCHES].map(last_length), [far.len(), 1]);
    }
}
