//! Notices a lockfile that no longer gives what a `Cargo.toml` asks for.

use std::collections::BTreeSet;

use codegenie_probe_common::FastMap;
use codegenie_probe_common::entries::{EntryId, Unmet, report_unmet};
use codegenie_sdk::graph::DependencyType;
use codegenie_sdk::{Report, path};

use crate::crates::{Crates, Group};
use crate::declaration::Request;
use crate::lockfile::{self, Listing};
use crate::manifest;
use crate::matching::{Candidates, Match};

/// `ids` has the listing of each member and path dependency, by its folder. A path dependency is left to its own
/// lockfile if it is among `all_locked`: that of a fuzzer or an example beside it lags behind as a matter of course.
pub(crate) fn check(
    report: &mut Report,
    crates: &Crates,
    group: &Group<'_>,
    listings: &[Listing],
    ids: &FastMap<&str, EntryId>,
    all_locked: &BTreeSet<&str>,
) {
    let patches = crates.manifest(group.folder).into_iter().flat_map(|manifest| &manifest.patches);
    let patched: BTreeSet<&str> = patches.map(|patch| patch.request.package.as_str()).collect();
    let members: BTreeSet<&str> = group.members.iter().copied().collect();

    let mut unmet = Vec::new();
    for &folder in members.iter().chain(ids.keys().filter(|folder| !all_locked.contains(*folder))) {
        let listing = ids.get(folder).map(|&id| &listings[id]);
        let candidates = Candidates::of(listing, listings);
        let declarations = crates.manifest(folder).into_iter().flat_map(|manifest| &manifest.declarations);
        // Cargo locks the optional and development dependencies of members alone.
        for declared in declarations.filter(|one| members.contains(folder) || one.kind == DependencyType::Runtime) {
            let may_move = patched.contains(declared.request.package.as_str());
            let is_met = |found: Match| found.is_in_range && (found.is_from_there || may_move);
            if !candidates.best(&declared.request).is_some_and(is_met) {
                let line = Some(listing.map_or(1, |listing| listing.line));
                unmet.push(Unmet {
                    manifest: path::join(folder, manifest::FILE),
                    wanted: wanted(&declared.request),
                    line,
                });
            }
        }
    }
    report_unmet(report, &path::join(group.folder, lockfile::FILE), "it", unmet);
}

fn wanted(request: &Request) -> String {
    let specifier = request.specifier().or_else(|| Some(format!("file:{}", request.folder()?)));
    format!("{}@{}", request.package, specifier.as_deref().unwrap_or("*"))
}
