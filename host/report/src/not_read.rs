//! Names the manifests and lockfiles that were not read, the same way in every report.

use std::collections::BTreeMap;

use codegenie_base::words;
use codegenie_document::UnreadFile;

use crate::markdown::code;

/// Of one ecosystem, so that a heap of one kind can't push out another. The document has them all.
const MAX_NAMED: usize = 10;

/// A line for each ecosystem: `maven: pom.xml, api/pom.xml`.
pub fn lines(files: &[UnreadFile]) -> Vec<String> {
    by_ecosystem(files, str::to_owned, MAX_NAMED)
}

/// The same, as a Markdown list.
pub fn markdown(files: &[UnreadFile]) -> String {
    by_ecosystem(files, code, MAX_NAMED).iter().map(|line| format!("- {line}\n")).collect()
}

/// A line of Markdown for each ecosystem, with as many files as fit into `bytes`, and one at least.
pub(crate) fn within(files: &[UnreadFile], bytes: usize) -> Vec<String> {
    let mut choices = (2..=MAX_NAMED).rev().map(|limit| by_ecosystem(files, code, limit));
    let fitting = choices.find(|lines| lines.iter().map(String::len).sum::<usize>() <= bytes);
    fitting.unwrap_or_else(|| by_ecosystem(files, code, 1))
}

fn by_ecosystem(files: &[UnreadFile], show: fn(&str) -> String, limit: usize) -> Vec<String> {
    let mut paths: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for file in files {
        paths.entry(&file.ecosystem).or_default().push(&file.path);
    }
    let lines = paths.into_iter().map(|(ecosystem, mut paths)| {
        paths.sort_by_key(|path| path.matches('/').count());
        let shown: Vec<String> = paths.into_iter().map(show).collect();
        format!("{}: {}", show(ecosystem), words::listed(&shown, limit))
    });
    lines.collect()
}
