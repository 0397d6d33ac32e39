//! Tells whether two listings of one version have the same bytes.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use codegenie_document::Ecosystem;
use codegenie_document::graph::{Checksum, Origin, Package};
use codegenie_document::hashes::Hash;

const COMMIT: &str = "commit";

pub(super) enum Bytes {
    Same,
    /// A hash from before, and its replacement.
    Swapped(String, String),
    /// The strongest hash from before, and what is left.
    Dropped(String, Option<String>),
    /// A hash from before, and one of a file that is listed beside it now.
    OneMore(String, String),
    Unknown,
}

pub(super) fn compare(ecosystem: &Ecosystem, earlier: &Package, package: &Package) -> Bytes {
    if are_written_alike(earlier, package) {
        return Bytes::Same;
    }
    let unpatched = [earlier, package].map(without_patched_copies);
    let [earlier, package] = [&*unpatched[0], &*unpatched[1]];
    let [before, after] = [earlier, package].map(|package| ecosystem.hashes(package));
    let algorithms =
        |hashes: &BTreeSet<Hash>| hashes.iter().map(|hash| hash.algorithm.clone()).collect::<BTreeSet<_>>();
    let [had, has] = [&before, &after].map(algorithms);
    let unhashed = |package: &Package| package.origins.iter().filter(|origin| origin.integrity.is_none()).count();
    // Without its strongest hash, a package can be swapped later with no change to the lockfile.
    let strongest = |hashes: &BTreeSet<Hash>| hashes.iter().filter_map(Hash::strength).max();
    let is_weaker = after.is_empty()
        || (package.origins.len() > 1 && unhashed(package) > unhashed(earlier))
        || strongest(&before).zip(strongest(&after)).is_some_and(|(was, is)| is < was);

    if let Some(new) = after.difference(&before).find(|new| had.contains(&new.algorithm)) {
        let is_counterpart = |old: &&Hash| old.algorithm == new.algorithm;
        let replaced = before.difference(&after).find(is_counterpart);
        let old = replaced.or_else(|| before.iter().find(is_counterpart)).map(shown).unwrap_or_default();
        let is_one_more = ecosystem.several_files && replaced.is_none() && !is_weaker;
        return if is_one_more { Bytes::OneMore(old, shown(new)) } else { Bytes::Swapped(old, shown(new)) };
    }
    match before.last().filter(|_| is_weaker) {
        Some(dropped) => Bytes::Dropped(shown(dropped), after.last().map(shown)),
        None if has.is_subset(&had) => Bytes::Same,
        None => Bytes::Unknown,
    }
}

/// As nearly all are. Their hashes then need no decoding.
fn are_written_alike(earlier: &Package, package: &Package) -> bool {
    let is_alike =
        |(a, b): (&Origin, &Origin)| (&a.integrity, &a.resolved, a.patched) == (&b.integrity, &b.resolved, b.patched);
    earlier.source == package.source
        && earlier.origins.len() == package.origins.len()
        && earlier.origins.iter().zip(&package.origins).all(is_alike)
}

/// A patch is judged as a file. The package that it applies to has a hash of its own.
fn without_patched_copies(package: &Package) -> Cow<'_, Package> {
    let mut plain = Cow::Borrowed(package);
    if package.origins.iter().any(|origin| origin.patched) && !package.origins.iter().all(|origin| origin.patched) {
        plain.to_mut().origins.retain(|origin| !origin.patched);
    }
    plain
}

/// Whether any tool would give these hashes, which Yarn's of its own archives are not.
pub(super) fn are_standard(ecosystem: &Ecosystem, package: &Package) -> bool {
    ecosystem.hashes(package).iter().all(|hash| hash.strength().is_some())
}

/// The old commit and a new one, if both listings have commits and they differ.
pub(super) fn other_commit(ecosystem: &Ecosystem, earlier: &Package, package: &Package) -> Option<(String, String)> {
    if are_written_alike(earlier, package) {
        return None;
    }
    let commits = |package| ecosystem.hashes(package).into_iter().filter(|hash| hash.algorithm == COMMIT).collect();
    let [before, after]: [BTreeSet<Hash>; 2] = [earlier, package].map(commits);
    Some((shown(before.first()?), shown(after.difference(&before).next()?)))
}

/// The first checksum that is swapped or dropped, and its replacement if there is one.
pub(super) fn other_checksum<'a>(
    earlier: &'a Package,
    package: &'a Package,
) -> Option<(&'a Checksum, Option<&'a Checksum>)> {
    let before: BTreeMap<&str, &Checksum> = earlier.checksums.iter().map(|one| (one.part.as_str(), one)).collect();
    let values: BTreeSet<(&str, &str)> = earlier.checksums.iter().map(|one| (&*one.part, &*one.value)).collect();
    let mut others = package.checksums.iter().filter(|one| !values.contains(&(&one.part, &one.value)));
    let swapped = others.find_map(|new| Some((*before.get(new.part.as_str())?, Some(new))));
    let parts: BTreeSet<&str> = package.checksums.iter().map(|one| one.part.as_str()).collect();
    swapped.or_else(|| before.values().find(|old| !parts.contains(old.part.as_str())).map(|old| (*old, None)))
}

fn shown(hash: &Hash) -> String {
    format!("{}:{}", hash.algorithm, hash.value)
}
