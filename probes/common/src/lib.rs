//! What the built-in probes share, so that they agree on what a project, a member, a fixture, a
//! shell command and a package graph are. It is built on the SDK alone, and is no public interface.

pub mod fixtures;
pub mod graph;
pub mod package_json;
pub mod ports;
pub mod projects;
pub mod shell;
#[cfg(not(target_family = "wasm"))]
pub mod testing;
pub mod variables;
pub mod workspace_globs;

use codegenie_sdk::{Confidence, Refusal, RefusalKind, Repo, Report};

/// The distinct items, sorted.
pub fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort();
    items.dedup();
    items
}

/// The files, in any folder, that have one of these names. A name may hold a `*`.
pub fn files_named(repo: &impl Repo, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Vec<String>, Refusal> {
    let globs: Vec<String> = names.into_iter().map(|name| format!("**/{}", name.as_ref())).collect();
    repo.files(&globs.iter().map(String::as_str).collect::<Vec<_>>())
}

/// Whether `name` fits a catalog's pattern, in which a final `*` stands for any ending.
pub fn name_fits(pattern: &str, name: &str) -> bool {
    pattern.strip_suffix('*').map_or(name == pattern, |start| name.starts_with(start))
}

/// Takes a missing file for no file rather than a bad one.
pub fn optional<T>(read: Result<T, Refusal>) -> Result<Option<T>, Refusal> {
    read.map(Some).or_else(|refusal| if refusal.kind == RefusalKind::NotFound { Ok(None) } else { Err(refusal) })
}

/// Like [`Report::accept`] for one of many files of a kind, whose loss is a warning. Broken syntax
/// gets the id `parse_error`, and any other refusal `<subject>.<kind>`.
pub fn accept_or_skip<T>(
    report: &mut Report,
    subject: &str,
    parse_error: &str,
    path: &str,
    result: Result<T, Refusal>,
) -> Option<T> {
    let skip = |Refusal { kind, line, message }| {
        let id =
            if kind == RefusalKind::Malformed { parse_error.to_owned() } else { format!("{subject}.{}", kind.name()) };
        report.warn(&id, (path, line), message).lower(Confidence::Low);
    };
    result.map_err(skip).ok()
}
