//! Tells whether a package comes from somewhere else.

use std::collections::BTreeSet;

use codegenie_document::graph::{Package, Source};
use codegenie_document::hashes::split_address;
use percent_encoding::percent_decode_str;

/// Stands for the place of a package that has no address.
pub(super) const DEFAULT_REGISTRY: &str = "the default registry";

/// Why a change of source can't be ruled out.
pub(super) const UNKNOWN_PLACE: &str = "where its packages come from is not known";

/// Every place that the base takes a package of one ecosystem from.
pub(super) struct Sources(BTreeSet<String>);

impl Sources {
    pub(super) fn of<'a>(packages: impl Iterator<Item = &'a Package>) -> Self {
        Self(packages.flat_map(places).collect())
    }

    /// The old place, and a new one. A package without a predecessor may use any that the base does.
    /// A lockfile with no addresses at all was written that way by a setting, and has moved nothing.
    pub(super) fn moved(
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
        let news: Vec<String> = places(package).into_iter().filter(is_new).collect();
        let candidates = if is_unknown { &self.0 } else { &before };
        let encrypted = |after: &str| candidates.get(&after.replacen("https://", "http://", 1));
        match news.iter().find(|after| encrypted(after).is_none()) {
            Some(after) => Some((before.first().cloned(), after.clone())),
            None => news.first().map(|after| (encrypted(after).cloned(), after.clone())),
        }
    }
}

fn is_outside_registry(package: &Package) -> bool {
    matches!(package.source, Some(Source::Git | Source::Tarball))
}

/// Whether its graph says anything of where it comes from.
pub(super) fn has_known_place(package: &Package) -> bool {
    !places(package).is_empty()
}

pub(super) fn places(package: &Package) -> BTreeSet<String> {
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

/// Whether two addresses differ only in that the second is encrypted.
pub(super) fn is_move_to_https(before: &str, after: &str) -> bool {
    before.split_once("http://").is_some_and(|parts| after.split_once("https://") == Some(parts))
}
