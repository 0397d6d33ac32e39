//! Watches the repository's files that settings name, such as the one in `yarnPath`.

use std::collections::BTreeSet;

use codegenie_sdk::findings::{Event, Finding};
use codegenie_sdk::{Repo, Report, Result};

use crate::address;

/// Past this many names, one list of all files costs less than a glob for each.
const MAX_GLOBS: usize = 64;

/// A word of a setting's value, which is published only if it is a file's path.
pub(crate) struct NamedFile {
    pub(crate) id: &'static str,
    pub(crate) file: String,
    pub(crate) setting: String,
}

pub(crate) fn report(repo: &impl Repo, report: &mut Report, named: Vec<NamedFile>) -> Result<()> {
    if named.is_empty() {
        return Ok(());
    }
    let paths: Vec<&str> = named.iter().map(|one| one.file.as_str()).collect();
    let are_globs = paths.len() <= MAX_GLOBS && paths.iter().all(|path| address::is_plain(path));
    let present: BTreeSet<String> = repo.files(if are_globs { &paths } else { &["**"] })?.into_iter().collect();
    for NamedFile { id, file, setting } in named.into_iter().filter(|one| present.contains(&one.file)) {
        let message = format!("the package manager runs or trusts this file, because `{setting}` names it");
        report.add_finding(Finding::new(id, file, setting, message).reported_when(&[Event::Edited]));
    }
    Ok(())
}
