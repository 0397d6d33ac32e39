//! Compares what manifests ask for. An install that may update the lockfile goes by these.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_document::graph::{Dependency, Importer, Project};

use crate::change::{Change, Found};
use crate::kind::Kind;
use crate::pairs::{aligned, paired};

/// What only a lockfile could tell.
const LOCKED_KINDS: &[Kind] =
    &[Kind::INSTALL_SCRIPT_ADDED, Kind::NATIVE_ADDED, Kind::SOURCE_CHANGED, Kind::INTEGRITY_CHANGED];

/// The specifiers, by file and name.
type Specifiers<'a> = BTreeMap<(String, &'a str), BTreeSet<&'a str>>;

pub(crate) fn compare(old: &Project, new: &Project, found: &mut Found) {
    let [was, is] = [old, new].map(|project| specifiers(project, project.declared()));
    compare_unlocked([&was, &is], [&specifiers(old, old.unlocked()), &specifiers(new, new.unlocked())], found);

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
        let place = match &one.local {
            Some(folder) if once_fetched.contains(&(&importer.path, &one.name)) => folder,
            _ if is_edited && leads_elsewhere(one, specifier) && !locked_places.contains(specifier) => specifier,
            _ => continue,
        };
        let change = Change::new(Kind::SOURCE_CHANGED, key.0, key.1, before.and_then(BTreeSet::first).copied(), place);
        found.changes.push(Change { chain: vec![format!("{}@{specifier}", one.name)], ..change });
    }

    compare_overrides(old, new, found);
}

fn compare_overrides(old: &Project, new: &Project, found: &mut Found) {
    let before: BTreeMap<_, _> =
        old.overrides.iter().map(|one| ((&one.within, &one.selector), one.specifier.as_str())).collect();
    for one in &new.overrides {
        let was = before.get(&(&one.within, &one.selector)).copied();
        let is = one.specifier.as_str();
        if was != Some(is) && (names_a_place(is) || alias(is).is_some()) {
            found.changes.push(Change::new(Kind::SOURCE_CHANGED, new.manifest_in(&new.path), &one.selector, was, is));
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
                (None, _) => Kind::PACKAGE_ADDED,
                (_, None) => Kind::PACKAGE_REMOVED,
                _ => Kind::PACKAGE_CHANGED,
            };
            let chain = vec![format!("{name}@{}", after.or(before).unwrap_or_default())];
            found.changes.push(Change { chain, ..Change::new(kind, file.clone(), *name, before, after) });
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

fn names_a_place(specifier: &str) -> bool {
    specifier.contains(['/', ':'])
        && !["npm:", "workspace:", "catalog:"].iter().any(|start| specifier.starts_with(start))
}

/// The name in `npm:name@range`. Yarn also writes a plain range after `npm:`.
fn alias(specifier: &str) -> Option<&str> {
    let target = specifier.strip_prefix("npm:").filter(|target| {
        target.starts_with(|first: char| first.is_ascii_alphabetic() || first == '@') || target.contains('@')
    })?;
    Some(target.rsplit_once('@').map(|(name, _)| name).filter(|name| !name.is_empty()).unwrap_or(target))
}
