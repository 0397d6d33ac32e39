//! NuGet's order of versions: Semantic Versioning 2, with one to four numbers and labels in any letter case.

use super::numbers;

const MAX_NUMBERS: usize = 4;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Label {
    Number(u64),
    /// In lower case.
    Text(String),
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    PreRelease(Vec<Label>),
    Release,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Version {
    release: Vec<u64>,
    stage: Stage,
}

impl Version {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let text = text.split('+').next()?;
        let (release, stage) = match text.split_once('-') {
            Some((release, rest)) => (release, Stage::PreRelease(labels(rest)?)),
            None => (text, Stage::Release),
        };
        let release = numbers(release).filter(|numbers| numbers.len() <= MAX_NUMBERS)?;
        Some(Self { release, stage })
    }
}

/// Those between the dots of `text`.
pub(super) fn labels(text: &str) -> Option<Vec<Label>> {
    text.split('.').map(label).collect()
}

fn label(text: &str) -> Option<Label> {
    let is_valid = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    is_valid.then(|| text.parse().map_or_else(|_| Label::Text(text.to_ascii_lowercase()), Label::Number))
}
