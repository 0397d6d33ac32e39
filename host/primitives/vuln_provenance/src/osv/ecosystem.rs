//! Says under which ecosystem, name and version OSV lists a package.

use std::collections::BTreeSet;

use super::record::Package;
use crate::evidence::Evidence;
use crate::sbom::Distro;
use crate::subject::{Family, Subject};

/// The `ID` in `os-release`, OSV's name, and whether its records name only source packages.
const DISTROS: [(&str, &str, bool); 15] = [
    ("almalinux", "AlmaLinux", false),
    ("alpine", "Alpine", true),
    ("azurelinux", "Azure Linux", false),
    ("chainguard", "Chainguard", false),
    ("debian", "Debian", true),
    ("mageia", "Mageia", false),
    ("mariner", "Azure Linux", false),
    ("opensuse-leap", "openSUSE", false),
    ("opensuse-tumbleweed", "openSUSE", false),
    ("photon", "Photon OS", false),
    ("rhel", "Red Hat", false),
    ("rocky", "Rocky Linux", false),
    ("sles", "SUSE", false),
    ("ubuntu", "Ubuntu", true),
    ("wolfi", "Wolfi", false),
];

pub(super) fn is_distro(package: &Package) -> bool {
    DISTROS.iter().any(|(_, name, _)| package.ecosystem.split(':').next() == Some(name))
}

pub(super) struct Listing<'a> {
    family: &'a Family,
    ecosystem: &'static str,
    distro: Option<&'a Distro>,
    pub(super) names: Vec<&'a str>,
    pub(super) version: Option<&'a str>,
}

impl<'a> Listing<'a> {
    /// None, with a reason in `unjudged`, for a package that no record can be matched to.
    pub(super) fn of(
        evidence: &'a Evidence<'_>,
        subject: &'a Subject,
        unjudged: &mut BTreeSet<String>,
    ) -> Option<Self> {
        let family = &subject.family;
        let language = |ecosystem| Self {
            family,
            ecosystem,
            distro: None,
            names: vec![&subject.name],
            version: subject.version.as_deref(),
        };
        match family {
            Family::Npm => return Some(language("npm")),
            Family::Pypi => return Some(language("PyPI")),
            Family::Other(kind) => {
                unjudged.insert(format!("the SBOM's packages of the type `{kind}` are not matched to advisories"));
                return None;
            }
            Family::Apk | Family::Deb | Family::Rpm => {}
        }
        let (image, copy) = evidence.copies(subject).next()?;
        let (distro, (source, version)) = (&image.sbom.distro, copy.source());
        let Some(&(_, ecosystem, by_source)) = DISTROS.iter().find(|(id, ..)| *id == distro.id) else {
            let which = if distro.id.is_empty() {
                "an image with no `os-release`".to_owned()
            } else {
                format!("`{}`", distro.id)
            };
            unjudged.insert(format!("the system packages of {which} are not matched to advisories"));
            return None;
        };
        let names = if by_source { vec![source] } else { vec![source, &subject.name] };
        Some(Self { family, ecosystem, distro: Some(distro), names, version: Some(version) })
    }

    pub(super) fn is(&self, package: &Package) -> bool {
        let (ecosystem, release) = package.ecosystem.split_once(':').unwrap_or((&package.ecosystem, ""));
        ecosystem.trim().eq_ignore_ascii_case(self.ecosystem)
            && self.names.contains(&self.family.normalised(&package.name).as_str())
            && self.distro.is_none_or(|distro| is_release(distro, ecosystem, release))
    }
}

/// A release is written `v3.20`, `12`, `Pro:18.04:LTS`, `enterprise_linux:9::baseos` or `Leap 15.6`.
fn is_release(distro: &Distro, ecosystem: &str, release: &str) -> bool {
    let number = release.split(':').find(|part| !["Pro", "enterprise_linux"].contains(part)).unwrap_or_default();
    // Debian's unstable branch has no number.
    let own = if distro.version.is_empty() { "sid" } else { &distro.version };
    release.is_empty()
        || own.strip_prefix(number.trim_start_matches('v')).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        || distro.pretty_name == format!("{ecosystem} {release}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_is_for_one_release() {
        for (version, release, expected) in [
            ("3.20.3", "v3.20", true),
            ("3.20.3", "v3.2", false),
            ("12", "", true),
            ("12", "11", false),
            ("", "sid", true),
            ("22.04", "Pro:22.04:LTS", true),
            ("22.04", "Pro:FIPS-updates:22.04:LTS", false),
            ("9.4", "enterprise_linux:9::baseos", true),
            ("9.4", "rhel_eus:9.4::baseos", false),
            ("15.6", "Leap 15.6", true),
        ] {
            let distro =
                Distro { version: version.into(), pretty_name: "openSUSE Leap 15.6".into(), ..Distro::default() };
            assert_eq!(is_release(&distro, "openSUSE", release), expected, "{version} {release}");
        }
    }
}
