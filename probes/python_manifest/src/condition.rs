//! Tells whether a marker can hold under any Python that a project supports.

use crate::ranges::admits;
use crate::requirement::{MAX_LENGTH, Requirement};

const NEWEST_MINOR: u32 = 20;

/// The versions that stand for all that a project supports.
pub(crate) struct Pythons(Vec<String>);

impl Pythons {
    /// Both ends of each series, and the versions that the `ranges` name, as far as every range admits them.
    pub(crate) fn within(ranges: &[Option<&str>]) -> Self {
        let ranges: Vec<&str> = ranges.iter().flatten().copied().filter(|range| range.len() <= MAX_LENGTH).collect();
        let series = (0..=NEWEST_MINOR).map(|minor| format!("3.{minor}")).chain(["2.7".to_owned()]);
        let ends = series.flat_map(|series| [format!("{series}.0"), format!("{series}.99")]);
        let named = ranges.iter().flat_map(|range| range.split(|c: char| !c.is_ascii_digit() && c != '.'));
        let named = named.filter(|version| version.split('.').filter(|part| !part.is_empty()).count() == 3).take(8);
        let all = ends.chain(named.map(str::to_owned));
        Self(all.filter(|version| ranges.iter().all(|range| admits(Some(range), version))).collect())
    }

    /// Whether some platform may need `requirement`.
    pub(crate) fn may_need(&self, requirement: &Requirement) -> bool {
        let Some(condition) = &requirement.condition else { return true };
        self.0.iter().any(|python| admits(condition.python.as_deref(), python) && may_hold(&condition.marker, python))
    }
}

/// Whether what has been read between a pair of brackets can hold.
pub(crate) struct Level {
    pub(crate) earlier_alternative: bool,
    pub(crate) this_alternative: bool,
}

impl Level {
    pub(crate) const EMPTY: Self = Self { earlier_alternative: false, this_alternative: true };

    pub(crate) fn can_hold(&self) -> bool {
        self.earlier_alternative || self.this_alternative
    }
}

/// A marker has no `not`, so taking all else for true leaves just what Python's version rules out.
fn may_hold(marker: &str, python: &str) -> bool {
    let mut outer = Vec::new();
    let mut level = Level::EMPTY;
    let tokens = tokens(marker);
    for (at, &token) in tokens.iter().enumerate() {
        match token {
            "or" => level = Level { earlier_alternative: level.can_hold(), this_alternative: true },
            "(" => outer.push(std::mem::replace(&mut level, Level::EMPTY)),
            ")" => {
                let inner = std::mem::replace(&mut level, outer.pop().unwrap_or(Level::EMPTY));
                level.this_alternative &= inner.can_hold();
            }
            _ => level.this_alternative &= comparison_holds(&tokens[at..], python).unwrap_or(true),
        }
    }
    level.can_hold()
}

/// None unless `tokens` start with a comparison of Python's version.
fn comparison_holds(tokens: &[&str], python: &str) -> Option<bool> {
    let [left, operator, right, ..] = *tokens else { return None };
    let value = |variable| match variable {
        "python_full_version" => Some(python),
        "python_version" => python.rsplit_once('.').map(|(series, _)| series),
        _ => None,
    };
    let (left, right) = match (value(left), value(right)) {
        (Some(left), None) => (left, unquoted(right)?),
        (None, Some(right)) => (unquoted(left)?, right),
        _ => return None,
    };
    Some(if operator == "in" { right.contains(left) } else { admits(Some(&[operator, right].concat()), left) })
}

fn unquoted(token: &str) -> Option<&str> {
    token.strip_prefix(['"', '\'']).map(|rest| rest.trim_end_matches(['"', '\'']))
}

/// Quoted texts with their quotes, brackets, operators and words.
fn tokens(marker: &str) -> Vec<&str> {
    let is_operator = |c: char| "<>=!~".contains(c);
    let mut tokens = Vec::new();
    let mut rest = marker.trim_start();
    while let Some(first) = rest.chars().next() {
        let end = match first {
            '"' | '\'' => rest[1..].find(first).map(|at| at + 2),
            '(' | ')' => Some(1),
            _ if is_operator(first) => rest.find(|c| !is_operator(c)),
            _ => rest.find(|c: char| c.is_whitespace() || is_operator(c) || "\"'()".contains(c)),
        };
        let (token, later) = rest.split_at(end.unwrap_or(rest.len()));
        tokens.push(token);
        rest = later.trim_start();
    }
    tokens
}

#[cfg(test)]
mod tests {
    use codegenie_probe_common::testing::{mutated, seeded};

    use super::*;

    #[test]
    fn only_the_version_of_python_rules_a_marker_out() {
        let pythons = Pythons::within(&[Some(">=3.10.4"), Some("^3.9")]);
        for (marker, expected) in [
            ("python_version<'3.10'", false),
            ("python_version <= \"3.10\"", true),
            ("python_full_version < '3.10.4'", false),
            ("python_full_version < '3.10.5'", true),
            ("'3.9' >= python_version", false),
            ("python_version in '2.7 3.8'", false),
            ("python_version < '3.9' or os_name == 'nt'", true),
            ("(os_name == 'a or (b' or os_name == 'nt') and python_version < '3.9'", false),
            ("python_version > '3.12' and python_version < '3.11'", false),
        ] {
            assert_eq!(pythons.may_need(&Requirement::parse(&format!("a; {marker}")).unwrap()), expected, "{marker}");
        }
    }

    proptest::proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn a_damaged_marker_loses_no_text(damaged in mutated("(os_name=='a (b' or python_version>=\"3\") and 'é' in x")) {
            let marker = String::from_utf8_lossy(&damaged);
            let squeezed = |text: &str| text.split_whitespace().collect::<String>();
            proptest::prop_assert_eq!(squeezed(&tokens(&marker).concat()), squeezed(&marker));
            may_hold(&marker, "3.12.0");
        }
    }
}
