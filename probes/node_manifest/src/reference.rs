//! Tells the kinds of dependency reference apart. Every package manager writes them much alike.

use codegenie_facts::graph::Source;
use codegenie_probe_common::{has_marker, split_at_marker};

/// Splits `name@rest`, where the name may start with the `@` of a scope.
pub(crate) fn split(descriptor: &str) -> (&str, &str) {
    match descriptor.bytes().skip(1).position(|byte| byte == b'@') {
        Some(at) => (&descriptor[..=at], &descriptor[at + 2..]),
        None => (descriptor, ""),
    }
}

/// The real name and the range of `npm:name@range`.
pub(crate) fn alias(range: &str) -> Option<(&str, &str)> {
    range.strip_prefix("npm:").map(split)
}

/// What stands before a `:` and is no registry's name.
const PROTOCOLS: [&str; 19] = [
    "bitbucket",
    "catalog",
    "custom",
    "exec",
    "file",
    "gist",
    "git",
    "github",
    "gitlab",
    "http",
    "https",
    "jsr",
    "link",
    "npm",
    "patch",
    "portal",
    "runtime",
    "ssh",
    "workspace",
];

/// The registry's name and the rest of pnpm's `work:^1`, `work:name@^1` or `work:1.0.0`.
pub(crate) fn named_registry(reference: &str) -> Option<(&str, &str)> {
    let (name, rest) = reference.split_once(':')?;
    let is_name = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
    (is_name && !PROTOCOLS.contains(&name) && !rest.starts_with(['/', '.'])).then_some((name, rest))
}

/// The version or range of Node, Deno or Bun that pnpm downloads, which is no package of that name.
pub(crate) fn runtime(reference: &str) -> Option<&str> {
    reference.strip_prefix("runtime:")
}

fn is_archive(path: &str) -> bool {
    let path = &path[..memchr::memchr2(b'#', b'?', path.as_bytes()).unwrap_or(path.len())];
    [".tgz", ".tar.gz", ".tar"].iter().any(|extension| path.ends_with(extension))
}

/// The path of a reference to a folder.
pub(crate) fn local_folder(reference: &str) -> Option<&str> {
    let is_path =
        |text: &str| matches!(text, "." | "..") || ["./", "../", "/", "~/"].iter().any(|start| text.starts_with(start));
    let path = match reference.split_once(':') {
        Some(("file" | "link" | "portal", path)) => path,
        Some(("workspace", path)) if is_path(path) => path,
        _ if is_path(reference) => reference,
        _ => return None,
    };
    Some(path).filter(|path| !is_archive(path))
}

pub(crate) fn is_address(reference: &str) -> bool {
    reference.starts_with("https://") || reference.starts_with("http://")
}

/// Whether an address is just `https://host/owner/name`. Yarn puts a tarball's SHA-1 after a `#` too.
fn is_repository_page(address: &str) -> bool {
    !is_archive(address) && address.matches('/').count() == 4
}

fn is_git(reference: &str) -> bool {
    let (place, fragment) = reference.split_once('#').unwrap_or((reference, ""));
    let is_commit = |text: &str| text.len() == 40 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let shorthand = !place.contains([':', '@', ' '])
        && !place.starts_with(['.', '/', '~'])
        && place.matches('/').count() == 1
        && !is_archive(place);
    ["git+", "git:", "git@", "ssh:", "github:", "gitlab:", "bitbucket:", "gist:"].iter().any(|start| reference.starts_with(start))
        || shorthand
        // Yarn and pnpm fetch a GitHub dependency as the archive of its commit.
        || (is_address(place) && (place.ends_with(".git") || has_marker(fragment, "commit=") || (is_commit(fragment) && is_repository_page(place)) || split_at_marker(place, "/tar.gz/").is_some_and(|(_, commit)| is_commit(commit))))
}

/// Where a dependency that is asked for this way comes from.
pub(crate) fn source_of_request(reference: &str) -> Source {
    if is_git(reference) {
        Source::Git
    } else if is_address(reference) || is_archive(reference) || reference.starts_with("file:") {
        Source::Tarball
    } else {
        Source::Registry
    }
}

/// Where a package that was found at this address comes from. Registries serve tarballs too, and
/// may have any host, but their paths show the version.
pub(crate) fn source_of_address(address: &str, version: &str) -> Source {
    match source_of_request(address) {
        Source::Tarball if is_address(address) && (has_marker(address, "/-/") || address.contains(version)) => {
            Source::Registry
        }
        source => source,
    }
}

/// Whether a range can't be met by a workspace member.
pub(crate) fn is_fetched(range: &str) -> bool {
    range.starts_with("npm:") || source_of_request(range) != Source::Registry
}
