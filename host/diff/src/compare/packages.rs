//! Compares each project's packages.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use codegenie_document::graph::{Chains, Origin, Package, Project, Source};

use super::addresses;
use super::declarations::{self, Precedents};
use super::estate::Estate;
use super::hashes::{self, Bytes};
use super::origins::{DEFAULT_REGISTRY, UNKNOWN_PLACE, has_known_place, is_move_to_https, places};
use crate::change::{Change, Content, Found};
use crate::kind::Kind;
use crate::pairs::{aligned, paired};
use crate::rules::{
    INSTALL_SCRIPT_ADDED, INTEGRITY_CHANGED, MORE_FILES, NATIVE_ADDED, OF_PACKAGES, OTHER_COMMIT, PACKAGE_ADDED,
    PACKAGE_CHANGED, PACKAGE_REMOVED, SOURCE_CHANGED, SOURCE_TO_HTTPS,
};
use crate::side::Side;

/// One name's packages, by version.
type Versions<'a> = BTreeMap<&'a str, &'a Package>;

pub(super) fn compare(base: &Side<'_>, head: &Side<'_>, found: &mut Found) {
    let [before, after] = [base, head].map(Side::projects_by_place);
    let precedents = Precedents::of(&base.projects);
    let mut estates = HashMap::new();
    for (&(ecosystem, _), old, new) in aligned(&before, &after) {
        let Some(either) = old.or(new) else { continue };
        let none = Project::empty(either.ecosystem.clone(), either.path.clone());
        let [old, new] = [old, new].map(|project| project.copied().unwrap_or(&none));
        // What a broken lockfile held was not removed. It is `coverage.lost`.
        if new.lockfile.is_some() && !new.is_locked {
            continue;
        }
        let pins = [pins_of(old, new), pins_of(new, old)];
        let mut own = Found::default();
        // Equal lists leave no pins, and a package is no change from itself. Other rules belong outside this.
        if old.packages != new.packages {
            let estate = estates.entry(ecosystem).or_insert_with(|| Estate::of(base, ecosystem, &after));
            Comparison { old: Indexed::new(old, &pins[0]), new: Indexed::new(new, &pins[1]), estate }.run(&mut own);
        }
        let judged = pins.iter().flatten().map(|pin| pin.name.as_str()).collect();
        declarations::compare(old, new, &judged, &precedents, &mut own);

        found.unjudged.append(&mut own.unjudged);
        // What a stored side left unread is not news. Nor is what it knew only as declared.
        let is_known = |file: &str| [base, head].iter().all(|side| side.snapshot.would_read(&ecosystem.name, file));
        let is_comparable = [old, new].iter().flat_map(|project| &project.lockfile).all(|file| is_known(file));
        for change in own.changes {
            if is_comparable && is_known(&change.path) {
                found.changes.push(change);
            } else {
                found.cannot_judge(
                    OF_PACKAGES,
                    &change.path,
                    "the release that stored one side did not read this format",
                );
            }
        }
    }
}

/// The exact versions that `project` only declares, of packages that `other` lists. They can then be compared as such.
fn pins_of(project: &Project, other: &Project) -> Vec<Package> {
    let ecosystem = &project.ecosystem;
    let names = |project: &Project| project.packages.iter().map(|one| ecosystem.key(&one.name).into_owned()).collect();
    let mut unlocked = project.unlocked().filter(|_| !project.is_locked).peekable();
    if unlocked.peek().is_none() {
        return Vec::new();
    }
    let [own, others]: [BTreeSet<String>; 2] = [project, other].map(names);
    let pins = unlocked.filter_map(|(importer, one)| {
        let key = ecosystem.key(&one.name);
        let version =
            ecosystem.pinned(one.specifier.as_deref()?).filter(|_| others.contains(&*key) && !own.contains(&*key))?;
        let mut origin = Origin::default();
        origin.file = Some(project.manifest(importer, one));
        let mut package = Package::new(&one.name, version);
        package.source = Some(Source::Registry);
        package.origins.push(origin);
        Some(package)
    });
    pins.collect()
}

