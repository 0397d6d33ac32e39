//! Doubts a graph's claim to a file, so that a probe which reads only part of one never hides an edit.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_document::FileKind;

use super::origins::{UNKNOWN_PLACE, has_known_place};
use crate::change::{Change, Found};
use crate::edits::Edits;
use crate::rules::{self, INTEGRITY_CHANGED, OF_PACKAGES, SOURCE_CHANGED};
use crate::side::Side;

/// Call it once the packages have been compared.
pub(super) fn compare(edits: &Edits<'_>, found: &mut Found) {
    let Edits { base, head, .. } = edits;
    let edited = edited_files(base, head);
    if edited.is_empty() {
        return;
    }
    let of_packages: Vec<&Change> = found.changes.iter().filter(|change| rules::is_of_packages(&change.kind)).collect();
    let shown: BTreeSet<String> = of_packages.iter().map(|change| change.path.clone()).collect();
    let told: BTreeSet<String> =
        of_packages.iter().flat_map(|change| terms(&change.message)).map(str::to_owned).collect();
    for (file, reason) in &edited {
        let is_manifest = head.snapshot.ecosystems.of_file(file).is_some_and(|(_, kind)| kind == FileKind::Manifest);
        if !shown.contains(*file) {
            found.cannot_judge(OF_PACKAGES, file, reason);
        } else if is_manifest && has_other_edits(edits, file, &told) {
            found.cannot_judge(OF_PACKAGES, file, "it may have more edits than its graph shows");
        }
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
                found.cannot_judge(&[SOURCE_CHANGED], &file, UNKNOWN_PLACE);
            }
            if package.origins.iter().all(|origin| origin.integrity.is_none()) {
                found.cannot_judge(&[INTEGRITY_CHANGED], &file, "not all its packages have a known hash");
            }
        }
    }
}

/// Whether a new line names none of the packages and versions that are `told` of, as that of a BOM or a plugin wouldn't.
fn has_other_edits(edits: &Edits<'_>, file: &str, told: &BTreeSet<String>) -> bool {
    let (Some(new), Some(_)) = (edits.head.text(file), edits.base.files) else { return true };
    let old = edits.base.text(file).unwrap_or_default();
    let old_lines: BTreeSet<&str> = old.lines().map(str::trim).collect();
    let is_untold = |line: &str| {
        let mut own = terms(line).peekable();
        !old_lines.contains(line.trim()) && own.peek().is_some() && !own.any(|term| told.contains(term))
    };
    new.lines().any(is_untold)
}

/// Names and versions, each whole.
fn terms(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && !"._-".contains(character))
        .filter(|term| !term.is_empty())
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
