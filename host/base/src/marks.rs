//! The marks that stand in for secrets.
//!
//! To compare two texts without their secrets, a mark can carry a tag that is equal for equal secrets. Its
//! key lives only in this process's memory, so a tag tells nothing, and it is taken off before anything is shown.

use std::borrow::Cow;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

/// How every mark starts.
pub const MARK: &str = "<REDACTED:";

const DIGITS: usize = 16;

static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);
/// How every tag starts. No repository can know it, so none can forge a tag.
static START: LazyLock<String> = LazyLock::new(|| format!("~{:0DIGITS$x}", KEY.hash_one(())));

/// What tells `secret` from others.
pub fn tag(secret: &str) -> String {
    format!("{}{:0DIGITS$x}", *START, KEY.hash_one(secret))
}

/// Whether a mark in `text` has a tag.
pub fn is_tagged(text: &str) -> bool {
    text.contains(START.as_str())
}

/// `text` with plain marks.
pub fn untagged(text: &str) -> Cow<'_, str> {
    let Some((first, rest)) = text.split_once(START.as_str()) else { return text.into() };
    let after_tags = rest.split(START.as_str()).map(|piece| piece.get(DIGITS..).unwrap_or_default());
    [first].into_iter().chain(after_tags).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_tells_secrets_apart_and_comes_off_whole() {
        let marked = |secret| format!("a {MARK}token{}> b {MARK}key{}>", tag(secret), tag("same"));
        assert_eq!(marked("one"), marked("one"));
        assert_ne!(marked("one"), marked("two"));
        assert_eq!(untagged(&marked("one")), "a <REDACTED:token> b <REDACTED:key>");
        assert!(is_tagged(&marked("one")) && !is_tagged(&untagged(&marked("one"))));
    }
}
