//! Compares the addresses of a package that has no hash, so that its address alone says what is installed.

use codegenie_document::graph::{Package, Source};

use crate::kind::Kind;
use crate::rules::{INTEGRITY_CHANGED, OTHER_COMMIT, SOURCE_CHANGED};

/// The shortest run of hexadecimal digits that is taken for a commit.
const MIN_COMMIT: usize = 7;

/// What became of a registry's package that stays on its host, with the old address and the new.
pub(super) fn compare<'a>(earlier: &'a Package, package: &'a Package) -> Option<(Kind, &'a str, &'a str)> {
    let addresses = |package: &'a Package| package.origins.iter().filter_map(|origin| origin.resolved.as_deref());
    let before = addresses(earlier).next().filter(|_| earlier.source == Some(Source::Registry))?;
    let after = addresses(package).find(|after| !addresses(earlier).any(|before| before == *after))?;
    let versions = [&earlier.version, &package.version].map(|version| version.trim_start_matches('v'));
    let is_branch = package.version.starts_with("dev-") || package.version.ends_with("-dev");
    if shape(before, versions) != shape(after, versions) {
        return Some((SOURCE_CHANGED, before, after));
    }
    let is_swapped = earlier.version == package.version && !before.eq_ignore_ascii_case(after);
    is_swapped.then_some((if is_branch { OTHER_COMMIT } else { INTEGRITY_CHANGED }, before, after))
}

/// The words of an address, without what a bump changes.
fn shape(address: &str, mut versions: [&str; 2]) -> Vec<String> {
    // One may be the start of the other.
    versions.sort_by_key(|version| std::cmp::Reverse(version.len()));
    let plain = versions.iter().fold(address.to_owned(), |address, version| address.replace(version, "*"));
    let is_commit =
        |word: &str| word.len() >= MIN_COMMIT && word.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'*');
    let words = plain.split(['/', '=', '.', '-', '#']);
    words.map(|word| if is_commit(word) { "*".to_owned() } else { word.to_lowercase() }).collect()
}
