//! Tells an override that leads to other code from one that only picks a version.

use codegenie_sdk::Node;

use crate::address;
use crate::recorder::{ARRIVES, Recorder};

/// An entry of Cargo's `[patch]` or `[replace]`, or of uv's `sources`.
pub(crate) fn table(key: &str, table: &Node, recorder: &mut Recorder) {
    let line = table.line();
    // `[replace]` is keyed by `name:version` or `address#name@version`.
    let package = key.rsplit('#').next().unwrap_or(key).split([':', '@']).next().unwrap_or(key);
    let package = table["package"].as_str().unwrap_or(package);
    if let Some(written) = ["git", "url", "registry-index"].iter().find_map(|key| table[key].as_str()) {
        recorder.replaced(line, package, written);
    } else if let Some(folder) = table["path"].as_str() {
        recorder.replaced_by_folder(line, package, folder);
    } else if let Some(registry) = table["registry"].as_str() {
        recorder.replaced_remotely(line, package, &format!("registry:{registry}"));
    } else if let Some(index) = table["index"].as_str() {
        recorder.source(line, &format!("sources.{package}"), index, ARRIVES);
    }
}

/// Python's `name[extra] @ address ; marker`, or a bare address.
pub(crate) fn requirement(written: &str, line: u32, recorder: &mut Recorder) {
    let named = written.split_once('@').filter(|(name, _)| !name.contains([':', '/', ';']));
    let (name, rest) = named.unwrap_or(("", written.trim_start_matches("-e ")));
    let place = rest.split_whitespace().next().unwrap_or_default().trim_end_matches(';');
    let name = name.split('[').next().unwrap_or(name).trim();
    if named.is_some() {
        recorder.replaced(line, name, place);
    } else if place.contains("://") {
        recorder.replaced(line, &address::place(place), place);
    }
}

/// An override, or an entry of a catalog. `selector` may be `parent@1>name@2`.
pub(crate) fn npm(selector: &str, specifier: &str, line: u32, recorder: &mut Recorder) {
    let mut separators = selector.match_indices('>').map(|(at, _)| at);
    let separator = separators.find(|at| *at > 0 && !selector[..*at].ends_with([' ', '|', '@']));
    let package = npm_name(separator.map_or(selector, |at| &selector[at + 1..]));
    let is_range = |text: &str| text.starts_with(|first: char| first.is_ascii_digit() || "^~<>=*".contains(first));
    match specifier.split_once(':') {
        Some(("workspace" | "catalog", _)) => {}
        Some(("link" | "file" | "portal", folder)) => recorder.replaced_by_folder(line, package, folder),
        Some(("npm", alias)) if npm_name(alias) == package || (is_range(alias) && !alias.contains('@')) => {}
        Some((prefix, rest)) if !rest.starts_with("//") && !prefix.contains(['@', '.', '/']) => {
            let name = if is_range(rest) && !rest.contains(['@', '/']) { package } else { npm_name(rest) };
            recorder.replaced_remotely(line, package, &format!("{prefix}:{name}"));
        }
        None if specifier.starts_with('$') || !(specifier.contains('/') || specifier.ends_with(".tgz")) => {}
        _ => recorder.replaced(line, package, specifier),
    }
}

/// `name` of `name@range`.
pub(crate) fn npm_name(written: &str) -> &str {
    let version = written.match_indices('@').map(|(at, _)| at).find(|at| *at > 0);
    &written[..version.unwrap_or(written.len())]
}
