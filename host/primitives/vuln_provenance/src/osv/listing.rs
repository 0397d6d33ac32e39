//! Says under which ecosystem, name and version OSV lists a package.

use std::collections::BTreeSet;

use codegenie_document::{Ecosystem, Ecosystems};

use super::record::{Affected, Package, Record, Verdict, split_release};
use super::system::SystemPackage;
use crate::evidence::Evidence;
use crate::outcome::{Cause, Doubt};
use crate::subject::Subject;

pub(super) fn is_distro(package: &Package, ecosystems: &Ecosystems) -> bool {
    let name = split_release(&package.ecosystem).0;
    ecosystems.distributions().any(|distribution| distribution.osv.eq_ignore_ascii_case(name))
}

pub(super) struct Listing<'a> {
    subject: &'a Subject,
    osv: &'a str,
    pub(super) system: Option<SystemPackage<'a>>,
    pub(super) names: Vec<&'a str>,
}

impl<'a> Listing<'a> {
    /// None, with a reason in `unjudged`, for a package that no record can be matched to.
    pub(super) fn of(evidence: &'a Evidence<'_>, subject: &'a Subject, unjudged: &mut BTreeSet<Doubt>) -> Option<Self> {
        let ecosystem = &*subject.ecosystem;
        if !ecosystem.is_system() {
            let osv = language_name(evidence, ecosystem, unjudged)?;
            return Some(Self { subject, osv, system: None, names: vec![&subject.name] });
        }
        let Some((image, artifact)) = evidence.copies(subject).next() else {
            unjudged.insert(not_matched(format!(
                "`{}` packages outside an image are not matched to advisories",
                ecosystem.name
            )));
            return None;
        };
        let distro = &image.sbom.distro;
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
        let system = SystemPackage { ecosystem, distribution, image, artifact };
        Some(Self { subject, osv: &distribution.osv, names: system.names(), system: Some(system) })
    }

    /// Whether `package` is this one, in any release.
    pub(super) fn is(&self, package: &Package) -> bool {
        let ecosystem = &self.subject.ecosystem;
        split_release(&package.ecosystem).0.eq_ignore_ascii_case(self.osv)
            && self.names.iter().any(|name| ecosystem.key(name) == ecosystem.key(&package.name))
    }

    /// By those `entries` of `record` that name it. None if none is for its release.
    pub(super) fn judge(&self, record: &Record, entries: &[&Affected]) -> Option<Verdict> {
        let Subject { ecosystem, version, .. } = self.subject;
        match &self.system {
            Some(package) => package.judge(record, entries),
            None => entries.iter().map(|entry| entry.judge(ecosystem, version.as_deref())).max(),
        }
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
