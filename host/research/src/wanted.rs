//! Groups a repository's declarations into packages, and decides which of them a registry may hear of.

use std::collections::{BTreeMap, HashMap, HashSet};

use codegenie_gather::{Error, Facts, Result};
use codegenie_report::graph::{self, Dependency, Ecosystem, Package, split_id};
use codegenie_report::{items, text};

use crate::manifest::Occurrence;

const MAX_NAME: usize = 214;
const ARCHIVES: [&str; 4] = [".tgz", ".tar.gz", ".tar", ".whl"];
const LOCAL_PROTOCOLS: [&str; 4] = ["workspace:", "file:", "link:", "portal:"];

pub(crate) struct Wanted {
    pub(crate) id: String,
    pub(crate) ecosystem: Ecosystem,
    pub(crate) name: String,
    pub(crate) withheld: Option<Withheld>,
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

/// The names of its registry and of its ecosystem.
pub(crate) fn labels(ecosystem: Ecosystem) -> (&'static str, &'static str) {
    match ecosystem {
        Ecosystem::Npm => ("npm", "node"),
        Ecosystem::Pypi => ("pypi", "python"),
    }
}

/// Sorted by id.
pub(crate) fn packages(facts: &Facts) -> Result<Vec<Wanted>> {
    validate(facts)?;
    let projects = graph::projects(facts)?;
    let members: HashSet<(&str, String)> = projects
        .iter()
        .flat_map(|project| project.importers.iter().map(|importer| (project.ecosystem, &importer.name)))
        .filter_map(|(ecosystem, name)| Some((labels(ecosystem).0, ecosystem.normalised(name.as_ref()?))))
        .collect();

    let mut packages = BTreeMap::new();
    for project in &projects {
        let (ecosystem, (registry, label)) = (project.ecosystem, labels(project.ecosystem));
        let locked: HashMap<String, &Package> =
            project.packages.iter().map(|package| (package.id(), package)).collect();
        let redirected: HashSet<&str> = items(&project.summary["other_sources"]).iter().map(text).collect();
        for (importer, declared) in project.declared() {
            let resolved = declared.resolved.as_deref().map(split_id);
            let name = ecosystem.normalised(resolved.map_or(declared.unaliased().0, |(name, _)| name));
            let package = declared.resolved.as_ref().and_then(|id| locked.get(id).copied());
            let withheld = origin(declared, package, members.contains(&(registry, name.clone())))
                .or_else(|| redirected.contains(name.as_str()).then_some(Withheld::Remote))
                .or_else(|| (!is_name(ecosystem, &name)).then_some(Withheld::Invalid));
            let id = format!("{registry}:{name}{}", withheld.map_or("", |why| why.words().0));
            let wanted =
                packages.entry(id.clone()).or_insert(Wanted { id, ecosystem, name, withheld, occurrences: Vec::new() });
            wanted.occurrences.push(Occurrence {
                project_id: format!("{label}:{}", importer.path),
                manifest: project.manifest(importer, declared),
                dependency_type: declared.kind.clone(),
                declared_version: declared.specifier.clone(),
                declared_name: declared.name.clone(),
                locked_version: resolved.and_then(|(_, version)| version).map(str::to_owned),
            });
        }
    }
    packages.values_mut().for_each(|wanted| wanted.occurrences.sort());
    Ok(packages.into_values().collect())
}

/// Earlier output has been held to its digests, which says nothing of its shape.
fn validate(facts: &Facts) -> Result<()> {
    const SCHEMA: &str = include_str!("../../../schema/probes/node_manifest.raw.schema.json");
    for probe in [Ecosystem::Npm, Ecosystem::Pypi].map(Ecosystem::probe) {
        let Some(raw) = facts.raw.get(probe) else { continue };
        crate::assemble::conforms(SCHEMA, raw)
            .map_err(|how| Error::failed(format!("`raw/{probe}.json` is not a package graph: {how}")))?;
    }
    Ok(())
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
        Some(package) => (package.source != "registry").then_some(Withheld::Remote),
        None => is_member.then_some(Withheld::Local),
    }
}

/// It goes into an address, so nothing in it may mean anything there.
fn is_name(ecosystem: Ecosystem, name: &str) -> bool {
    let is_part = |part: &str| {
        !part.is_empty()
            && !part.starts_with('.')
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte))
    };
    let scoped = name.strip_prefix('@').and_then(|rest| rest.split_once('/')).filter(|_| ecosystem == Ecosystem::Npm);
    name.len() <= MAX_NAME
        && scoped.map_or_else(|| is_part(name) && name != "-", |(scope, name)| is_part(scope) && is_part(name))
}
