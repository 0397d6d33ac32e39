//! Judges the manifests and lockfiles whose packages are in no graph, by their bytes.

use std::collections::{BTreeSet, HashMap};

use codegenie_base::Result;
use codegenie_document::slices::unread_lockfiles::Unread;
use codegenie_sdk::path;

use super::coverage;
use crate::change::Found;
use crate::edits::Edits;
use crate::rules::{COVERAGE_LOST, OF_PACKAGES};
use crate::side::Side;

const UNREADABLE: &str = "it can't be read, so it may have changed";
const NEW: &str = "its packages are not listed, and it is new or used to be read";
const CHANGED: &str = "it changed, and its packages are not listed";
const GONE: &str = "its packages were not listed, and it is gone or is now read";
const NOT_NOTED: &str = "it is not read, and the release that stored one side did not note such files";

/// By path, the digests of the files there. Several paths may have been redacted to one.
type Digests<'a> = HashMap<&'a str, BTreeSet<Option<&'a str>>>;

/// A changed lockfile is a loss of coverage. Any other difference is unjudged.
pub(super) fn compare(edits: &Edits<'_>, found: &mut Found) -> Result<()> {
    let Edits { base, head, .. } = edits;
    // A partial clone may lack a file's content, and still know its id.
    let may_differ = |path: &str, reason: &str| reason != UNREADABLE || !edits.is_same_object(path, path);
    let mut lost = lost_lockfiles(base, head)?;
    lost.retain(|path, reason| may_differ(path, reason));
    let [old, new] =
        [base, head].map(|side| digests(side.document.not_read.iter().map(|file| (&file.path, &file.sha256))));
    for file in head.document.not_read.iter().filter(|file| !lost.contains_key(&file.path)) {
        let reason =
            difference(&old, &file.path, file.sha256.as_deref()).filter(|reason| may_differ(&file.path, reason));
        if let Some(reason) = reason.map(|reason| if base.snapshot.would_list(&file.path) { reason } else { NOT_NOTED })
        {
            found.cannot_judge(OF_PACKAGES, &file.path, reason);
        }
    }
    for file in base.document.not_read.iter().filter(|file| !new.contains_key(file.path.as_str())) {
        found.cannot_judge(
            OF_PACKAGES,
            &file.path,
            if head.snapshot.would_list(&file.path) { GONE } else { NOT_NOTED },
        );
    }
    if !base.snapshot.lists_all_unread_files() && !head.snapshot.lists_all_unread_files() {
        found.cannot_judge(
            OF_PACKAGES,
            ".",
            "the release that stored both sides did not note the manifests that it left out",
        );
    }
    let told: BTreeSet<String> =
        found.changes.iter().filter(|change| change.kind == COVERAGE_LOST).map(|change| change.path.clone()).collect();
    for (file, reason) in lost {
        // A diagnostic may have said so, with the cause.
        if !told.contains(&file) {
            found.changes.push(coverage::lost(&file, path::file_name(&file), reason.to_owned()));
        }
    }
    Ok(())
}

/// These come from the slice, so that leaving its probe out lets them pass as unjudged.
fn lost_lockfiles(base: &Side<'_>, head: &Side<'_>) -> Result<HashMap<String, &'static str>> {
    let files = |side: &Side<'_>| {
        side.document.slice::<Unread>().map(|slice| slice.map(|slice| slice.files).unwrap_or_default())
    };
    let old = files(base)?;
    let old = digests(old.iter().map(|file| (&file.path, &file.sha256)));
    let comparable = files(head)?.into_iter().filter(|file| base.snapshot.would_list(&file.path));
    let lost = comparable
        .filter_map(|file| difference(&old, &file.path, file.sha256.as_deref()).map(|reason| (file.path, reason)));
    Ok(lost.collect())
}

fn digests<'a>(files: impl Iterator<Item = (&'a String, &'a Option<String>)>) -> Digests<'a> {
    let mut digests = Digests::new();
    for (path, sha256) in files {
        digests.entry(path).or_default().insert(sha256.as_deref());
    }
    digests
}

fn difference(old: &Digests<'_>, path: &str, sha256: Option<&str>) -> Option<&'static str> {
    match old.get(path) {
        _ if sha256.is_none() => Some(UNREADABLE),
        None => Some(NEW),
        Some(known) => (!known.contains(&sha256)).then_some(CHANGED),
    }
}
