//! Searches for some hundred keywords at once, in any letter case.
//!
//! An Aho-Corasick automaton of this size takes a millisecond to build, which every run would pay. A table of
//! each keyword's first bytes takes a twentieth of that, and is no slower to search with.

/// How many bytes of a keyword the table knows.
const START: usize = 3;
const SLOTS: usize = 1 << 16;

#[derive(Debug)]
struct Keyword {
    /// Without the spaces around it, since in a list it has quotes there.
    word: Box<[u8]>,
    space_before: bool,
    space_after: bool,
    owner: usize,
}

#[derive(Debug)]
pub(crate) struct Keywords {
    all: Vec<Keyword>,
    /// A bit for each slot that the start of a keyword falls into.
    starts: Box<[u64; SLOTS / 64]>,
    /// For each 64 slots, the places in `all` of those that fall into one.
    groups: Vec<Vec<usize>>,
}

impl Keywords {
    /// Each keyword comes with a number that stands for its owner.
    pub(crate) fn new<'a>(keywords: impl Iterator<Item = (usize, &'a str)>) -> Self {
        let mut table =
            Self { all: Vec::new(), starts: Box::new([0; SLOTS / 64]), groups: vec![Vec::new(); SLOTS / 64] };
        for (owner, written) in keywords.filter(|(_, written)| !written.is_empty()) {
            let word = Some(written.trim_matches(' ')).filter(|word| !word.is_empty()).unwrap_or(written);
            let space_before = !written.starts_with(word);
            let space_after = !written.ends_with(word);
            table.add_start(word.as_bytes(), table.all.len());
            table.all.push(Keyword { word: word.as_bytes().into(), space_before, space_after, owner });
        }
        table
    }

    /// Anything may follow a short word.
    fn add_start(&mut self, word: &[u8], index: usize) {
        if word.len() < START {
            for next in 0..=u8::MAX {
                self.add_start(&[word, &[next]].concat(), index);
            }
        } else {
            let slot = slot(word);
            self.starts[slot / 64] |= 1 << (slot % 64);
            if self.groups[slot / 64].last() != Some(&index) {
                self.groups[slot / 64].push(index);
            }
        }
    }

    /// Tells `found` where each keyword starts, whether or not it has its spaces.
    pub(crate) fn places(&self, text: &str, mut found: impl FnMut(usize)) {
        self.search(text.as_bytes(), |at, _| found(at));
    }

    /// The owners of the keywords in `text`, in order and once each.
    pub(crate) fn owners(&self, text: &str) -> Vec<usize> {
        let text = text.as_bytes();
        let mut owners = Vec::new();
        self.search(text, |at, keyword| {
            if (!keyword.space_before || text[..at].ends_with(b" "))
                && (!keyword.space_after || text[at + keyword.word.len()..].starts_with(b" "))
                && let Err(place) = owners.binary_search(&keyword.owner)
            {
                owners.insert(place, keyword.owner);
            }
        });
        owners
    }

    fn search(&self, text: &[u8], mut found: impl FnMut(usize, &Keyword)) {
        let mut try_at = |at: usize, slot: usize| {
            for keyword in self.groups[slot / 64].iter().map(|&index| &self.all[index]) {
                if text[at..].get(..keyword.word.len()).is_some_and(|word| word.eq_ignore_ascii_case(&keyword.word)) {
                    found(at, keyword);
                }
            }
        };
        for (at, slot) in text.windows(START).map(slot).enumerate() {
            if self.starts[slot / 64] & (1 << (slot % 64)) != 0 {
                try_at(at, slot);
            }
        }
        for at in text.len().saturating_sub(START - 1)..text.len() {
            try_at(at, slot(&[text[at], text.get(at + 1).copied().unwrap_or(0), 0]));
        }
    }
}

/// Hashes the first [`START`] bytes, without the bit that tells a letter's case.
fn slot(bytes: &[u8]) -> usize {
    let folded = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], 0]) | 0x0020_2020;
    (folded.wrapping_mul(0x9e37_79b1) >> 16) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn finds_what_trying_every_keyword_everywhere_would(
            words in proptest::collection::vec("[abB_\\x7f]{1,5}", 0..8),
            text in "[aAbB_\\x7f é]{0,40}",
        ) {
            let holds = |word: &String| text.to_ascii_lowercase().contains(&word.to_ascii_lowercase());
            let expected: Vec<usize> = (0..words.len()).filter(|&owner| holds(&words[owner])).collect();
            let keywords = Keywords::new(words.iter().map(String::as_str).enumerate());
            proptest::prop_assert_eq!(keywords.owners(&text), expected);
        }
    }

    #[test]
    fn finds_keywords_of_any_length_in_any_case_and_place() {
        let keywords = Keywords::new(["a", "Bc", "cde", "cdef", " in ", "é_"].into_iter().enumerate());
        let texts = ["", "A", "a..", "xbC", "bc..", "ABCDEF", "cd", "x in y", "xin y", "x in", "é_"];
        let owners: [&[usize]; 11] = [&[], &[0], &[0], &[1], &[1], &[0, 1, 2, 3], &[], &[4], &[], &[], &[5]];
        assert_eq!(texts.map(|text| keywords.owners(text)), owners);

        let mut places = Vec::new();
        keywords.places(r#"["in","a"]"#, |at| places.push(at));
        assert_eq!(places, [2, 7]);
    }
}
