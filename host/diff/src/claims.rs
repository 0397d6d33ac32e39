//! Doubts a graph's claim to a file, so that a probe which reads only part of one never hides an edit.

use std::collections::{BTreeMap, BTreeSet};

use crate::change::Found;
use crate::kind::Kind;
use crate::origins::{UNKNOWN_PLACE, has_known_place};
use crate::side::Side;

/// Call it once the packages have been compared.
pub(crate) fn compare(base: &Side<'_>, head: &Side<'_>, found: &mut Found) {
    let edited = edited_files(base, head);
    if edited.is_empty() {
        return;
    }
    let of_packages = found.changes.iter().filter(|change| Kind::OF_PACKAGES.contains(&change.kind));
    let shown: BTreeSet<String> = of_packages.filter_map(|change| change.path.clone()).collect();
    for (file, reason) in edited.iter().filter(|(file, _)| !shown.contains(**file)) {
        found.cannot_judge(Kind::OF_PACKAGES, file, reason);
    }

    // One edit that shows could cover another that doesn't.
    for project in &head.projects {
        for package in &project.packages {
            let (file, _line) = project.listing(package);
            let was_locked = || base.document.probe_status.values().any(|probe| probe.files.contains_key(&file));
            if !(edited.contains_key(file.as_str()) && shown.contains(&file) && was_locked()) {
                continue;
            }
            if !has_known_place(package) {
                found.cannot_judge(&[Kind::SOURCE_CHANGED], &file, UNKNOWN_PLACE);
            }
            if package.origins.iter().all(|origin| origin.integrity.is_none()) {
                found.cannot_judge(&[Kind::INTEGRITY_CHANGED], &file, "not all its packages have a known hash");
            }
        }
    }
}

/// Each with what to say if the graph shows nothing. A probe that the base lacked is unjudged already.
fn edited_files<'a>(base: &Side<'_>, head: &Side<'a>) -> BTreeMap<&'a str, &'static str> {
    let mut edited = BTreeMap::new();
    for (probe, status) in &head.document.probe_status {
        let Some(earlier) = base.document.probe_status.get(probe) else { continue };
        for (file, digest) in &status.files {
            if digest.is_none() {
                edited.insert(
                    file.as_str(),
                    "it has no digest, so it may have changed in a way that its graph doesn't show",
                );
            } else if earlier.files.get(file) != Some(digest) {
                edited.insert(file.as_str(), "it is new or changed, and its graph shows no difference");
            }
        }
    }
    edited
}
