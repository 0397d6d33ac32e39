//! Judges the manifests and lockfiles whose packages are in no graph, by their bytes.

use std::collections::{BTreeSet, HashMap};

use codegenie_base::Result;
use codegenie_document::slices::unread_lockfiles::Unread;
use codegenie_sdk::path;

use crate::change::{Change, Found};
use crate::kind::Kind;
use crate::side::Side;

const UNREADABLE: &str = "it can't be read, so it may have changed";
const NEW: &str = "its packages are not listed, and it is new or used to be read";
const CHANGED: &str = "it changed, and its packages are not listed";
const GONE: &str = "its packages were not listed, and it is gone or is now read";
const NOT_NOTED: &str = "it is not read, and the release that stored one side did not note such files";

/// By path, the digests of the files there. Several paths may have been redacted to one.
type Digests<'a> = HashMap<&'a str, BTreeSet<Option<&'a str>>>;

/// A changed lockfile is a loss of coverage. Any other difference is unjudged.
pub(crate) fn compare(base: &Side<'_>, head: &Side<'_>, found: &mut Found) -> Result<()> {
    let lost = lost_lockfiles(base, head)?;
    let [old, new] =
        [base, head].map(|side| digests(side.document.not_read.iter().map(|file| (&file.path, &file.sha256))));
    for file in head.document.not_read.iter().filter(|file| !lost.contains_key(&file.path)) {
        let reason = difference(&old, &file.path, file.sha256.as_deref());
        if let Some(reason) = reason.map(|reason| if base.snapshot.would_list(&file.path) { reason } else { NOT_NOTED })
        {
            found.cannot_judge(Kind::OF_PACKAGES, &file.path, reason);
        }
    }
    for file in base.document.not_read.iter().filter(|file| !new.contains_key(file.path.as_str())) {
        found.cannot_judge(
            Kind::OF_PACKAGES,
            &file.path,
            if head.snapshot.would_list(&file.path) { GONE } else { NOT_NOTED },
        );
    }
    if !base.snapshot.lists_all_unread_files() && !head.snapshot.lists_all_unread_files() {
        found.cannot_judge(
            Kind::OF_PACKAGES,
            ".",
            "the release that stored both sides did not note the manifests that it left out",
        );
    }
    for (file, reason) in lost {
        let change = Change::appeared(Kind::COVERAGE_LOST, &file, path::file_name(&file));
        found.changes.push(Change { message: reason.to_owned(), ..change });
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
