//! Each ecosystem's order of versions, and its ranges.

mod apk;
mod builds;
mod composer;
mod nuget;
mod range;

use std::str::FromStr;

use crate::ecosystem::{Ecosystem, Order, Ranges};
use range::Range;

/// Longer ones are not parsed, since the libraries are not made for a megabyte of digits.
const MAX_LENGTH: usize = 256;

/// A version that has a place in an [`Order`]. Only two of the same order are ever compared.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Version<'a>(Parsed<'a>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Parsed<'a> {
    /// Without trailing zeros.
    Numeric(Vec<u64>),
    Semver(nodejs_semver::Version),
    /// With what follows the `+`.
    Pub(nodejs_semver::Version, Vec<nuget::Label>),
    Pep440(pep440_rs::Version),
    Gem(gem_version::GemVersion),
    Maven(mvn_version::ComparableVersion),
    Composer(composer::Version),
    Nuget(nuget::Version),
    Apk(apk::Version<'a>),
    Deb(debversion::Version),
    Rpm(rpm_version::Evr<'a>),
}

impl Order {
    /// None if `text` has no place in this order.
    pub fn parse(self, text: &str) -> Option<Version<'_>> {
        Some(Version(match self {
            _ if text.is_empty() || text.len() > MAX_LENGTH => return None,
            Self::Numeric => Parsed::Numeric(numbers(text)?),
            Self::Semver => Parsed::Semver(text.parse().ok()?),
            Self::Pub => {
                let build = text.split_once('+').map_or(Some(Vec::new()), |(_, build)| nuget::labels(build));
                Parsed::Pub(text.parse().ok()?, build?)
            }
            Self::Pep440 => Parsed::Pep440(text.parse().ok()?),
            Self::Gem => Parsed::Gem(text.parse().ok()?),
            Self::Maven => Parsed::Maven(mvn_version::ComparableVersion::new(text)),
            Self::Composer => Parsed::Composer(composer::Version::parse(text)?),
            Self::Nuget => Parsed::Nuget(nuget::Version::parse(text)?),
            Self::Tag if may_be_commit(text) => return None,
            // Semantic versions with any number of parts, which is what NuGet's are.
            Self::Tag => Parsed::Nuget(nuget::Version::parse(text)?),
            Self::Apk => Parsed::Apk(apk::Version::parse(text)?),
            Self::Deb => Parsed::Deb(text.parse().ok()?),
            Self::Rpm => Parsed::Rpm(rpm_version::Evr::parse(text)),
        }))
    }

    /// Whether both spell one version, as `1.0` and `1.0.0` do in Python.
    pub fn same(self, a: &str, b: &str) -> bool {
        let are_level = || self.parse(a).zip(self.parse(b)).is_some_and(|(a, b)| a.cmp(&b).is_eq());
        a == b || (are_level() && self.ceiling(a) == self.ceiling(b))
    }

    /// For a version that floats, the first that it can't come to mean. [`Self::parse`] gives the least that it can.
    pub fn ceiling(self, text: &str) -> Option<Version<'static>> {
        let start = self.partial(text).filter(|_| self == Self::Tag)?;
        Some(Version(Parsed::Nuget(nuget::Version::parse(&self.first_after(&start)?)?)))
    }

    /// Whether `text` is a range that [`Self::holds`] understands, whatever its versions are.
    pub fn is_range(text: &str) -> bool {
        Range::parse(text).is_some()
    }

    /// Whether `text` is a range that holds nothing, as `1.0.0, 1.0.1` is, in every usual order that can tell.
    pub fn is_empty(text: &str) -> bool {
        let Some(range) = Range::parse(text) else { return false };
        let verdicts =
            [Self::Semver, Self::Pep440, Self::Gem, Self::Maven, Self::Deb].map(|order| range.overlaps(order, &range));
        verdicts.contains(&Some(false)) && !verdicts.contains(&Some(true))
    }

    /// Whether `text` is one version, and no range. Some orders would take any text for a version.
    pub fn is_exact(self, text: &str) -> bool {
        self.parse(text).is_some() && Range::parse(text).is_some_and(|range| range.is_only(self, text))
    }

    /// Whether `version` is in `range`. None if either has no place in this order, or it floats across a bound.
    pub fn holds(self, range: &str, version: &str) -> Option<bool> {
        Range::parse(range)?.holds(self, version)
    }

    /// The numbers of `4` or `4.1`, in an order whose versions have three.
    fn partial(self, text: &str) -> Option<Vec<u64>> {
        let has_three = matches!(self, Self::Semver | Self::Pub | Self::Tag);
        all_numbers(text).filter(|numbers| has_three && numbers.len() < 3 && !may_be_commit(text))
    }

    /// The earliest version that starts with `numbers`, which is before every pre-release of them.
    fn first_of(self, numbers: &[u64]) -> String {
        let mut parts: Vec<String> = numbers.iter().map(u64::to_string).collect();
        if matches!(self, Self::Semver | Self::Pub) && parts.len() < 3 {
            parts.resize(3, "0".to_owned());
        }
        parts.join(".")
            + match self {
                Self::Numeric => "",
                Self::Semver | Self::Pub | Self::Nuget | Self::Tag => "-0",
                Self::Pep440 => ".dev0",
                Self::Gem => ".A",
                Self::Maven => "-alpha",
                Self::Composer => "-dev",
                Self::Apk => "_alpha",
                Self::Deb | Self::Rpm => "~",
            }
    }

    /// The earliest version after all that start with `numbers`.
    fn first_after(self, numbers: &[u64]) -> Option<String> {
        let (last, rest) = numbers.split_last()?;
        Some(self.first_of(&[rest, &[last.checked_add(1)?]].concat()))
    }
}

