//! What a version says besides which release it is: a local label, a packager's revision, an epoch.

use crate::ecosystem::Order;

impl Order {
    /// Whether `version` is `release` with a label that sorts it later, as `2.6.0+cpu` is `2.6.0`.
    /// None if the label may as well mark a fix.
    pub fn is_build_of(self, version: &str, release: &str) -> Option<bool> {
        let is_before = |mark: &str| version.rsplit_once(mark).is_some_and(|(start, _)| self.same(start, release));
        match self {
            Self::Pep440 => Some(is_before("+")),
            Self::Maven if is_before("+") => Some(true),
            Self::Maven if has_qualifier(version, release) && self.parse(version) > self.parse(release) => None,
            Self::Apk => Some(is_before("-r")),
            Self::Deb => Some(is_before("+b") || (!release.contains('-') && is_before("-"))),
            Self::Rpm if release.contains('-') => Some(ends_in_dist_tag(version) && is_before(".")),
            Self::Rpm => Some(is_before("-")),
            // These give build metadata no weight, or take it for a release of its own.
            _ => Some(false),
        }
    }

    /// The epoch that `text` writes, and the rest of it.
    pub fn split_epoch(self, text: &str) -> (Option<&str>, &str) {
        let parts = text.split_once(':').filter(|_| matches!(self, Self::Deb | Self::Rpm));
        parts.map_or((None, text), |(epoch, rest)| (Some(epoch), rest))
    }

    /// `version`, without the epoch or the label that none of `bounds` speaks of.
    pub(super) fn as_precise_as<'a>(self, version: &'a str, bounds: &[&'a str]) -> &'a str {
        let has_epochs = bounds.iter().any(|bound| self.split_epoch(bound).0.is_some());
        let version = if has_epochs { version } else { self.split_epoch(version).1 };
        let is_build = |build: &str, release: &str| self.is_build_of(build, release) == Some(true);
        let release = bounds.iter().copied().find(|bound| is_build(version, bound));
        release.filter(|release| !bounds.iter().any(|bound| is_build(bound, release))).unwrap_or(version)
    }
}

/// As `31.1-jre` and `2.5.6.SEC01` have.
fn has_qualifier(version: &str, release: &str) -> bool {
    let qualifier = version.strip_prefix(release).and_then(|rest| rest.strip_prefix(['-', '.']));
    qualifier.is_some_and(|qualifier| qualifier.starts_with(|first: char| first.is_ascii_alphabetic()))
}

/// Whether its release is numbers and then one tag, as `1.azl3` is.
fn ends_in_dist_tag(version: &str) -> bool {
    let is_letter = |one: char| one.is_ascii_alphabetic();
    let parts = version.rsplit_once('-').and_then(|(_, release)| release.rsplit_once('.'));
    parts.is_some_and(|(numbers, tag)| !numbers.contains(is_letter) && tag.starts_with(is_letter))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_makes_a_build_and_a_later_revision_does_not() {
        for (order, release, builds, others) in [
            (Order::Pep440, "2.6.0", "2.6.0+cpu 2.6+cu124.1", "2.6.0 2.6.0.post1 2.6.1+cpu 2.6.0rc1+cpu"),
            (Order::Pep440, "2.6.0+cpu", "", "2.6.0+cu124 2.6.0"),
            (Order::Maven, "1.2", "1.2+b5", "1.2-rc1 1.2.Final 1.2.1 1.20-jre"),
            (Order::Apk, "3.3.2", "3.3.2-r4", "3.3.2_p1-r0"),
            (Order::Apk, "3.3.2-r0", "", "3.3.2-r1"),
            (Order::Deb, "3.0.9", "3.0.9-1+deb12u2", "3.0.10-1"),
            (Order::Deb, "3.0.9-1", "3.0.9-1+b1", "3.0.9-1+deb12u2 3.0.9-2"),
            (Order::Rpm, "1.3.1", "1.3.1-4.el9", "1.3.2-1.el9"),
            (Order::Rpm, "1.3.1-1", "1.3.1-1.azl3 0:1.3.1-1.cm2", "1.3.1-2.azl3 1.3.1-1.1 1.3.1-1.el9_4.2"),
            (Order::Rpm, "1.3.1-1.el9", "", "1.3.1-1.el9.alma"),
        ] {
            for (versions, expected) in [(builds, true), (others, false)] {
                for version in versions.split_whitespace() {
                    assert_eq!(order.is_build_of(version, release), Some(expected), "{version} of {release}");
                }
            }
        }
        assert_eq!(Order::Maven.is_build_of("31.1-jre", "31.1"), None);
    }

    #[test]
    fn a_range_ignores_the_label_and_the_epoch_that_it_does_not_write() {
        for (order, version, holding, others) in [
            (Order::Pep440, "2.6.0+cpu", "2.6.0;<=2.6;2.6.0+cpu;>=2.6.0", ">2.6.0;!=2.6.0;2.6.0+cu124;<2.6.0"),
            (Order::Rpm, "1:3.0.7-27.el9", "3.0.7;<3.0.8;3.0.7-27.el9;>1:3.0.7-9", ">=4;<1:3.0.7;>0:9 <1:1"),
            (Order::Deb, "1:1.2.13-5", "1.2.13;<1.3", ">=1.2.13 <1.2.13-2"),
        ] {
            for (ranges, expected) in [(holding, true), (others, false)] {
                for range in ranges.split(';') {
                    assert_eq!(order.holds(range, version), Some(expected), "{version} in {range}");
                }
            }
        }
    }
}
