//! Works out where a repository takes each name from.

mod place;
mod repository_settings;

use std::collections::BTreeSet;

use codegenie_document::graph::{Package, Project};

use crate::protocol::Protocol;
pub(crate) use place::Place;
pub(crate) use repository_settings::{ProjectSettings, RepositorySettings};

/// It names the source of every package that is not from the public index.
const POETRY_LOCK: &str = "poetry.lock";

/// One declaration of a package that some registry serves.
pub(crate) struct Declaration<'a> {
    pub(crate) protocol: Protocol,
    pub(crate) name: &'a str,
    /// The importer's.
    pub(crate) folder: &'a str,
    pub(crate) locked: Option<&'a Package>,
    /// Whether the manifest ties it to a source of its own.
    pub(crate) names_source: bool,
}

/// Every place that it may come from. None at all means the installer's default registry.
pub(crate) fn of(declaration: &Declaration<'_>, project: &Project, settings: &ProjectSettings<'_>) -> BTreeSet<Place> {
    let mut places = BTreeSet::new();
    let mut is_public_by_lock = false;
    if let Some(package) = declaration.locked {
        for origin in &package.origins {
            let file = origin.file.as_ref().or(project.lockfile.as_ref()).map_or(project.path.as_str(), String::as_str);
            match &origin.resolved {
                Some(address) => _ = places.insert(Place::at(address, file)),
                None => is_public_by_lock |= codegenie_sdk::path::file_name(file) == POETRY_LOCK,
            }
        }
    }
    let has_address = !places.is_empty();
    match declaration.protocol {
        // npm moves a lockfile's addresses to the registry that is set, so both count.
        Protocol::Npm => places.extend(settings.npm_registries(declaration.name, declaration.folder)),
        Protocol::Pypi if has_address || (is_public_by_lock && !declaration.names_source) => return places,
        Protocol::Pypi => places.extend(settings.python_indexes(declaration.name, declaration.names_source)),
    }
    if !has_address {
        places.extend(settings.doubts(declaration.folder));
    }
    if declaration.names_source && places.is_empty() {
        places.insert(Place::Unknown("it names a source whose address is not in the repository".to_owned()));
    }
    places
}
