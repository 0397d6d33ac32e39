//! Names the manifests and lockfiles that were not read, the same way in every report.

use std::collections::BTreeMap;

use codegenie_base::words;
use codegenie_document::UnreadFile;

use crate::markdown::code;

/// Of one ecosystem, so that a heap of one kind can't push out another. The document has them all.
const MAX_NAMED: usize = 10;

/// A line for each ecosystem: `maven: pom.xml, api/pom.xml`.
pub fn lines(files: &[UnreadFile]) -> Vec<String> {
    by_ecosystem(files, str::to_owned)
}

/// The same, as a Markdown list.
pub fn markdown(files: &[UnreadFile]) -> String {
    by_ecosystem(files, code).iter().map(|line| format!("- {line}\n")).collect()
}

fn by_ecosystem(files: &[UnreadFile], show: fn(&str) -> String) -> Vec<String> {
    let mut paths: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for file in files {
        paths.entry(&file.ecosystem).or_default().push(&file.path);
    }
    let lines = paths.into_iter().map(|(ecosystem, mut paths)| {
        paths.sort_by_key(|path| path.matches('/').count());
        let shown: Vec<String> = paths.into_iter().map(show).collect();
        format!("{}: {}", show(ecosystem), words::listed(&shown, MAX_NAMED))
    });
    lines.collect()
}
