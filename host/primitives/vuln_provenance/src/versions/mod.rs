//! Each ecosystem's order of versions, and its ranges.

mod apk;

use std::str::FromStr;

use crate::subject::Family;

/// Longer ones are not parsed, since the libraries are not made for a megabyte of digits.
const MAX_LENGTH: usize = 256;

/// Only two of the same family are ever compared.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Version<'a> {
    Semver(nodejs_semver::Version),
    Pep440(pep440_rs::Version),
    Apk(apk::Version<'a>),
    Deb(debversion::Version),
    Rpm(rpm_version::Evr<'a>),
}

impl<'a> Version<'a> {
    pub(crate) fn parse(family: &Family, text: &'a str) -> Option<Self> {
        match family {
            _ if text.len() > MAX_LENGTH => None,
            Family::Npm => text.parse().ok().map(Self::Semver),
            Family::Pypi => text.parse().ok().map(Self::Pep440),
            Family::Apk => apk::Version::parse(text).map(Self::Apk),
            Family::Deb => text.parse().ok().map(Self::Deb),
            Family::Rpm => Some(Self::Rpm(rpm_version::Evr::parse(text))),
            Family::Other(_) => None,
        }
    }
}

/// Whether both spell one version, as `1.0` and `1.0.0` do in Python.
pub(crate) fn same(family: &Family, a: &str, b: &str) -> bool {
    a == b || Version::parse(family, a).zip(Version::parse(family, b)).is_some_and(|(a, b)| a.cmp(&b).is_eq())
}

/// The one version that a specifier allows, if it is exact.
pub(crate) fn pinned<'a>(family: &Family, specifier: &'a str) -> Option<&'a str> {
    let version = specifier.trim().trim_start_matches('=');
    // npm's parser takes more than a version, so it must give the same text back.
    match Version::parse(family, version)? {
        Version::Semver(parsed) if parsed.to_string() != version => None,
        _ => Some(version),
    }
}

/// Whether an install could choose `version`. A specifier that is no range, such as a tag, could.
pub(crate) fn admits(family: &Family, specifier: Option<&str>, version: &str) -> bool {
    let specifier = specifier.filter(|specifier| specifier.len() <= MAX_LENGTH).unwrap_or_default();
    match Version::parse(family, version) {
        _ if specifier.is_empty() => true,
        Some(Version::Semver(version)) => {
            nodejs_semver::Range::parse(specifier).map_or(true, |range| range.satisfies(&version))
        }
        Some(Version::Pep440(version)) => {
            pep440_rs::VersionSpecifiers::from_str(specifier).map_or(true, |range| range.contains(&version))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_family_has_its_own_order() {
        for (family, ascending) in [
            (Family::Npm, "1.0.0-alpha.2 1.0.0-alpha.10 1.0.0 1.2.0 1.10.0"),
            (Family::Pypi, "1.0.dev1 1.0a1 1.0rc1 1.0 1.0.post1 1.10 1!0.1"),
            (Family::Deb, "1.0~rc1-1 1.0-1 1.0-1+deb12u2 1.0-1+deb12u10 1.0a-1 1:0.1-1"),
            (Family::Rpm, "1.0~rc1-1 1.0-1.el9 0:1.0-1.el9_2 1.0-10.el9 1.0^git1-1 1:0.1-1"),
            (
                Family::Apk,
                "1.0_alpha1-r0 1.0_rc2-r0 1.0_rc10-r0 1.0 1.0-r2 1.0-r10 1.0_git20240101-r0 1.0_p1-r0 1.0a-r0",
            ),
            (Family::Apk, "1.0z-r0 1.0.0-r0 1.01-r0 1.09-r0 1.1-r0 1.9-r0 1.10-r0 10"),
        ] {
            let versions: Vec<_> =
                ascending.split(' ').map(|text| Version::parse(&family, text).expect(text)).collect();
            versions.windows(2).for_each(|pair| assert!(pair[0] < pair[1], "{pair:?}"));
        }
    }

    #[test]
    fn only_an_exact_specifier_is_pinned() {
        let npm = ["1.2.3", "=1.2.3", "^1.2.3", "1.2", "1.2.3 || 2.0.0", "latest"].map(|one| pinned(&Family::Npm, one));
        assert_eq!(npm, [Some("1.2.3"), Some("1.2.3"), None, None, None, None]);
        let pypi = ["==1.2", "===1.2", "==1.*", ">=1", "==1,<2"].map(|one| pinned(&Family::Pypi, one));
        assert_eq!(pypi, [Some("1.2"), Some("1.2"), None, None, None]);
    }
}
