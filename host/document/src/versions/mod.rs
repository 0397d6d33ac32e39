//! Each ecosystem's order of versions, and its ranges.

mod apk;

use std::str::FromStr;

use crate::ecosystem::{Ecosystem, Order, Ranges};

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
    Pep440(pep440_rs::Version),
    Gem(gem_version::GemVersion),
    Maven(mvn_version::ComparableVersion),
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
            Self::Pep440 => Parsed::Pep440(text.parse().ok()?),
            Self::Gem => Parsed::Gem(text.parse().ok()?),
            Self::Maven => Parsed::Maven(mvn_version::ComparableVersion::new(text)),
            Self::Apk => Parsed::Apk(apk::Version::parse(text)?),
            Self::Deb => Parsed::Deb(text.parse().ok()?),
            Self::Rpm => Parsed::Rpm(rpm_version::Evr::parse(text)),
        }))
    }

    /// Whether both spell one version, as `1.0` and `1.0.0` do in Python.
    pub fn same(self, a: &str, b: &str) -> bool {
        a == b || self.parse(a).zip(self.parse(b)).is_some_and(|(a, b)| a.cmp(&b).is_eq())
    }
}

fn numbers(text: &str) -> Option<Vec<u64>> {
    let parts = text.strip_prefix('v').unwrap_or(text).split('.');
    let mut numbers: Vec<u64> = parts.map(|part| part.parse().ok()).collect::<Option<_>>()?;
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
            Parsed::Semver(parsed) if parsed.to_string() != version => None,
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
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ecosystems::tests::built_in;

    #[test]
    fn each_ecosystem_has_its_own_order() {
        for (order, ascending) in [
            (Order::Semver, "1.0.0-alpha.2 1.0.0-alpha.10 1.0.0 1.2.0 1.10.0"),
            (Order::Pep440, "1.0.dev1 1.0a1 1.0rc1 1.0 1.0.post1 1.10 1!0.1"),
            (Order::Gem, "1.0.0.a 1.0.0.rc1 1.0 1.0.0.1 1.9 1.10"),
            (Order::Maven, "1.0-alpha-1 1.0-rc1 1.0-SNAPSHOT 1.0 1.0-sp1 1.9.RELEASE 1.10"),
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