struct Indexed<'a> {
    project: &'a Project,
    /// Made only if something has changed.
    chains: OnceCell<Chains<'a>>,
    /// By the key of their name.
    packages: BTreeMap<String, Versions<'a>>,
    /// The names of which some version holds native code.
    native: BTreeSet<&'a str>,
    has_addresses: bool,
}

impl<'a> Indexed<'a> {
    fn new(project: &'a Project, pins: &'a [Package]) -> Self {
        let mut packages = BTreeMap::<_, Versions<'_>>::new();
        for package in project.packages.iter().chain(pins) {
            packages
                .entry(project.ecosystem.key(&package.name).into_owned())
                .or_default()
                .insert(&package.version, package);
        }
        let native = project.packages.iter().filter(|package| package.native == Some(true));
        let mut origins = project.packages.iter().flat_map(|package| &package.origins);
        Self {
            project,
            chains: OnceCell::new(),
            packages,
            native: native.map(|package| package.name.as_str()).collect(),
            has_addresses: origins.any(|origin| origin.resolved.is_some()),
        }
    }

    fn change(&self, kind: Kind, package: &Package, before: Option<&str>, after: Option<&str>) -> Change {
        let (file, line) = self.project.listing(package);
        let origins = package.origins.iter().flat_map(|origin| origin.resolved.iter().chain(&origin.integrity));
        let texts: BTreeSet<&String> = origins.chain([&package.version]).collect();
        let content = Content::Text(format!("{texts:?}"));
        Change {
            line,
            chain: self.chains.get_or_init(|| Chains::of(self.project)).to(&package.id()),
            content,
            ..Change::new(kind, file, &package.name, before, after)
        }
    }

    fn cannot_judge(&self, kind: Kind, package: &Package, reason: &str, found: &mut Found) {
        found.cannot_judge(&[kind], &self.project.listing(package).0, reason);
    }
}

