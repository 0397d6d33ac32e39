//! The patterns of the `test_conventions` catalog, in which `*` stands for any text.

use serde::Deserialize;

/// Alternatives, each split at its stars.
#[derive(Default, Deserialize)]
#[serde(from = "Vec<String>")]
pub(crate) struct Patterns(Vec<Pattern>);

struct Pattern {
    head: String,
    /// What follows each star.
    tails: Vec<String>,
    /// How many folders it spans.
    depth: usize,
}

impl From<Vec<String>> for Patterns {
    fn from(written: Vec<String>) -> Self {
        Self(written.iter().map(|pattern| Pattern::new(pattern)).collect())
    }
}

impl Patterns {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn fit(&self, text: &str) -> bool {
        self.0.iter().any(|pattern| pattern.fits(text))
    }

    /// Whether one fits some run of whole names in the path of a folder.
    pub(crate) fn fit_part_of(&self, folder: &str) -> bool {
        let slashes = || folder.match_indices('/').map(|(at, _)| at);
        let starts: Vec<usize> = [0].into_iter().chain(slashes().map(|at| at + 1)).collect();
        let ends: Vec<usize> = slashes().chain([folder.len()]).collect();
        self.0.iter().any(|pattern| {
            let mut runs = starts.iter().zip(ends.iter().skip(pattern.depth - 1));
            runs.any(|(&start, &end)| pattern.fits(&folder[start..end]))
        })
    }

    /// Whether one fits the start of `line`, after its indentation.
    pub(crate) fn start(&self, line: &str) -> bool {
        let line = line.trim_ascii_start();
        self.0.iter().any(|pattern| pattern.starts(line))
    }

    pub(crate) fn start_a_line_of(&self, text: &str) -> bool {
        // Every Rust file passes through here, so most lines must be ruled out by their first byte.
        let mut may_start = [false; 256];
        for pattern in &self.0 {
            match pattern.head.bytes().next() {
                Some(byte) => may_start[usize::from(byte)] = true,
                None => may_start.fill(true),
            }
        }
        let is_candidate = |line: &&str| line.bytes().next().is_some_and(|byte| may_start[usize::from(byte)]);
        !self.is_empty() && text.lines().map(str::trim_ascii_start).filter(is_candidate).any(|line| self.start(line))
    }
}

impl Pattern {
    fn new(written: &str) -> Self {
        let mut parts = written.split('*').map(str::to_owned);
        Self { head: parts.next().unwrap_or_default(), tails: parts.collect(), depth: written.split('/').count() }
    }

    fn fits(&self, text: &str) -> bool {
        let Some(rest) = text.strip_prefix(&self.head) else { return false };
        match self.tails.split_last() {
            Some((last, middle)) => rest.strip_suffix(last).is_some_and(|rest| holds_in_order(rest, middle)),
            None => rest.is_empty(),
        }
    }

    /// A line counts as ending in a space, so that `@Test ` can tell `@Test` from `@Testcontainers`.
    fn starts(&self, line: &str) -> bool {
        match line.strip_prefix(&self.head) {
            Some(rest) if self.tails.last().is_some_and(|last| last.ends_with(' ')) => {
                holds_in_order(&format!("{rest} "), &self.tails)
            }
            Some(rest) => holds_in_order(rest, &self.tails),
            None => self.tails.is_empty() && self.head.strip_suffix(' ') == Some(line),
        }
    }
}

fn holds_in_order(text: &str, parts: &[String]) -> bool {
    parts.iter().try_fold(text, |rest, part| Some(rest.split_once(part.as_str())?.1)).is_some()
}
