//! apk's order of versions. The one crate for it wraps apk's own C code, which is under the GPL.
//!
//! A version is `number{.number}[letter]{_suffix[number]}[~hash][-rNUMBER]`.

const BEFORE_RELEASE: [&str; 4] = ["alpha", "beta", "pre", "rc"];
const AFTER_RELEASE: [&str; 5] = ["cvs", "svn", "git", "hg", "p"];

/// In the order that they sort, where two versions first differ.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part<'a> {
    EarlySuffix(usize, u128),
    End,
    Revision(u128),
    Hash(&'a str),
    LateSuffix(usize, u128),
    Letter(&'a str),
    /// After a dot, digits that start with a zero compare as text, so `1.09` is before `1.1`.
    Fraction(&'a str),
    Number(u128),
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Version<'a>(Vec<Part<'a>>);

impl<'a> Version<'a> {
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        let split_off = |text: &'a str, mark: &str| text.split_once(mark).map_or((text, None), |(a, b)| (a, Some(b)));
        let (text, revision) = split_off(text, "-r");
        let (text, hash) = split_off(text, "~");
        let mut pieces = text.split('_');
        let release = pieces.next()?;
        let numbers = release.strip_suffix(|last: char| last.is_ascii_lowercase()).unwrap_or(release);

        let mut parts = Vec::new();
        for digits in numbers.split('.') {
            let number = digits.parse().ok()?;
            parts.push(if digits.starts_with('0') && !parts.is_empty() {
                Part::Fraction(digits)
            } else {
                Part::Number(number)
            });
        }
        parts.extend(release.strip_prefix(numbers).filter(|letter| !letter.is_empty()).map(Part::Letter));
        for suffix in pieces {
            let name = suffix.trim_end_matches(|last: char| last.is_ascii_digit());
            let number = suffix[name.len()..].parse().unwrap_or(0);
            let rank = |names: &[&str]| names.iter().position(|known| *known == name);
            let early = rank(&BEFORE_RELEASE).map(|rank| Part::EarlySuffix(rank, number));
            parts.push(early.or_else(|| rank(&AFTER_RELEASE).map(|rank| Part::LateSuffix(rank, number)))?);
        }
        parts.extend(hash.map(Part::Hash));
        parts.extend(revision.map(str::parse).transpose().ok()?.map(Part::Revision));
        parts.push(Part::End);
        Some(Self(parts))
    }
}
