//! Joins a lockfile with its workspace's manifests, which say what is direct and what is only for development.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_probe_common::FastMap;
use codegenie_probe_common::entries::{Declared, Entries, Entry, EntryId, Target};
use codegenie_sdk::graph::{DependencyType, Project};
use codegenie_sdk::text::excerpt;
use codegenie_sdk::{Confidence, Report, path};

use crate::crates::{Crates, Group};
use crate::declaration::Declaration;
use crate::lockfile::{self, Listing, Lockfile};
use crate::matching::Candidates;
use crate::undeclared::{self, Undeclared};
use crate::{folders, staleness};

/// By folder, the packages that some lockfile gives the crate there.
pub(crate) type LockedNames<'a> = BTreeMap<&'a str, BTreeSet<String>>;

/// `all_locked` are the members of every project that has a lockfile. Adds to `locked_names` what it finds.
pub(crate) fn project<'a>(
    report: &mut Report,
    crates: &'a Crates,
    group: &Group<'a>,
    lockfile: &Lockfile,
    all_locked: &BTreeSet<&str>,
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
        importers.push((crates.importer(folder), member.declared));
        unexplained.push(member.undeclared);
    }
    staleness::check(report, crates, group, listings, &ids, all_locked);
    let lost = undeclared::of_lost_members(listings, &folders);
    unexplained[0].extend(lost);
    let undeclared = Undeclared::new(&unexplained, &entries, listings);

    let mut project = entries.publish(group.folder, Some(lockfile::FILE), importers);
    project.account_for(lockfile::FILE);
    undeclared.add_to(&mut project);
    if let Some((reference, line)) = &lockfile.dangling {
        let message = format!("`{}` stands for no one package", excerpt(reference));
        report.warn("lockfile.out_of_date", (&file, *line), message).lower(Confidence::Low);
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
struct Member {
    declared: Vec<Declared>,
    /// The edges that no declaration explains.
    undeclared: BTreeSet<EntryId>,
}

impl Member {
    fn join(declarations: &[Declaration], own: Option<&Listing>, listings: &[Listing], entries: &mut Entries) -> Self {
        let mut undeclared: BTreeSet<EntryId> = own.iter().flat_map(|own| &own.edges).copied().collect();
        let candidates = Candidates::of(own, listings);
        let mut declared = Vec::new();
        for Declaration { name, kind, request, .. } in declarations {
            let id = match candidates.best(request) {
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
        Self { declared, undeclared }
    }
}
