//! Compares each project's packages.

use std::collections::{BTreeMap, BTreeSet};

use super::origins::{Bytes, Sources, compare_bytes};
use super::{Change, Found, Kind, Side, aligned, declarations, paired};
use crate::graph::{Chains, Ecosystem, Package, Project};
use crate::{items, text};

pub(super) fn compare(base: &Side<'_>, head: &Side<'_>, found: &mut Found) {
    let (none, sources) = (Project::default(), Sources::of(&base.projects));
    for (_, old, new) in aligned(&base.projects_by_place(), &head.projects_by_place()) {
        let (old, new) = (old.copied().unwrap_or(&none), new.copied().unwrap_or(&none));
        // What a broken lockfile held was not removed. It is `coverage.lost`.
        if new.lockfile.is_none() || new.is_locked() {
            Comparison { old: Indexed::new(old), new: Indexed::new(new), sources: &sources, found }.run();
            declarations::compare(old, new, found);
        }
    }
}

struct Indexed<'a> {
    project: &'a Project,
    lockfile: Option<String>,
    chains: Chains<'a>,
    /// By name, then by version.
    packages: BTreeMap<&'a str, BTreeMap<&'a str, &'a Package>>,
    /// None where the lockfile doesn't record them.
    install_scripts: Option<BTreeSet<&'a str>>,
    native: BTreeSet<&'a str>,
    has_addresses: bool,
}

impl<'a> Indexed<'a> {
    fn new(project: &'a Project) -> Self {
        let mut packages = BTreeMap::<_, BTreeMap<_, _>>::new();
        for package in &project.packages {
            packages.entry(package.name.as_str()).or_default().insert(package.version.as_str(), package);
        }
        let native = ["packages", "suspected"].iter().flat_map(|list| items(&project.summary["native_modules"][list]));
        Self {
            project,
            lockfile: project.lockfile_path(),
            chains: project.chains(),
            packages,
            install_scripts: project.summary["install_scripts"].as_array().map(|ids| ids.iter().map(text).collect()),
            native: native.map(|module| text(&module["name"])).collect(),
            has_addresses: project
                .packages
                .iter()
                .flat_map(|package| &package.origins)
                .any(|origin| origin.resolved.is_some()),
        }
    }

    fn change(&self, kind: Kind, package: &Package, before: Option<&str>, after: Option<&str>) -> Change {
        let change = Change::new(kind, self.lockfile.clone(), &package.name, before, after);
        Change { line: package.line(), chain: self.chains.to(&package.id()), ..change }
    }

    fn has_install_script(&self, package: &Package) -> Option<bool> {
        Some(self.install_scripts.as_ref()?.contains(package.id().as_str()))
    }
}

struct Comparison<'a> {
    old: Indexed<'a>,
    new: Indexed<'a>,
    sources: &'a Sources,
    found: &'a mut Found,
}

impl Comparison<'_> {
    fn run(mut self) {
        let (old, new, none) =
            (std::mem::take(&mut self.old.packages), std::mem::take(&mut self.new.packages), BTreeMap::new());
        for (_, old, new) in aligned(&old, &new) {
            let (old, new) = (old.unwrap_or(&none), new.unwrap_or(&none));
            let major: fn(&str) -> &str = |version| version.split('.').next().unwrap_or(version);
            let kept =
                new.keys().filter(|version| old.contains_key(*version)).map(|&version| (Some(version), Some(version)));
            for (before, after) in
                paired(&old.keys().copied().collect(), &new.keys().copied().collect(), major).into_iter().chain(kept)
            {
                match (before.map(|version| old[version]), after.map(|version| new[version])) {
                    (earlier, Some(package)) => self.present(earlier, package),
                    (Some(package), None) => {
                        self.found.changes.push(self.old.change(Kind::PackageRemoved, package, before, None))
                    }
                    (None, None) => {}
                }
            }
        }
    }

    /// Judges a package of the head against the one whose place it took, which may be itself.
    fn present(&mut self, earlier: Option<&Package>, package: &Package) {
        let Self { old, new, sources, found } = self;
        let (version, lockfile) = (Some(package.version.as_str()), new.lockfile.as_deref().unwrap_or_default());
        let mut changes = Vec::new();
        match earlier {
            None => changes.push(new.change(Kind::PackageAdded, package, None, version)),
            Some(earlier) if earlier.version != package.version => {
                changes.push(new.change(Kind::PackageChanged, package, Some(&earlier.version), version))
            }
            Some(earlier) => match compare_bytes(earlier, package) {
                Bytes::Same => {}
                Bytes::Other(before, after) => {
                    changes.push(new.change(Kind::PackageIntegrityChanged, package, Some(&before), after.as_deref()))
                }
                Bytes::Unknown => found.cannot_judge(
                    &[Kind::PackageIntegrityChanged],
                    lockfile,
                    "a package has a hash that the base has none to compare with",
                ),
            },
        }
        if let Some((before, after)) = sources.moved(earlier, package, new.has_addresses) {
            changes.push(new.change(Kind::PackageSourceChanged, package, before.as_deref(), Some(&after)));
        }

        let is_other_code = !changes.is_empty();
        let had_script = earlier.map_or(Some(false), |earlier| old.has_install_script(earlier));
        match (had_script, new.has_install_script(package)) {
            (Some(false), Some(true)) => {
                changes.push(new.change(Kind::PackageInstallScriptAdded, package, None, version))
            }
            (None, Some(true)) if is_other_code => {
                changes.push(new.change(Kind::PackageInstallScriptAdded, package, None, version))
            }
            (_, None) if is_other_code => found.cannot_judge(
                &[Kind::PackageInstallScriptAdded],
                lockfile,
                "this lockfile format does not record install scripts",
            ),
            _ => {}
        }
        if new.native.contains(package.name.as_str()) && !old.native.contains(package.name.as_str()) {
            changes.push(new.change(Kind::PackageNativeAdded, package, None, version));
        } else if is_other_code && new.project.ecosystem == Ecosystem::Pypi {
            found.cannot_judge(&[Kind::PackageNativeAdded], lockfile, "native code in Python packages is not detected");
        }
        found.changes.append(&mut changes);
    }
}
