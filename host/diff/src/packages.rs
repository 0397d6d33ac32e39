//! Compares each project's packages.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_document::graph::{Chains, Package, Project};

use crate::change::{Change, Found};
use crate::declarations;
use crate::kind::Kind;
use crate::origins::{Bytes, Sources, UNKNOWN_PLACE, compare_bytes, has_known_place};
use crate::pairs::{aligned, paired};
use crate::side::Side;

/// One name's packages, by version.
type Versions<'a> = BTreeMap<&'a str, &'a Package>;

pub(crate) fn compare(base: &Side<'_>, head: &Side<'_>, found: &mut Found) {
    let sources = Sources::of(&base.projects);
    for (_, old, new) in aligned(&base.projects_by_place(), &head.projects_by_place()) {
        let Some(either) = old.or(new) else { continue };
        let none = Project::empty(either.ecosystem.clone(), either.path.clone());
        let [old, new] = [old, new].map(|project| project.copied().unwrap_or(&none));
        // What a broken lockfile held was not removed. It is `coverage.lost`.
        if new.lockfile.is_none() || new.is_locked {
            Comparison { old: Indexed::new(old), new: Indexed::new(new), sources: &sources }.run(found);
            declarations::compare(old, new, found);
        }
    }
}

struct Indexed<'a> {
    project: &'a Project,
    chains: Chains<'a>,
    /// By the key of their name.
    packages: BTreeMap<String, Versions<'a>>,
    /// The names of which some version holds native code.
    native: BTreeSet<&'a str>,
    has_addresses: bool,
}

impl<'a> Indexed<'a> {
    fn new(project: &'a Project) -> Self {
        let mut packages = BTreeMap::<_, Versions<'_>>::new();
        for package in &project.packages {
            packages
                .entry(project.ecosystem.key(&package.name).into_owned())
                .or_default()
                .insert(&package.version, package);
        }
        let native = project.packages.iter().filter(|package| package.native == Some(true));
        let mut origins = project.packages.iter().flat_map(|package| &package.origins);
        Self {
            project,
            chains: Chains::of(project),
            packages,
            native: native.map(|package| package.name.as_str()).collect(),
            has_addresses: origins.any(|origin| origin.resolved.is_some()),
        }
    }

    fn change(&self, kind: Kind, package: &Package, before: Option<&str>, after: Option<&str>) -> Change {
        let (file, line) = self.project.listing(package);
        Change { line, chain: self.chains.to(&package.id()), ..Change::new(kind, file, &package.name, before, after) }
    }

    fn cannot_judge(&self, kind: Kind, package: &Package, reason: &'static str, found: &mut Found) {
        found.cannot_judge(&[kind], &self.project.listing(package).0, reason);
    }
}

struct Comparison<'a> {
    old: Indexed<'a>,
    new: Indexed<'a>,
    sources: &'a Sources,
}

impl Comparison<'_> {
    fn run(&self, found: &mut Found) {
        let none = Versions::new();
        for (_, old, new) in aligned(&self.old.packages, &self.new.packages) {
            let [old, new] = [old, new].map(|versions| versions.unwrap_or(&none));
            let kept =
                new.keys().filter(|version| old.contains_key(*version)).map(|&version| (Some(version), Some(version)));
            let moved = paired(&old.keys().copied().collect(), &new.keys().copied().collect(), major);
            for (before, after) in moved.into_iter().chain(kept) {
                match (before.map(|version| old[version]), after.map(|version| new[version])) {
                    (earlier, Some(package)) => self.judge(earlier, package, found),
                    (Some(package), None) => {
                        found.changes.push(self.old.change(Kind::PACKAGE_REMOVED, package, before, None))
                    }
                    (None, None) => {}
                }
            }
        }
    }

    /// Judges a package of the head against the one whose place it took, which may be itself.
    fn judge(&self, earlier: Option<&Package>, package: &Package, found: &mut Found) {
        let known = found.changes.len();
        self.judge_version(earlier, package, found);
        if let Some((before, after)) = self.sources.moved(earlier, package, self.new.has_addresses) {
            found.changes.push(self.new.change(Kind::SOURCE_CHANGED, package, before.as_deref(), Some(&after)));
        }
        let is_other_code = found.changes.len() > known;
        let appeared = |kind| self.new.change(kind, package, None, Some(&package.version));

        let had_script = earlier.map_or(Some(false), |earlier| earlier.install_script);
        if package.install_script == Some(true) && had_script.map_or(is_other_code, |had| !had) {
            found.changes.push(appeared(Kind::INSTALL_SCRIPT_ADDED));
        }
        let was_judged = earlier.is_none_or(|earlier| earlier.native.is_some());
        if package.native == Some(true)
            && !self.old.native.contains(package.name.as_str())
            && (was_judged || is_other_code)
        {
            found.changes.push(appeared(Kind::NATIVE_ADDED));
        }
        if is_other_code {
            self.note_unknowns(package, found);
        }
    }

    fn judge_version(&self, earlier: Option<&Package>, package: &Package, found: &mut Found) {
        let version = Some(package.version.as_str());
        let change = match earlier {
            None => self.new.change(Kind::PACKAGE_ADDED, package, None, version),
            Some(earlier) if earlier.version != package.version => {
                self.new.change(Kind::PACKAGE_CHANGED, package, Some(&earlier.version), version)
            }
            Some(earlier) => match compare_bytes(&self.new.project.ecosystem, earlier, package) {
                Bytes::Same => return,
                Bytes::Other(before, after) => {
                    self.new.change(Kind::INTEGRITY_CHANGED, package, Some(&before), after.as_deref())
                }
                Bytes::Unknown => {
                    let reason = "a package has a hash that the base has none to compare with";
                    return self.new.cannot_judge(Kind::INTEGRITY_CHANGED, package, reason, found);
                }
            },
        };
        found.changes.push(change);
    }

    /// What the graph doesn't say of code that is new.
    fn note_unknowns(&self, package: &Package, found: &mut Found) {
        if package.install_script.is_none() {
            self.new.cannot_judge(
                Kind::INSTALL_SCRIPT_ADDED,
                package,
                "this lockfile format does not record install scripts",
                found,
            );
        }
        if package.native.is_none() {
            self.new.cannot_judge(Kind::NATIVE_ADDED, package, "native code in its packages is not detected", found);
        }
        if !has_known_place(package) {
            self.new.cannot_judge(Kind::SOURCE_CHANGED, package, UNKNOWN_PLACE, found);
        }
    }
}

fn major(version: &str) -> &str {
    version.split('.').next().unwrap_or(version)
}
