//! What only the lockfile says that a member needs, because a manifest is broken, missing or newer.
//! Such a package is direct, and may or may not ship.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_probe_common::entries::{Entries, EntryId, Target};
use codegenie_sdk::graph::{Dependency, Project};

use crate::lockfile::{self, Listing};

pub(crate) struct Undeclared {
    /// For each importer.
    dependencies: Vec<Vec<Dependency>>,
    /// The `name@version` of all that they lead to.
    may_ship: BTreeSet<String>,
}

impl Undeclared {
    /// `edges` has a list for each importer.
    pub(crate) fn new(edges: &[BTreeSet<EntryId>], entries: &Entries, listings: &[Listing]) -> Self {
        let dependency = |&id: &EntryId| {
            let mut dependency = Dependency::new(&listings[id].name);
            dependency.file = Some(lockfile::FILE.to_owned());
            match &entries.entries[id].target {
                Target::Package(package) => dependency.resolved = Some(package.id()),
                Target::Folder(folder) => dependency.local = Some(folder.clone()),
            }
            dependency
        };
        let reached = reach(listings, edges.iter().flatten().copied());
        Self {
            dependencies: edges.iter().map(|ids| ids.iter().map(dependency).collect()).collect(),
            may_ship: reached.into_iter().filter_map(|id| Some(entries.package(id)?.id())).collect(),
        }
    }

    pub(crate) fn add_to(self, project: &mut Project) {
        let direct: BTreeSet<&String> = self.dependencies.iter().flatten().flat_map(|one| &one.resolved).collect();
        for package in &mut project.packages {
            let id = package.id();
            package.direct = package.direct.max(Some(direct.contains(&id)));
            package.dev = package.dev.filter(|dev| !dev || !self.may_ship.contains(&id));
        }
        for (importer, dependencies) in project.importers.iter_mut().zip(self.dependencies) {
            importer.dependencies.extend(dependencies);
        }
    }
}

/// The packages needed by those listings without a source that no known folder leads to. They can only be members.
pub(crate) fn of_lost_members(listings: &[Listing], folders: &BTreeMap<EntryId, &str>) -> Vec<EntryId> {
    let known = reach(listings, folders.keys().copied());
    let lost = listings.iter().enumerate().filter(|(id, listing)| listing.source.is_none() && !known.contains(id));
    lost.flat_map(|(_, listing)| &listing.edges).copied().filter(|&id| listings[id].source.is_some()).collect()
}

fn reach(listings: &[Listing], starts: impl Iterator<Item = EntryId>) -> BTreeSet<EntryId> {
    let mut pending: Vec<EntryId> = starts.collect();
    let mut reached = BTreeSet::new();
    while let Some(id) = pending.pop() {
        if reached.insert(id) {
            pending.extend(&listings[id].edges);
        }
    }
    reached
}
