//! One grammar of ranges for every order: `>=4 <4.17.21`, `^1.2 || 3.x`, `1 - 2`, `[1,2)`.
//!
//! A range is a stretch of the order, so it holds the pre-releases that lie in it.

use super::{Version, all_numbers};
use crate::ecosystem::Order;

/// An operator comes before those that it starts with.
const OPERATORS: [(&str, Operator); 12] = [
    ("<=", Operator::AtMost),
    (">=", Operator::AtLeast),
    ("<", Operator::Below),
    (">", Operator::Above),
    ("!=", Operator::Not),
    ("===", Operator::Is),
    ("==", Operator::Is),
    ("=", Operator::Is),
    ("~>", Operator::LastMayRise),
    ("~=", Operator::LastMayRise),
    ("~", Operator::Tilde),
    ("^", Operator::Caret),
];

#[derive(Clone, Copy)]
enum Operator {
    Is,
    Not,
    Below,
    AtMost,
    Above,
    AtLeast,
    /// Up to the next change of the first number that is not zero.
    Caret,
    /// Up to the next minor version.
    Tilde,
    /// Up to the next change of the number before the last.
    LastMayRise,
}

type Term<'a> = (Operator, &'a str);

/// Alternatives, of which each holds what all its terms do.
pub(super) struct Range<'a>(Vec<Vec<Term<'a>>>);

/// A place between versions.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Cut<V> {
    Start,
    At(V, Side),
    End,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Before,
    After,
}

/// All that lies between two cuts.
type Span<V> = (Cut<V>, Cut<V>);

impl<'a> Range<'a> {
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        let text = text.trim();
        let alternatives: Option<_> = if text.starts_with(['[', '(']) {
            text.split_inclusive([']', ')']).map(|one| interval(one.trim_start_matches([',', ' ']))).collect()
        } else {
            text.split("||").map(terms).collect()
        };
        alternatives.map(Self)
    }

    pub(super) fn holds(&self, order: Order, version: &str) -> Option<bool> {
        let bounds: Vec<&str> = self.0.iter().flatten().map(|(_, bound)| *bound).collect();
        let version = order.as_precise_as(version, &bounds);
        let low = Cut::At(order.parse(version)?, Side::Before);
        let high = match order.ceiling(version) {
            Some(ceiling) => Cut::At(ceiling, Side::Before),
            None => Cut::At(order.parse(version)?, Side::After),
        };
        let spans = self.spans(order)?;
        let mut touches = false;
        for span in &spans {
            let (start, end) = placed(order, span)?;
            if start <= low && high <= end {
                return Some(true);
            }
            touches |= start < high && low < end;
        }
        (!touches).then_some(false)
    }

    pub(super) fn is_only(&self, order: Order, version: &str) -> bool {
        let at = |side| Cut::At(version.to_owned(), side);
        self.spans(order).is_some_and(|spans| spans == [(at(Side::Before), at(Side::After))])
    }

    pub(super) fn overlaps(&self, order: Order, other: &Self) -> Option<bool> {
        Some(!shared(order, &self.spans(order)?, &other.spans(order)?)?.is_empty())
    }

    /// None if a bound has no place in `order`.
    fn spans(&self, order: Order) -> Option<Vec<Span<String>>> {
        let mut all = Vec::new();
        for terms in &self.0 {
            let mut spans = vec![(Cut::Start, Cut::End)];
            for &term in terms {
                spans = shared(order, &spans, &spans_of_term(order, term)?)?;
            }
            all.extend(spans);
        }
        Some(all)
    }
}

/// `>= 1, <2` or `1 - 2`.
fn terms(text: &str) -> Option<Vec<Term<'_>>> {
    if let Some((low, high)) = text.split_once(" - ") {
        return Some(vec![(Operator::AtLeast, bound(low)?), (Operator::AtMost, bound(high)?)]);
    }
    let mut words = text.split([' ', ',']).filter(|word| !word.is_empty());
    let mut terms = Vec::new();
    while let Some(word) = words.next() {
        let signed = OPERATORS.iter().find_map(|&(sign, operator)| Some((operator, word.strip_prefix(sign)?)));
        let (operator, version) = signed.unwrap_or((Operator::Is, word));
        terms.push((operator, bound(if version.is_empty() { words.next()? } else { version })?));
    }
    (!terms.is_empty()).then_some(terms)
}

