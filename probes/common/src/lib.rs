//! What the built-in probes share, so that they agree on what a project, a member, a fixture, a
//! shell command and a lockfile's entry are. It is built on the SDK alone, and is no public interface.

pub mod address;
pub mod containers;
pub mod entries;
pub mod fixtures;
pub mod gradle_tokens;
pub mod package_json;
pub mod ports;
pub mod projects;
pub mod shell;
#[cfg(not(target_family = "wasm"))]
pub mod testing;
pub mod tooling;
pub mod variables;
pub mod workspace_globs;
pub mod xml;

use codegenie_sdk::{Confidence, Refusal, RefusalKind, Repo, Report};

#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// SipHash would be no safer here: a guest's random seed is fixed, and fuel bounds a flood of collisions.
pub type FastMap<K, V> = std::collections::HashMap<K, V, rustc_hash::FxBuildHasher>;

/// The distinct items, sorted.
pub fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort();
    items.dedup();
    items
}

/// Like `str::split_once`, for a marker of two bytes or more in a short text, where preparing the
/// search would be most of its cost.
pub fn split_at_marker<'a>(text: &'a str, marker: &'static str) -> Option<(&'a str, &'a str)> {
    let (bytes, marker) = (text.as_bytes(), marker.as_bytes());
    let at = bytes
        .windows(marker.len())
        .position(|window| window[0] == marker[0] && window[1] == marker[1] && window == marker)?;
    Some((&text[..at], &text[at + marker.len()..]))
}

/// Like `str::contains`, on the terms of [`split_at_marker`].
pub fn has_marker(text: &str, marker: &'static str) -> bool {
    split_at_marker(text, marker).is_some()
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