/// A short hash can be all digits.
fn may_be_commit(text: &str) -> bool {
    text.len() >= 7 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Of `1.2.0` or `v1.2.0`.
fn all_numbers(text: &str) -> Option<Vec<u64>> {
    let parts = text.strip_prefix(['v', 'V']).unwrap_or(text).split('.');
    parts.map(|part| part.parse().ok().filter(|_| !part.starts_with('+'))).collect()
}

/// The same without trailing zeros, so that `1.2` and `1.2.0` are equal.
fn numbers(text: &str) -> Option<Vec<u64>> {
    let mut numbers = all_numbers(text)?;
    while numbers.last() == Some(&0) {
        numbers.pop();
    }
    Some(numbers)
}

impl Ecosystem {
    /// The one version that a specifier allows, if it is exact.
    pub fn pinned<'a>(&self, specifier: &'a str) -> Option<&'a str> {
        let specifier = specifier.trim();
        let version = specifier.trim_start_matches('=').trim_start();
        match self.versions.parse(version)?.0 {
            _ if self.ranges.is_none() && version == specifier => None,
            // npm's parser takes more than a version, so it must give the same text back.
            Parsed::Semver(parsed) | Parsed::Pub(parsed, _) if parsed.to_string() != version => None,
            _ => Some(version),
        }
    }

    /// Whether an install could choose `version`. A specifier that is no known range, such as a tag, could.
    pub fn admits(&self, specifier: Option<&str>, version: &str) -> bool {
        let Some(specifier) = specifier.filter(|specifier| (1..=MAX_LENGTH).contains(&specifier.len())) else {
            return true;
        };
        match (self.ranges, self.versions.parse(version)) {
            (None, _) => self.pinned(specifier).is_none_or(|only| self.versions.same(only, version)),
            (Some(Ranges::Npm), Some(Version(Parsed::Semver(version)))) => {
                nodejs_semver::Range::parse(specifier).map_or(true, |range| range.satisfies(&version))
            }
            (Some(Ranges::Pep440), Some(Version(Parsed::Pep440(version)))) => {
                pep440_rs::VersionSpecifiers::from_str(specifier).map_or(true, |range| range.contains(&version))
            }
            (Some(_), parsed) => parsed.is_some(),
        }
    }

    /// Whether an install could choose a version in `range`. It could, unless the specifier is known to rule that out.
    pub fn admits_any(&self, specifier: Option<&str>, range: &str) -> bool {
        let known = specifier.filter(|specifier| self.ranges.is_some() && specifier.len() <= MAX_LENGTH);
        let both = known.and_then(Range::parse).zip(Range::parse(range));
        both.and_then(|(declared, asked)| declared.overlaps(self.versions, &asked)).unwrap_or(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ecosystems::tests::built_in;

    #[test]
    fn each_ecosystem_has_its_own_order() {
        for (order, ascending) in [
            (Order::Semver, "1.0.0-alpha.2 1.0.0-alpha.10 1.0.0 1.2.0 1.10.0"),
            (Order::Pub, "1.0.0-dev.1 1.0.0 1.0.0+2 1.0.0+10 1.0.0+hotfix 1.0.1"),
            (Order::Pep440, "1.0.dev1 1.0a1 1.0rc1 1.0 1.0.post1 1.10 1!0.1"),
            (Order::Gem, "1.0.0.a 1.0.0.rc1 1.0 1.0.0.1 1.9 1.10"),
            (Order::Maven, "1.0-alpha-1 1.0-rc1 1.0-SNAPSHOT 1.0 1.0-sp1 1.9.RELEASE 1.10"),
            (Order::Semver, "v0.0.0-20200101000000-abcdef123456 0.0.0-20210101000000-0123456789ab v0.1.0"),
            (Order::Semver, "v1.2.3 v1.2.4-0.20200101000000-abcdef123456 1.2.4-rc.1 1.2.4 v2.0.0+incompatible 2.0.1"),
            (Order::Composer, "1.0-dev 1.0a1 1.0-beta 1.0-b2-dev v1.0.0-BETA2 1.0-beta.2.1 1.0-beta10 1.0RC1 1.0"),
            (Order::Composer, "2.4.3 2.4.3-p1 2.4.3-patch2 2.4.3-pl10 2.4.3.1 v2.4.10"),
            (Order::Nuget, "1.0-2 1.0-10 1.0-alpha 1.0-Beta 1.0-beta.2 1.0-beta.10 1.0-beta10 1.0-beta2 1 1.0.0.1"),
            (Order::Tag, "v1 v1.0.1 1.9 v1.10.0-rc.1 v1.10.0 41"),
            (Order::Numeric, "0.9 v1 1.0.0.1 1.9 1.10"),
            (Order::Deb, "1.0~rc1-1 1.0-1 1.0-1+deb12u2 1.0-1+deb12u10 1.0a-1 1:0.1-1"),
            (Order::Rpm, "1.0~rc1-1 1.0-1.el9 0:1.0-1.el9_2 1.0-10.el9 1.0^git1-1 1:0.1-1"),
            (
                Order::Apk,
                "1.0_alpha1-r0 1.0_rc2-r0 1.0_rc10-r0 1.0 1.0-r2 1.0-r10 1.0_git20240101-r0 1.0_p1-r0 1.0a-r0",
            ),
            (Order::Apk, "1.0z-r0 1.0.0-r0 1.01-r0 1.09-r0 1.1-r0 1.9-r0 1.10-r0 10"),
        ] {
            let versions: Vec<_> = ascending.split(' ').map(|text| order.parse(text).expect(text)).collect();
            assert!(versions.is_sorted_by(|a, b| a < b), "{ascending}");
        }
    }

    #[test]
    fn one_version_has_several_spellings() {
        for (order, a, b) in [
            (Order::Semver, "v2.0.0+incompatible", "2.0.0"),
            (Order::Semver, "1.2.3+build.5", "1.2.3"),
            (Order::Composer, "v1.2", "1.2.0.0-stable+build"),
            (Order::Composer, "1.2.0-beta.3", "1.2b3"),
            (Order::Nuget, "1.02-RC.1+build", "1.2.0.0-rc.1"),
            (Order::Tag, "v4", "4"),
        ] {
            assert!(order.same(a, b), "{a} {b}");
        }
        assert!(!Order::Tag.same("v4", "v4.0.0"), "only the first floats");
    }

    #[test]
    fn a_branch_or_a_commit_has_no_place() {
        for (order, texts) in [
            (Order::Composer, "dev-main 1.x-dev 1.0-nightly 1.0-beta. 1.0- v"),
            (Order::Nuget, "1.* [1.0] 1.0- 1.0-a..b 1.2.3.4.5 $(Version)"),
            (Order::Tag, "main release/v1 1234567 8f4b7f84864484a7bf31766abe9204da3cbe65b3"),
        ] {
            for text in texts.split(' ') {
                assert!(order.parse(text).is_none(), "{text}");
            }
        }
    }

    #[test]
    fn a_specifier_rules_out_a_range_only_if_its_grammar_is_known() {
        for (ecosystem, specifier, range, expected) in [
            ("npm", "^4.17.0", "<4.17.21", true),
            ("npm", "^4.17.21", "<4.17.21", false),
            ("npm", "~3.1 || 5", "4.x", false),
            ("npm", "latest", "<1", true),
            ("pypi", ">=2.30,!=2.31.*", "2.31.*", false),
            ("pypi", "~=2.30", ">=2.99", true),
            ("cargo", "1.2.3", ">=1.5", true),
        ] {
            assert_eq!(built_in().named(ecosystem).admits_any(Some(specifier), range), expected, "{specifier} {range}");
        }
    }

    #[test]
    fn only_an_exact_specifier_is_pinned() {
        let npm = ["1.2.3", "=1.2.3", "^1.2.3", "1.2", "1.2.3 || 2.0.0", "latest"]
            .map(|one| built_in().named("npm").pinned(one));
        assert_eq!(npm, [Some("1.2.3"), Some("1.2.3"), None, None, None, None]);
        let pypi = ["==1.2", "===1.2", "==1.*", ">=1", "==1,<2"].map(|one| built_in().named("pypi").pinned(one));
        assert_eq!(pypi, [Some("1.2"), Some("1.2"), None, None, None]);
        // Without a grammar, a bare version may be a range, as it is to Cargo.
        let cargo = ["=1.2.3", "1.2.3"].map(|one| built_in().named("cargo").pinned(one));
        assert_eq!(cargo, [Some("1.2.3"), None]);
    }
}
