//! Tells where a specifier takes a package from, and how alarming a move from one to another is.

use percent_encoding::percent_decode_str;

use super::origins::is_move_to_https;
use crate::kind::Kind;
use crate::rules::{SOURCE_CHANGED, SOURCE_FOLDER, SOURCE_OTHER_REVISION, SOURCE_TO_HTTPS};

const ARCHIVES: [&str; 7] = [".tgz", ".tar", ".gz", ".zip", ".whl", ".bz2", ".xz"];

/// Whether it is an address, a repository or a folder.
pub(super) fn names_a_place(specifier: &str) -> bool {
    specifier.contains(['/', ':'])
        && !["npm:", "workspace:", "catalog:"].iter().any(|start| specifier.starts_with(start))
}

/// The name in `npm:name@range`. Yarn also writes a plain range after `npm:`.
pub(super) fn alias(specifier: &str) -> Option<&str> {
    let target = specifier.strip_prefix("npm:").filter(|target| {
        target.starts_with(|first: char| first.is_ascii_alphabetic() || first == '@') || target.contains('@')
    })?;
    Some(target.rsplit_once('@').map(|(name, _)| name).filter(|name| !name.is_empty()).unwrap_or(target))
}

/// The name in `jsr:^1.0` or in pnpm's `work:^1.0`.
fn named_registry(specifier: &str) -> Option<&str> {
    const OTHER_SCHEMES: [&str; 8] = ["exec", "file", "gist", "git", "http", "https", "link", "portal"];
    let (name, range) = specifier.split_once(':')?;
    let is_range =
        range.trim_start_matches(['^', '~', '<', '>', '=']).starts_with(|first: char| first.is_ascii_digit())
            && !range.contains(['/', '\\', ':', '@', '#']);
    (is_range && !OTHER_SCHEMES.contains(&name)).then_some(name)
}

/// For a specifier that names a place or an alias. None if it is the same alias or registry at another version.
pub(super) fn kind_of_move(before: Option<&str>, after: &str) -> Option<Kind> {
    let keeps = |part: fn(&str) -> Option<&str>| part(after).is_some() && part(after) == before.and_then(part);
    if keeps(alias) || keeps(named_registry) {
        return None;
    }
    Some(match before {
        _ if is_folder(after) || is_patch_of_registry(after) => SOURCE_FOLDER,
        Some(before) if is_move_to_https(before, after) => SOURCE_TO_HTTPS,
        Some(before) if !is_archive(after) && repository(before) == repository(after) => SOURCE_OTHER_REVISION,
        _ => SOURCE_CHANGED,
    })
}

/// Without its commit, tag, branch or version.
pub(super) fn repository(specifier: &str) -> &str {
    let address = specifier.split(['#', '?']).next().unwrap_or(specifier);
    // An `@` before the path belongs to a user, as in `git@host:a/b`.
    let host = address.find("://").map_or(0, |at| at + "://".len());
    let path = address[host..].find('/').map_or(address.len(), |at| host + at);
    let revision =
        address[path..].match_indices('@').map(|(at, _)| path + at).find(|at| !address[..*at].ends_with('/'));
    // A client may resolve dots, and so leave the repository that the address starts with.
    if address.contains("/..") { address } else { &address[..revision.unwrap_or(address.len())] }
}

fn is_archive(specifier: &str) -> bool {
    let address = specifier.split(['#', '?']).next().unwrap_or(specifier);
    ARCHIVES.iter().any(|ending| address.ends_with(ending))
}

fn is_folder(specifier: &str) -> bool {
    let path = ["file:", "link:", "portal:"].iter().find_map(|start| specifier.strip_prefix(start));
    (path.is_some_and(|path| !path.starts_with("//")) || specifier.starts_with('.')) && !is_archive(specifier)
}

/// Yarn's `patch:name@range#file`, where the range is the registry's.
fn is_patch_of_registry(specifier: &str) -> bool {
    let Some((patched, _file)) = specifier.strip_prefix("patch:").and_then(|rest| rest.split_once('#')) else {
        return false;
    };
    let patched = percent_decode_str(patched).decode_utf8_lossy();
    let (_name, range) = codegenie_document::graph::split_id(&patched);
    range.is_some_and(|range| !names_a_place(range) && alias(range).is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_is_as_alarming_as_its_new_place_is_strange() {
        for (before, after, kind) in [
            ("a/b#1", "a/b#commit=2", SOURCE_OTHER_REVISION),
            (
                "git+ssh://git@git.example.test/a/b.git@v1",
                "git+ssh://git@git.example.test/a/b.git@v2",
                SOURCE_OTHER_REVISION,
            ),
            ("example.test/fork@v0.1.0", "example.test/fork@v0.2.0", SOURCE_OTHER_REVISION),
            ("git+ssh://git@git.example.test/a", "git+ssh://git@other.example.test/a", SOURCE_CHANGED),
            ("git@git.example.test:a/b", "git@other.example.test:a/b", SOURCE_CHANGED),
            ("https://git.example.test/@a/b", "https://git.example.test/@c/b", SOURCE_CHANGED),
            ("https://git.example.test/a/b", "https://git.example.test/a/b@x/../../c/d", SOURCE_CHANGED),
            ("https://a.example.test/b.zip#sha256=1", "https://a.example.test/b.zip#sha256=2", SOURCE_CHANGED),
            ("http://a.example.test/b.tgz", "https://a.example.test/b.tgz", SOURCE_TO_HTTPS),
            ("https://a.example.test/b.tgz", "http://a.example.test/b.tgz", SOURCE_CHANGED),
            ("1", "file:../b", SOURCE_FOLDER),
            ("1", "file:b.tgz", SOURCE_CHANGED),
            ("1", "patch:@a/b@npm%3A1.0.0#./b.patch", SOURCE_FOLDER),
            ("1", "patch:b@github%3Aevil/b#./b.patch", SOURCE_CHANGED),
            ("npm:a@1", "npm:b@1", SOURCE_CHANGED),
            ("work:^1.0", "other:^1.0", SOURCE_CHANGED),
            ("gist:1a", "gist:2b", SOURCE_CHANGED),
        ] {
            assert_eq!(kind_of_move(Some(before), after), Some(kind), "{after}");
        }
        assert_eq!(kind_of_move(Some("npm:a@1"), "npm:a@2"), None);
        assert_eq!(kind_of_move(Some("work:^1.0"), "work:^2.0"), None);
    }
}
