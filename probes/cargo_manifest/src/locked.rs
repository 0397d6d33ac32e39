//! Joins a lockfile with its workspace's manifests, which say what is direct and what is only for development.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_probe_common::entries::{Declared, Entries, Entry, EntryId, Target};
use codegenie_probe_common::{FastMap, sorted};
use codegenie_sdk::graph::{DependencyType, Project};
use codegenie_sdk::{Confidence, Report, path};

use crate::crates::{Crates, Group};
use crate::declaration::Declaration;
use crate::lockfile::{self, Listing, Lockfile};
use crate::undeclared::{self, Undeclared};
use crate::{folders, manifest, matching};

const NAMES_SHOWN: usize = 5;

/// By folder, the packages that some lockfile gives the crate there.
pub(crate) type LockedNames<'a> = BTreeMap<&'a str, BTreeSet<String>>;

/// Adds to `locked_names` what it finds.
pub(crate) fn project<'a>(
    report: &mut Report,
    crates: &'a Crates,
    group: &Group<'a>,
    lockfile: &Lockfile,
    locked_names: &mut LockedNames<'a>,
) -> Project {
    let listings = &lockfile.listings;
    let file = path::join(group.folder, lockfile::FILE);
    let folders = folders::locate(crates, group, listings);
    for (&id, &folder) in &folders {
        let names = listings[id].edges.iter().map(|&edge| listings[edge].name.clone());
        locked_names.entry(folder).or_default().extend(names);
    }

    let mut entries = entries(listings, &folders);
    let ids: FastMap<&str, EntryId> = folders.iter().map(|(&id, &folder)| (folder, id)).collect();
    let mut importers = Vec::new();
    let mut unexplained = Vec::new();
    for &folder in &group.members {
        let listing = ids.get(folder).map(|&id| &listings[id]);
        let declarations = crates.manifest(folder).map_or(&[][..], |manifest| &manifest.declarations);
        let member = Member::join(declarations, listing, listings, &mut entries);
        if !member.unmet.is_empty() {
            let message =
                format!("it lacks what {} declares: {}", path::join(folder, manifest::FILE), first_few(&member.unmet));
            warn_stale(report, &file, listing.map_or(1, |listing| listing.line), message);
        }
        importers.push((crates.importer(folder), member.declared));
        unexplained.push(member.undeclared);
    }
    let lost = undeclared::of_lost_members(listings, &folders);
    unexplained[0].extend(lost);
    let undeclared = Undeclared::new(&unexplained, &entries, listings);

    let mut project = entries.publish(group.folder, Some(lockfile::FILE), importers);
    project.account_for(lockfile::FILE);
    undeclared.add_to(&mut project);
    if let Some((reference, line)) = &lockfile.dangling {
        warn_stale(report, &file, *line, format!("`{reference:.100}` stands for no one package"));
        project.incomplete = Some("its lockfile refers to a package that it doesn't list".to_owned());
        for package in &mut project.packages {
            package.dev = package.dev.filter(|dev| !dev);
        }
    }
    project
}

/// One for each listing, in order. A folder that no manifest leads to goes by its crate's name.
fn entries(listings: &[Listing], folders: &BTreeMap<EntryId, &str>) -> Entries {
    let entry = |(id, listing): (EntryId, &Listing)| {
        let folder = || Target::Folder(folders.get(&id).copied().unwrap_or(&listing.name).to_owned());
        Entry { target: listing.package().map_or_else(folder, Target::Package), edges: listing.edges.clone() }
    };
    Entries { entries: listings.iter().enumerate().map(entry).collect(), ..Entries::default() }
}

/// A member's declarations, set against its edges in the lockfile.
struct Member<'a> {
    declared: Vec<Declared>,
    /// The names that have no edge, or none in their range.
    unmet: Vec<&'a str>,
    /// The edges that no declaration explains.
    undeclared: BTreeSet<EntryId>,
}

impl<'a> Member<'a> {
    fn join(
        declarations: &'a [Declaration],
        own: Option<&Listing>,
        listings: &[Listing],
        entries: &mut Entries,
    ) -> Self {
        let mut undeclared: BTreeSet<EntryId> = own.iter().flat_map(|own| &own.edges).copied().collect();
        let mut candidates = FastMap::<&str, Vec<EntryId>>::default();
        for &id in &undeclared {
            candidates.entry(&listings[id].name).or_default().push(id);
        }
        let mut declared = Vec::new();
        let mut unmet = Vec::new();
        for Declaration { name, kind, request, .. } in declarations {
            let found = candidates.get(request.package.as_str()).and_then(|ids| matching::best(request, ids, listings));
            if !found.as_ref().is_some_and(|found| found.is_in_range) {
                unmet.push(name.as_str());
            }
            let id = match found {
                Some(found) => Some(found.id),
                None => request.folder().map(|folder| entries.add(Target::Folder(folder.to_owned()))),
            };
            if let Some(id) = id {
                undeclared.remove(&id);
            }
            declared.push(Declared {
                // What nothing locks is known by this name alone, so it can't be an alias.
                name: if id.is_some() { name.clone() } else { request.package.clone() },
                specifier: request.specifier(),
                kind: *kind,
                runtime: *kind != DependencyType::Dev,
                entries: id.into_iter().collect(),
                file: None,
            });
        }
        Self { declared, unmet: sorted(unmet), undeclared }
    }
}

fn first_few(names: &[&str]) -> String {
    match names.split_at_checked(NAMES_SHOWN) {
        Some((shown, rest)) if !rest.is_empty() => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

fn warn_stale(report: &mut Report, file: &str, line: u32, message: String) {
    report.warn("lockfile.out_of_date", (file, line), message).lower(Confidence::Low);
}