struct Comparison<'a> {
    old: Indexed<'a>,
    new: Indexed<'a>,
    estate: &'a Estate<'a>,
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
                        found.changes.push(self.old.change(PACKAGE_REMOVED, package, before, None))
                    }
                    (None, None) => {}
                }
            }
        }
    }

    /// Judges a package of the head against the one whose place it took, which may be itself.
    fn judge(&self, earlier: Option<&Package>, package: &Package, found: &mut Found) {
        let known = found.changes.len();
        let version = Some(package.version.as_str());
        match earlier.map(|earlier| earlier.version.as_str()) {
            None => found.changes.push(self.new.change(PACKAGE_ADDED, package, None, version)),
            before if before != version => {
                found.changes.push(self.new.change(PACKAGE_CHANGED, package, before, version))
            }
            _ => {}
        }
        self.judge_bytes(earlier, package, found);
        self.judge_source(earlier, package, found);
        let is_other_code = found.changes.len() > known;
        let appeared = |kind| self.new.change(kind, package, None, version);

        let had_script = match earlier {
            Some(earlier) => earlier.install_script,
            None => Some(self.estate.with_scripts.contains(package.name.as_str())),
        };
        if package.install_script == Some(true) && had_script.map_or(is_other_code, |had| !had) {
            found.changes.push(appeared(INSTALL_SCRIPT_ADDED));
        }
        let was_judged = earlier.is_none_or(|earlier| earlier.native.is_some());
        if package.native == Some(true)
            && !self.old.native.contains(package.name.as_str())
            && (was_judged || is_other_code)
        {
            found.changes.push(appeared(NATIVE_ADDED));
        }
        if is_other_code {
            self.note_unknowns(package, found);
        }
    }

    fn judge_bytes(&self, earlier: Option<&Package>, package: &Package, found: &mut Found) {
        let ecosystem = &self.new.project.ecosystem;
        let mut report = |kind, before: &str, after: Option<&str>| {
            found.changes.push(self.new.change(kind, package, Some(before), after));
        };
        let elsewhere = || self.estate.listings.get(&package.id()).copied();
        let same_version = earlier.filter(|earlier| earlier.version == package.version).map(|earlier| (earlier, true));
        let same_version = same_version.or_else(elsewhere);
        if let Some(earlier) = earlier.or(same_version.map(|(twin, _)| twin))
            && let Some((before, after)) = hashes::other_commit(ecosystem, earlier, package)
        {
            return report(OTHER_COMMIT, &before, Some(&after));
        }
        // Another project's lockfile may record fewer hashes or other files, with nothing amiss.
        let Some((twin, is_its_past)) = same_version else { return };
        if let Some((old, new)) = hashes::other_checksum(twin, package).filter(|(_, new)| is_its_past || new.is_some())
        {
            let change = self.new.change(INTEGRITY_CHANGED, package, Some(&old.value), new.map(|new| &*new.value));
            let path = new.or(package.checksums.first()).unwrap_or(old).file.clone();
            return found.changes.push(Change { path, line: new.and_then(|new| new.line), ..change });
        }
        let is_comparable = is_its_past || (!ecosystem.several_files && hashes::are_standard(ecosystem, package));
        match hashes::compare(ecosystem, twin, package) {
            Bytes::Swapped(before, after) if is_comparable => report(INTEGRITY_CHANGED, &before, Some(&after)),
            Bytes::Dropped(before, after) if is_its_past => report(INTEGRITY_CHANGED, &before, after.as_deref()),
            Bytes::OneMore(before, after) if is_its_past => report(MORE_FILES, &before, Some(&after)),
            Bytes::Unknown if is_its_past => {
                let reason = "a package has a hash that the base has none to compare with";
                self.new.cannot_judge(INTEGRITY_CHANGED, package, reason, found);
            }
            _ => {}
        }
    }

    fn judge_source(&self, earlier: Option<&Package>, package: &Package, found: &mut Found) {
        let Some((before, after)) = self.estate.sources.moved(earlier, package, self.new.has_addresses) else {
            if let Some(earlier) = earlier
                && let Some((kind, before, after)) = addresses::compare(earlier, package)
                && self.old.project.ecosystem.hashes(earlier).is_empty()
            {
                found.changes.push(self.new.change(kind, package, Some(before), Some(after)));
            }
            return;
        };
        let is_in_use = |place: String| self.estate.places.contains(&(package.name.as_str(), place));
        if earlier.is_none() && places(package).into_iter().all(is_in_use) {
            return;
        }
        let is_first_address = before.as_deref() == Some(DEFAULT_REGISTRY) && package.source == Some(Source::Registry);
        // That one lockfile took another's place is `coverage.lost`.
        let is_replaced = self.old.project.is_locked && self.old.project.lockfile != self.new.project.lockfile;
        if is_first_address && !self.old.has_addresses && is_replaced {
            let reason = "the base's format does not say which registry its packages came from";
            return self.new.cannot_judge(SOURCE_CHANGED, package, reason, found);
        }
        let is_mild = before.as_ref().is_some_and(|before| is_move_to_https(before, &after));
        let kind = if is_mild { SOURCE_TO_HTTPS } else { SOURCE_CHANGED };
        found.changes.push(self.new.change(kind, package, before.as_deref(), Some(&after)));
    }

    /// What the graph doesn't say of code that is new.
    fn note_unknowns(&self, package: &Package, found: &mut Found) {
        if package.install_script.is_none() {
            self.new.cannot_judge(
                INSTALL_SCRIPT_ADDED,
                package,
                "this lockfile format does not record install scripts",
                found,
            );
        }
        if package.native.is_none() {
            self.new.cannot_judge(NATIVE_ADDED, package, "native code in its packages is not detected", found);
        }
        if !has_known_place(package) {
            self.new.cannot_judge(SOURCE_CHANGED, package, UNKNOWN_PLACE, found);
        }
    }
}

fn major(version: &str) -> &str {
    version.split('.').next().unwrap_or(version)
}
