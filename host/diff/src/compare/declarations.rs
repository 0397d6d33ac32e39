//! Compares what manifests ask for. An install that may update the lockfile goes by these.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_document::graph::{Dependency, Importer, Project};

use super::specifiers::{alias, kind_of_move, names_a_place, repository};
use crate::change::{Change, Found};
use crate::kind::Kind;
use crate::pairs::{aligned, paired};
use crate::rules::{
    INSTALL_SCRIPT_ADDED, INTEGRITY_CHANGED, NATIVE_ADDED, PACKAGE_ADDED, PACKAGE_CHANGED, PACKAGE_REMOVED,
    SOURCE_CHANGED, SOURCE_FOLDER,
};

/// What only a lockfile could tell.
const LOCKED_KINDS: &[Kind] = &[INSTALL_SCRIPT_ADDED, NATIVE_ADDED, SOURCE_CHANGED, INTEGRITY_CHANGED];

/// The specifiers, by file and name.
type Specifiers<'a> = BTreeMap<(String, &'a str), BTreeSet<&'a str>>;

/// By name and repository, a specifier with which some project of the base takes a package from a place.
pub(super) struct Precedents<'a>(BTreeMap<(&'a str, &'a str), BTreeSet<&'a str>>);

impl<'a> Precedents<'a> {
    pub(super) fn of(projects: &'a [Project]) -> Self {
        let declared = projects
            .iter()
            .flat_map(Project::declared)
            .filter_map(|(_, one)| Some((&one.name, one.specifier.as_ref()?)));
        let forced = projects.iter().flat_map(|project| &project.overrides).map(|one| (&one.selector, &one.specifier));
        let mut known = BTreeMap::<_, BTreeSet<_>>::new();
        for (name, specifier) in declared.chain(forced).filter(|(_, one)| names_a_place(one) || alias(one).is_some()) {
            known.entry((name.as_str(), repository(specifier))).or_default().insert(specifier.as_str());
        }
        Self(known)
    }

    /// What is new to its manifest is judged against the same place in any other.
    fn kind_of_move(&self, name: &str, before: Option<&str>, after: &str) -> Option<Kind> {
        match self.0.get(&(name, repository(after))).filter(|_| before.is_none()) {
            Some(known) if known.contains(after) => None,
            Some(known) => kind_of_move(known.first().copied(), after),
            None => kind_of_move(before, after),
        }
    }
}

/// `judged` are the names whose pins have been compared as packages.
pub(super) fn compare(
    old: &Project,
    new: &Project,
    judged: &BTreeSet<&str>,
    precedents: &Precedents<'_>,
    found: &mut Found,
) {
    let [was, is] = [old, new].map(|project| specifiers(project, project.declared()));
    let [was_unlocked, is_unlocked] = [old, new]
        .map(|project| specifiers(project, project.unlocked().filter(|(_, one)| !judged.contains(one.name.as_str()))));
    compare_unlocked([&was, &is], [&was_unlocked, &is_unlocked], found);

    let once_fetched: BTreeSet<_> = old
        .declared()
        .filter(|(_, one)| one.resolved.is_some())
        .map(|(importer, one)| (&importer.path, &one.name))
        .collect();
    let locked_places: BTreeSet<&str> = new
        .packages
        .iter()
        .flat_map(|package| &package.origins)
        .filter_map(|origin| origin.resolved.as_deref())
        .collect();
    for (importer, one) in new.declared() {
        let key = (new.manifest(importer, one), one.name.as_str());
        let specifier = one.specifier.as_deref().unwrap_or("*");
        let before = was.get(&key);
        let is_edited = before.is_none_or(|before| !before.contains(specifier));
        // A place that the lockfile has too is judged there.
        let before = before.and_then(BTreeSet::first).copied();
        let is_elsewhere = is_edited && leads_elsewhere(one, specifier) && !locked_places.contains(specifier);
        let (kind, place) = match &one.local {
            Some(folder) if once_fetched.contains(&(&importer.path, &one.name)) => {
                (Some(SOURCE_FOLDER), folder.as_str())
            }
            Some(_) if is_elsewhere => {
                (precedents.kind_of_move(&one.name, before, specifier).map(|_| SOURCE_FOLDER), specifier)
            }
            None if is_elsewhere => (precedents.kind_of_move(&one.name, before, specifier), specifier),
            _ => continue,
        };
        let Some(kind) = kind else { continue };
        let change = Change::new(kind, key.0, key.1, before, place);
        found.changes.push(Change { chain: vec![format!("{}@{specifier}", one.name)], ..change });
    }

    compare_overrides(old, new, precedents, found);
}

fn compare_overrides(old: &Project, new: &Project, precedents: &Precedents<'_>, found: &mut Found) {
    let before: BTreeMap<_, _> =
        old.overrides.iter().map(|one| ((&one.within, &one.selector), one.specifier.as_str())).collect();
    for one in &new.overrides {
        let was = before.get(&(&one.within, &one.selector)).copied();
        let is = one.specifier.as_str();
        if was != Some(is)
            && (names_a_place(is) || alias(is).is_some())
            && let Some(kind) = precedents.kind_of_move(&one.selector, was, is)
        {
            found.changes.push(Change::new(kind, new.manifest_in(&new.path), &one.selector, was, is));
        }
    }
}

fn specifiers<'a>(project: &Project, declared: impl Iterator<Item = (&'a Importer, &'a Dependency)>) -> Specifiers<'a> {
    let mut specifiers = Specifiers::new();
    for (importer, one) in declared {
        specifiers
            .entry((project.manifest(importer, one), &one.name))
            .or_default()
            .insert(one.specifier.as_deref().unwrap_or("*"));
    }
    specifiers
}

/// Without a locked version, a dependency is what its manifest asks for.
fn compare_unlocked<'a>(
    [was, is]: [&Specifiers<'a>; 2],
    [was_unlocked, is_unlocked]: [&Specifiers<'a>; 2],
    found: &mut Found,
) {
    let none = BTreeSet::new();
    // One that became locked has been counted as a package.
    for (key, ..) in
        aligned(was_unlocked, is_unlocked).filter(|(key, _, unlocked)| unlocked.is_some() || !is.contains_key(key))
    {
        let (file, name) = key;
        for (before, after) in paired(was.get(key).unwrap_or(&none), is.get(key).unwrap_or(&none), |_| "") {
            let kind = match (before, after) {
                (None, _) => PACKAGE_ADDED,
                (_, None) => PACKAGE_REMOVED,
                _ => PACKAGE_CHANGED,
            };
            let chain = vec![format!("{name}@{}", after.or(before).unwrap_or_default())];
            let clues = vec![(*name).to_owned(), name.rsplit(':').next().unwrap_or(name).to_owned()];
            found.changes.push(Change { chain, clues, ..Change::new(kind, file.clone(), *name, before, after) });
            if after.is_some() {
                found.cannot_judge(LOCKED_KINDS, file, "a dependency changed that no lockfile covers");
            }
        }
    }
}

/// Whether it asks for an address, a repository, a folder, or another package than the locked one.
fn leads_elsewhere(dependency: &Dependency, specifier: &str) -> bool {
    let locked = dependency.resolved.as_deref();
    names_a_place(specifier)
        || alias(specifier).zip(locked).is_some_and(|(name, locked)| !locked.starts_with(&format!("{name}@")))
}
