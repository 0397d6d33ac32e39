//! Finds the folders of the listings that have no source: a lockfile names them, and doesn't say where they are.

use std::collections::BTreeMap;

use codegenie_probe_common::FastMap;
use codegenie_probe_common::entries::EntryId;

use crate::crates::{Crates, Group};
use crate::lockfile::Listing;

/// The members by their names, and the rest by the path dependencies and patches that lead to them.
pub(crate) fn locate<'a>(crates: &'a Crates, group: &Group<'a>, listings: &[Listing]) -> BTreeMap<EntryId, &'a str> {
    let mut by_name = FastMap::default();
    for (id, listing) in listings.iter().enumerate().filter(|(_, listing)| listing.source.is_none()) {
        by_name.insert((listing.name.as_str(), Some(listing.version.as_str())), id);
        by_name.entry((listing.name.as_str(), None)).or_insert(id);
    }
    let mut folders = BTreeMap::new();
    for &folder in &group.members {
        let Some(manifest) = crates.manifest(folder) else { continue };
        let Some(name) = manifest.name.as_deref() else { continue };
        if let Some(&id) = by_name.get(&(name, manifest.version.as_deref())).or_else(|| by_name.get(&(name, None))) {
            folders.entry(id).or_insert(folder);
        }
    }
    for patch in crates.manifest(group.folder).into_iter().flat_map(|manifest| &manifest.patches) {
        let Some(folder) = patch.request.folder() else { continue };
        let name = patch.request.package.as_str();
        let version = crates.manifest(folder).and_then(|manifest| manifest.version.as_deref());
        if let Some(&id) = by_name.get(&(name, version)) {
            folders.entry(id).or_insert(folder);
        }
    }

    let mut pending: Vec<EntryId> = folders.keys().copied().collect();
    while let Some(id) = pending.pop() {
        let Some(needs) = crates.needs(folders[&id]) else { continue };
        for &edge in &listings[id].edges {
            if listings[edge].source.is_none()
                && !folders.contains_key(&edge)
                && let Some(Some(folder)) = needs.get(&listings[edge].name)
            {
                folders.insert(edge, folder);
                pending.push(edge);
            }
        }
    }
    folders
}
