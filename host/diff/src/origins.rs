//! Tells whether a package comes from somewhere else, or has other bytes.

use std::collections::BTreeSet;

use codegenie_document::Ecosystem;
use codegenie_document::graph::{Package, Project, Source};
use codegenie_document::hashes::{Hash, split_address};
use percent_encoding::percent_decode_str;

/// Stands for the place of a package that has no address.
const DEFAULT_REGISTRY: &str = "the default registry";

/// Why a change of source can't be ruled out.
pub(crate) const UNKNOWN_PLACE: &str = "where its packages come from is not known";

/// Every place that the base takes a package from.
pub(crate) struct Sources(BTreeSet<String>);

impl Sources {
    pub(crate) fn of(projects: &[Project]) -> Self {
        Self(projects.iter().flat_map(|project| &project.packages).flat_map(places).collect())
    }

    /// The old place, and a new one. A package without a predecessor may use any that the base does.
    /// A lockfile with no addresses at all was written that way by a setting, and has moved nothing.
    pub(crate) fn moved(
        &self,
        earlier: Option<&Package>,
        package: &Package,
        has_addresses: bool,
    ) -> Option<(Option<String>, String)> {
        let before = earlier.map(places).unwrap_or_default();
        let is_unknown = before.iter().all(|place| place == DEFAULT_REGISTRY);
        let is_new = |place: &String| match place.as_str() {
            _ if before.contains(place) => false,
            DEFAULT_REGISTRY => !is_unknown && (has_addresses || earlier.is_some_and(is_outside_registry)),
            // The first lockfile of a repository sets its registry.
            _ if is_unknown && !is_outside_registry(package) => {
                !self.0.contains(place)
                    && (!self.0.is_empty() || (package.source.is_some() && place.matches('/').count() > 2))
            }
            _ => true,
        };
        let after = places(package).into_iter().find(is_new)?;
        Some((before.into_iter().next(), after))
    }
}

fn is_outside_registry(package: &Package) -> bool {
    matches!(package.source, Some(Source::Git | Source::Tarball))
}

/// Whether its graph says anything of where it comes from.
pub(crate) fn has_known_place(package: &Package) -> bool {
    !places(package).is_empty()
}

fn places(package: &Package) -> BTreeSet<String> {
    let without_address = package.source.map(|source| match source {
        Source::Registry => DEFAULT_REGISTRY.to_owned(),
        Source::Tarball => "an archive".to_owned(),
        Source::Git => "a git repository".to_owned(),
    });
    if package.origins.is_empty() {
        return without_address.into_iter().collect();
    }
    let addresses = package.origins.iter().map(|origin| origin.resolved.as_deref());
    addresses
        .filter_map(|address| address.map(|address| place(package, address)).or_else(|| without_address.clone()))
        .collect()
}

/// For a registry's package, the scheme and host. For any other, the address without its commit.
fn place(package: &Package, address: &str) -> String {
    let address = split_address(address, package.source == Some(Source::Git)).0;
    let (host, rest) = address.split_at(address.match_indices('/').nth(2).map_or(address.len(), |(at, _)| at));
    match package.source {
        Some(Source::Registry) if is_its_own(package, address) => host.to_owned(),
        // It may be a registry's, whose addresses differ by name and version alone.
        None if !package.name.is_empty() && !package.version.is_empty() => {
            host.to_owned() + &rest.replace(&package.version, "*").replace(&package.name, "*")
        }
        _ => address.to_owned(),
    }
}

/// An npm registry serves `<name>/-/<file>-<version>.tgz`. An entry that names one package and fetches
/// another looks harmless in review, and has a valid hash.
fn is_its_own(package: &Package, address: &str) -> bool {
    let address = percent_decode_str(address.split('?').next().unwrap_or(address)).decode_utf8_lossy();
    // A client would resolve or drop these, and so fetch something other than what the address seems to say.
    if address.contains("/..") || address.contains(|character: char| character == '\\' || character.is_control()) {
        return false;
    }
    // GitLab has a `/-/` of its own.
    let address = address.replace("/-/packages/", "/");
    let Some((folder, file)) = address.split_once("/-/") else { return true };
    let Some(registry) = folder.strip_suffix(&package.name).and_then(|rest| rest.strip_suffix('/')) else {
        return false;
    };
    let is_scoped_namesake = registry.rsplit('/').next().is_some_and(|last| last.starts_with('@'));
    let is_this_version = |version: &str| file.ends_with(&format!("-{version}.tgz")) && !file.contains("/-/");
    !is_scoped_namesake
        && (is_this_version(&package.version) || package.version.split('+').next().is_some_and(is_this_version))
}

pub(crate) enum Bytes {
    Same,
    /// A hash from before, and its replacement, if there is one.
    Other(String, Option<String>),
    Unknown,
}

/// For two listings of one version.
pub(crate) fn compare_bytes(ecosystem: &Ecosystem, earlier: &Package, package: &Package) -> Bytes {
    let [before, after] = [earlier, package].map(|package| ecosystem.hashes(package));
    let shown = |hash: &Hash| format!("{}:{}", hash.algorithm, hash.value);
    let algorithms =
        |hashes: &BTreeSet<Hash>| hashes.iter().map(|hash| hash.algorithm.clone()).collect::<BTreeSet<_>>();
    let [had, has] = [&before, &after].map(algorithms);
    let counterpart = |new: &Hash| before.iter().find(|old| old.algorithm == new.algorithm);
    if let Some(new) = after.difference(&before).find(|new| had.contains(&new.algorithm)) {
        return Bytes::Other(counterpart(new).map(shown).unwrap_or_default(), Some(shown(new)));
    }
    let unhashed = |package: &Package| package.origins.iter().filter(|origin| origin.integrity.is_none()).count();
    // Without its strongest hash, a package can be swapped later with no change to the lockfile.
    let strongest = |hashes: &BTreeSet<Hash>| hashes.iter().filter_map(Hash::strength).max();
    let is_weaker = after.is_empty()
        || (package.origins.len() > 1 && unhashed(package) > unhashed(earlier))
        || strongest(&before).zip(strongest(&after)).is_some_and(|(was, is)| is < was);
    match before.last().filter(|_| is_weaker) {
        Some(dropped) => Bytes::Other(shown(dropped), after.last().map(shown)),
        None if has.is_subset(&had) => Bytes::Same,
        None => Bytes::Unknown,
    }
}
