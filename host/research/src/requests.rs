//! Groups a repository's declarations into packages, and decides which of them a registry may hear of.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use codegenie_base::Result;
use codegenie_document::graph::{Dependency, DependencyType, Package, Source, split_id};
use codegenie_document::{Ecosystem, Snapshot};

use crate::manifest::Occurrence;
use crate::places::{self, Declaration, Place, RepositorySettings};
use crate::protocol::{Protocol, label};

const ARCHIVES: [&str; 4] = [".tgz", ".tar.gz", ".tar", ".whl"];
const LOCAL_PROTOCOLS: [&str; 4] = ["workspace:", "file:", "link:", "portal:"];

pub(crate) struct PackageRequest {
    pub(crate) id: String,
    pub(crate) ecosystem: Arc<Ecosystem>,
    pub(crate) protocol: Option<Protocol>,
    pub(crate) name: String,
    pub(crate) withheld: Option<Withheld>,
    /// Where the repository may take it from, besides the installer's default registry.
    pub(crate) places: BTreeSet<Place>,
    /// One of those for which the user's registry does not stand, so that it is not asked.
    pub(crate) elsewhere: Option<Place>,
    pub(crate) occurrences: Vec<Occurrence>,
}

/// Why no registry is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Withheld {
    Local,
    Remote,
    Invalid,
}

impl Withheld {
    /// The end of the package's id, and the warning.
    pub(crate) fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Local => {
                ("#local", "it is a folder, or the repository has a package of that name, so no registry is asked")
            }
            Self::Remote => {
                ("#remote", "it may come from git, or an address or index of its own, so no registry is asked")
            }
            Self::Invalid => ("#invalid", "no registry could have a package of that name"),
        }
    }
}

/// Sorted by id.
pub(crate) fn of(snapshot: &Snapshot) -> Result<Vec<PackageRequest>> {
    let projects = snapshot.projects_from(|probe| !snapshot.is_tooling(probe))?;
    let mut members = HashSet::new();
    for project in &projects {
        let names = project.importers.iter().flat_map(|importer| &importer.name);
        members.extend(names.map(|name| (&project.ecosystem, project.ecosystem.canonical(name))));
    }

    let repository_settings = RepositorySettings::new(&snapshot.document, &projects);
    let mut requests = BTreeMap::new();
    for project in &projects {
        let ecosystem = &project.ecosystem;
        let protocol = Protocol::of(ecosystem);
        let locked: HashMap<String, &Package> =
            project.packages.iter().map(|package| (package.id(), package)).collect();
        let redirected: HashSet<&str> = project.other_sources.iter().map(String::as_str).collect();
        let settings = repository_settings.of(project);
        for (importer, declared) in project.declared() {
            let resolved = declared.resolved.as_deref().map(split_id);
            let name = ecosystem.canonical(resolved.map_or(declared.unaliased().0, |(name, _)| name));
            let package = declared.resolved.as_ref().and_then(|id| locked.get(id).copied());
            // A name that may be private is not sent to a registry.
            let may_be_private = protocol.is_some() && package.is_some_and(|package| package.source.is_none());
            let names_source = redirected.contains(&*name);
            // A source that is an index is judged by its address, like any other registry.
            let is_from_index = protocol == Some(Protocol::Pypi) && settings.has_index() && !settings.replaces(&name);
            let withheld = origin(declared, package, members.contains(&(ecosystem, name.clone())))
                .or_else(|| (may_be_private || (names_source && !is_from_index)).then_some(Withheld::Remote))
                .or_else(|| protocol.is_some_and(|protocol| !protocol.takes_name(&name)).then_some(Withheld::Invalid));
            let places = protocol.map(|protocol| {
                let declaration =
                    Declaration { protocol, name: &name, folder: &importer.path, locked: package, names_source };
                places::of(&declaration, project, &settings)
            });
            let id = format!("{}:{name}{}", ecosystem.name, withheld.map_or("", |why| why.words().0));
            let request = requests.entry(id.clone()).or_insert_with(|| PackageRequest {
                id,
                ecosystem: Arc::clone(ecosystem),
                protocol,
                name: name.into_owned(),
                withheld,
                places: BTreeSet::new(),
                elsewhere: None,
                occurrences: Vec::new(),
            });
            request.places.extend(places.into_iter().flatten());
            request.occurrences.push(Occurrence {
                project_id: format!("{}:{}", label(ecosystem), importer.path),
                manifest: project.manifest(importer, declared),
                dependency_type: declared.kind.map_or("unknown", DependencyType::name).to_owned(),
                declared_version: declared.specifier.clone(),
                declared_name: declared.name.clone(),
                locked_version: resolved.and_then(|(_, version)| version).map(str::to_owned),
            });
        }
    }
    for request in requests.values_mut() {
        request.occurrences.sort();
    }
    Ok(requests.into_values().collect())
}

/// None for a registry.
fn origin(declared: &Dependency, locked: Option<&Package>, is_member: bool) -> Option<Withheld> {
    let specifier = declared.unaliased().1.unwrap_or_default();
    let is_path = specifier.starts_with(['.', '/'])
        || specifier.starts_with("~/")
        || (!specifier.contains(':') && ARCHIVES.iter().any(|end| specifier.ends_with(end)));
    if declared.local.is_some() || is_path || LOCAL_PROTOCOLS.iter().any(|protocol| specifier.starts_with(protocol)) {
        return Some(Withheld::Local);
    }
    // Only a lockfile shows what a catalog's entry or a patched package is.
    let is_indirect = specifier.starts_with("catalog:") || specifier.starts_with("patch:");
    let is_range = !specifier.contains([':', '/']) || (is_indirect && locked.is_some());
    match locked {
        _ if !is_range => Some(Withheld::Remote),
        Some(package) => matches!(package.source, Some(Source::Git | Source::Tarball)).then_some(Withheld::Remote),
        None => is_member.then_some(Withheld::Local),
    }
}
