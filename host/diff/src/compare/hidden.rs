//! Looks after edits that no output may show: in files that no probe may read, and inside redacted text.

use std::collections::BTreeSet;

use codegenie_base::marks::MARK;
use codegenie_document::Document;

use crate::change::{Change, Found};
use crate::edits::{Edits, NOT_COMPARED};
use crate::in_words::strings;
use crate::kind::Kind;
use crate::rules::{COVERAGE_LOST, LIFECYCLE_CHANGED, SLICE_CHANGED, SOURCE_CHANGED, WITHHELD_CHANGED};
use crate::side::Side;

const REDACTED: &str = "an edit inside its redacted text would not show, since the two sides were not read together";

pub(super) fn compare(edits: &Edits<'_>, found: &mut Found) {
    withheld_files(edits, found);
    // Where both sides tell secrets apart, every other comparison sees such an edit by itself.
    if ![edits.base, edits.head].iter().all(|side| side.files.is_some_and(|files| files.tells_secrets_apart())) {
        doubt_packages(edits.head, found);
        doubt_document(edits.head.document, found);
    }
}

fn withheld_files(edits: &Edits<'_>, found: &mut Found) {
    let Some(files) = edits.head.files else { return };
    let read = edits.head.document.probe_status.keys().flat_map(|probe| files.read_by(probe.as_str()));
    let lost = found.changes.iter().filter(|change| change.kind == COVERAGE_LOST).map(|change| change.path.clone());
    let judged: BTreeSet<String> = read.cloned().chain(lost).collect();
    for file in files.paths().iter().filter(|file| files.is_sensitive(file) && !judged.contains(*file)) {
        let path = files.sanitized(file);
        match edits.is_edited(file) {
            Some(true) => {
                let what = if edits.base.has(file) == Some(true) { "changed" } else { "is new" };
                let message = format!("it may hold secrets, so it is not read, and it {what}");
                found.changes.push(Change { message, ..Change::appeared(WITHHELD_CHANGED, &path, &path) });
            }
            Some(false) => {}
            None => found.cannot_judge(&[WITHHELD_CHANGED], &path, NOT_COMPARED),
        }
    }
}

fn doubt_packages(head: &Side<'_>, found: &mut Found) {
    for project in &head.projects {
        for importer in project.importers.iter().filter(|one| one.scripts.values().any(|script| script.contains(MARK)))
        {
            found.cannot_judge(&[LIFECYCLE_CHANGED], &project.manifest_in(&importer.path), REDACTED);
        }
        let is_redacted = |text: &Option<String>| text.as_ref().is_some_and(|text| text.contains(MARK));
        for (importer, dependency) in project.declared().filter(|(_, one)| is_redacted(&one.specifier)) {
            found.cannot_judge(&[SOURCE_CHANGED], &project.manifest(importer, dependency), REDACTED);
        }
        if project.overrides.iter().any(|one| one.specifier.contains(MARK)) {
            found.cannot_judge(&[SOURCE_CHANGED], &project.manifest_in(&project.path), REDACTED);
        }
        for package in
            project.packages.iter().filter(|one| one.origins.iter().any(|origin| is_redacted(&origin.resolved)))
        {
            found.cannot_judge(&[SOURCE_CHANGED], &project.listing(package).0, REDACTED);
        }
    }
}

fn doubt_document(head: &Document, found: &mut Found) {
    for reported in &head.findings {
        let finding = &reported.finding;
        let is_redacted = finding.value.iter().chain([&finding.subject]).any(|text| text.contains(MARK));
        if let Some(kind) = head.kind_of(reported).filter(|_| is_redacted) {
            found.cannot_judge(&[Kind::of_finding(&reported.probe, &finding.id, kind)], &finding.path, REDACTED);
        }
    }
    if head.probes.values().flat_map(|slices| slices.values()).flat_map(strings).any(|text| text.contains(MARK)) {
        found.cannot_judge(&[SLICE_CHANGED], ".", REDACTED);
    }
}
