//! Composer's order of versions. A branch, such as `dev-main` or `1.x-dev`, has no place in it.
//!
//! A version is `[v]number{.number}[-stability{.number}][-dev][+build]`, in any letter case. Each separator
//! after the release may be left out.

use super::numbers;

/// A word comes before those that it starts with.
const STABILITIES: [(&str, Stability); 9] = [
    ("alpha", Stability::Alpha),
    ("a", Stability::Alpha),
    ("beta", Stability::Beta),
    ("b", Stability::Beta),
    ("rc", Stability::Candidate),
    ("stable", Stability::Stable),
    ("patch", Stability::Patch),
    ("pl", Stability::Patch),
    ("p", Stability::Patch),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stability {
    Dev,
    Alpha,
    Beta,
    Candidate,
    Stable,
    Patch,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Version {
    release: Vec<u64>,
    stability: Stability,
    /// The 2 and 1 of `beta2.1`.
    serial: Vec<u64>,
    /// `beta2-dev` leads up to `beta2`.
    is_tagged: bool,
}

impl Version {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let text = text.split('+').next()?.to_ascii_lowercase();
        let text = text.strip_prefix('v').unwrap_or(&text);
        let before_dev = text.strip_suffix("dev").map(|rest| rest.strip_suffix(['.', '-']).unwrap_or(rest));
        let is_tagged = before_dev.is_none();
        let text = before_dev.unwrap_or(text);

        let Some(start) = text.find(|one: char| one.is_ascii_alphabetic()) else {
            let stability = if is_tagged { Stability::Stable } else { Stability::Dev };
            return Some(Self { release: numbers(text)?, stability, serial: Vec::new(), is_tagged });
        };
        let (release, suffix) = text.split_at(start);
        let release = numbers(release.strip_suffix(['.', '-', '_']).unwrap_or(release))?;
        let (serial, stability) =
            STABILITIES.iter().find_map(|&(word, stability)| Some((suffix.strip_prefix(word)?, stability)))?;
        let serial = if serial.is_empty() {
            Vec::new()
        } else {
            let parts = serial.strip_prefix(['.', '-']).unwrap_or(serial).split(['.', '-']);
            parts.map(|part| part.parse().ok()).collect::<Option<_>>()?
        };
        Some(Self { release, stability, serial, is_tagged })
    }
}