/// `[1,2)`, `(,2]` or `[1]`.
fn interval(text: &str) -> Option<Vec<Term<'_>>> {
    let inside = text.strip_prefix(['[', '('])?.strip_suffix([']', ')'])?;
    let Some((low, high)) = inside.split_once(',') else { return Some(vec![(Operator::Is, bound(inside)?)]) };
    let from = if text.starts_with('[') { Operator::AtLeast } else { Operator::Above };
    let to = if text.ends_with(']') { Operator::AtMost } else { Operator::Below };
    let given = [(from, low), (to, high)].into_iter().filter(|(_, version)| !version.trim().is_empty());
    given.map(|(operator, version)| Some((operator, bound(version)?))).collect()
}

fn bound(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !text.is_empty() && !text.contains(['<', '>', '=', '|', ',', ' ']))
}

fn spans_of_term(order: Order, (operator, text): Term<'_>) -> Option<Vec<Span<String>>> {
    let (low, high) = extent(order, text)?;
    let up_to_next = |kept: fn(&[u64]) -> usize| {
        let numbers = leading_numbers(text)?;
        let next = order.first_after(&numbers[..kept(&numbers).clamp(1, numbers.len())])?;
        Some(Cut::At(next, Side::Before))
    };
    Some(match operator {
        Operator::Is => vec![(low, high)],
        Operator::Not => vec![(Cut::Start, low), (high, Cut::End)],
        Operator::Below => vec![(Cut::Start, low)],
        Operator::AtMost => vec![(Cut::Start, high)],
        Operator::Above => vec![(high, Cut::End)],
        Operator::AtLeast => vec![(low, Cut::End)],
        Operator::Caret => vec![(low, up_to_next(|numbers| numbers.iter().take_while(|one| **one == 0).count() + 1)?)],
        Operator::Tilde => vec![(low, up_to_next(|_| 2)?)],
        Operator::LastMayRise => vec![(low, up_to_next(|numbers| numbers.len() - 1)?)],
    })
}

/// What a bound stands for: one version, or for `4.x` and a partial version all that start so.
fn extent(order: Order, text: &str) -> Option<Span<String>> {
    let is_wild = |part: &str| ["*", "x", "X"].contains(&part);
    let mut start = text;
    while let Some((before, _)) = start.rsplit_once('.').filter(|(_, last)| is_wild(last)) {
        start = before;
    }
    if is_wild(start) {
        return Some((Cut::Start, Cut::End));
    }
    let numbers = if start == text { order.partial(text) } else { Some(all_numbers(start)?) };
    Some(match numbers {
        Some(numbers) => {
            (Cut::At(order.first_of(&numbers), Side::Before), Cut::At(order.first_after(&numbers)?, Side::Before))
        }
        None => (Cut::At(text.to_owned(), Side::Before), Cut::At(text.to_owned(), Side::After)),
    })
}

/// At least one: the 1 and 2 of `v1.2rc3`.
fn leading_numbers(text: &str) -> Option<Vec<u64>> {
    let text = text.strip_prefix('v').unwrap_or(text);
    all_numbers(text.split(|one: char| !one.is_ascii_digit() && one != '.').next()?.trim_end_matches('.'))
}

fn placed(order: Order, (low, high): &Span<String>) -> Option<Span<Version<'_>>> {
    let [low, high] = [low, high].map(|cut| match cut {
        Cut::Start => Some(Cut::Start),
        Cut::At(text, side) => Some(Cut::At(order.parse(text)?, *side)),
        Cut::End => Some(Cut::End),
    });
    low.zip(high)
}

