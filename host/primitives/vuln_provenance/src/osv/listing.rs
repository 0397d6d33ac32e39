//! Says under which ecosystem, name and version OSV lists a package.

use std::collections::BTreeSet;

use codegenie_document::{Ecosystem, Ecosystems};

use super::record::Package;
use crate::evidence::Evidence;
use crate::outcome::{Cause, Doubt};
use crate::sbom::Distro;
use crate::subject::Subject;

pub(super) fn is_distro(package: &Package, ecosystems: &Ecosystems) -> bool {
    ecosystems.distributions().any(|distribution| package.ecosystem.split(':').next() == Some(&distribution.osv))
}

pub(super) struct Listing<'a> {
    ecosystem: &'a Ecosystem,
    osv: &'a str,
    distro: Option<&'a Distro>,
    pub(super) names: Vec<&'a str>,
    pub(super) version: Option<&'a str>,
}

impl<'a> Listing<'a> {
    /// None, with a reason in `unjudged`, for a package that no record can be matched to.
    pub(super) fn of(evidence: &'a Evidence<'_>, subject: &'a Subject, unjudged: &mut BTreeSet<Doubt>) -> Option<Self> {
        let ecosystem = &*subject.ecosystem;
        if !ecosystem.is_system() {
            let osv = language_name(evidence, ecosystem, unjudged)?;
            return Some(Self {
                ecosystem,
                osv,
                distro: None,
                names: vec![&subject.name],
                version: subject.version.as_deref(),
            });
        }
        let Some((image, copy)) = evidence.copies(subject).next() else {
            unjudged.insert(not_matched(format!(
                "`{}` packages outside an image are not matched to advisories",
                ecosystem.name
            )));
            return None;
        };
        let distro = &image.sbom.distro;
        let (source, version) = copy.source();
        let Some(distribution) = evidence.snapshot.ecosystems.distributions().find(|known| known.id == distro.id)
        else {
            let which = if distro.id.is_empty() {
                "an image with no `os-release`".to_owned()
            } else {
                format!("`{}`", distro.id)
            };
            unjudged.insert(not_matched(format!("the system packages of {which} are not matched to advisories")));
            return None;
        };
        let names = if distribution.by_source { vec![source] } else { vec![source, &subject.name] };
        Some(Self { ecosystem, osv: &distribution.osv, distro: Some(distro), names, version: Some(version) })
    }

    pub(super) fn is(&self, package: &Package) -> bool {
        let (ecosystem, release) = package.ecosystem.split_once(':').unwrap_or((&package.ecosystem, ""));
        ecosystem.trim().eq_ignore_ascii_case(self.osv)
            && self.names.iter().any(|name| self.ecosystem.key(name) == self.ecosystem.key(&package.name))
            && self.distro.is_none_or(|distro| is_release(distro, ecosystem, release))
    }
}

fn not_matched(details: String) -> Doubt {
    Doubt::new(Cause::PackageNotMatched, details)
}

fn language_name<'a>(
    evidence: &Evidence<'_>,
    ecosystem: &'a Ecosystem,
    unjudged: &mut BTreeSet<Doubt>,
) -> Option<&'a str> {
    let name = &ecosystem.name;
    if let Some(osv) = &ecosystem.osv {
        return Some(osv);
    }
    if ecosystem.tooling {
        return Some(name);
    }
    if !evidence.reads(ecosystem) {
        unjudged.insert(not_matched(format!("the SBOM's packages of the type `{name}` are not matched to advisories")));
        return None;
    }
    unjudged.insert(not_matched(format!(
        "`catalogs.ecosystems` has no OSV name for `{name}`, so only advisories under that very name are matched"
    )));
    Some(name)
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