/// What lies in one of `these` and in one of `those`.
fn shared(order: Order, these: &[Span<String>], those: &[Span<String>]) -> Option<Vec<Span<String>>> {
    let mut spans = Vec::new();
    for this in these {
        let (this_low, this_high) = placed(order, this)?;
        for that in those {
            let (that_low, that_high) = placed(order, that)?;
            if (&this_low).max(&that_low) < (&this_high).min(&that_high) {
                let low = if this_low < that_low { &that.0 } else { &this.0 };
                let high = if this_high < that_high { &this.1 } else { &that.1 };
                spans.push((low.clone(), high.clone()));
            }
        }
    }
    Some(spans)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_holds_what_lies_between_its_bounds() {
        for (order, range, inside, outside) in [
            (Order::Semver, "<4.17.21", "0.1.0 4.17.20 4.17.21-rc.1", "4.17.21 10.0.0"),
            (Order::Semver, ">=4 <4.17.21", "4.0.0 4.17.20", "3.10.1 4.17.21"),
            (Order::Semver, ">= 4, <= 4.17", "4.0.0 4.17.99", "3.10.1 4.18.0"),
            (Order::Semver, "4 || >6", "4.9.0 7.0.0", "5.0.0-rc.1 6.9.0"),
            (Order::Semver, "^0.2.3 || ~1.2.3", "0.2.9 1.2.9", "0.2.2 0.3.0 1.3.0"),
            (Order::Semver, "1.2.3 - 2", "1.2.3 2.9.0", "1.2.2 3.0.0"),
            (Order::Semver, "<v0.7.0", "v0.0.0-20220906165146-f3363e06e74c", "v0.7.0 v2.0.0+incompatible"),
            (Order::Pep440, "~=2.30,!=2.31.*", "2.30 2.32.post1", "2.29 2.31.1 3.0a1"),
            (Order::Gem, "~> 6.1.4", "6.1.4 6.1.7.3", "6.1.3 6.2.0.rc1"),
            (Order::Maven, "[2.0-beta9,2.15.0),[3]", "2.0-rc1 2.14.1 3.0", "2.0-beta8 2.15.0 3.1"),
            (Order::Maven, "5.x", "5.0.0.M1 5.3.RELEASE", "4.9 6.0.0-M1"),
            (Order::Composer, "^5.4", "v5.4.0 v5.9.1-p1", "v5.3.9 v6.0.0-BETA1"),
            (Order::Nuget, "(,13.0.1)", "9.0.1 13.0.1-beta1", "13.0.1.0"),
            (Order::Deb, "3.0.*", "3.0.9-1+deb12u2", "3.1~rc1-1"),
            (Order::Apk, "3.3.*", "3.3.2-r0", "3.4_rc1-r0"),
            (Order::Tag, ">=4 <5.0.0", "v4 v4.1 v4.1.2", "v3 v5 v5.0.0"),
        ] {
            for (versions, expected) in [(inside, true), (outside, false)] {
                for version in versions.split(' ') {
                    assert_eq!(order.holds(range, version), Some(expected), "{version} in {range}");
                }
            }
        }
    }

    #[test]
    fn what_has_no_place_or_floats_across_a_bound_is_neither_in_nor_out() {
        assert_eq!(Order::Tag.holds("<4.1.3", "v4"), None);
        assert_eq!(Order::Tag.holds("<4.1.3", "main"), None);
        assert_eq!(Order::Composer.holds("<2", "1.x-dev"), None);
        assert_eq!(Order::Semver.holds("<soon", "1.0.0"), None);
    }

    #[test]
    fn a_range_is_no_version_even_where_any_text_has_a_place() {
        let exact = ["2.14.1", "<2.15", "2.x", "[2,3)", "1 || 2"].map(|text| Order::Maven.is_exact(text));
        assert_eq!(exact, [true, false, false, false, false]);
    }

    #[test]
    fn an_operator_needs_a_version() {
        for text in ["", "<", ">=1 <", "=>1", ">=1<2", "1 ||", "[1,2", "[1,2,3]"] {
            assert!(!Order::is_range(text), "{text}");
        }
    }
}
