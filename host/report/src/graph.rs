//! The package graphs of the Node and Python raw artifacts, as one type.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use codegenie_gather::{Error, Facts, Result};
use codegenie_sdk::path;
use serde::Deserialize;
use serde_json::Value;

use crate::{items, text};

/// A longer chain is cut at its start.
const MAX_CHAIN: usize = 100;

/// Whose packages a project has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ecosystem {
    /// Node's, whichever manager installs them.
    #[default]
    Npm,
    /// Python's.
    Pypi,
}

/// A folder with a manifest, its members, and what its lockfile lists.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Project {
    /// Its folder.
    pub path: String,
    /// The name of the lockfile that the packages come from.
    pub lockfile: Option<String>,
    /// It and its members.
    pub importers: Vec<Importer>,
    /// One for each `name@version`.
    pub packages: Vec<Package>,
    /// Local dependencies that are no members.
    pub local_folders: Vec<LocalFolder>,
    /// Whose packages they are.
    #[serde(skip)]
    pub ecosystem: Ecosystem,
    /// Its entry in the slice.
    #[serde(skip)]
    pub summary: Value,
    /// By name and specifier, the files that declare a Python dependency.
    #[serde(skip)]
    declaring_files: HashMap<(String, Option<String>), String>,
}

/// A project or a member.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Importer {
    /// Its folder.
    pub path: String,
    /// Its name.
    pub name: Option<String>,
    /// Its scripts, by name.
    pub scripts: BTreeMap<String, String>,
    /// What it declares.
    pub dependencies: Vec<Dependency>,
}

/// One line of a manifest.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Dependency {
    /// Its name there, which may be an alias.
    pub name: String,
    /// What it asks for.
    pub specifier: Option<String>,
    /// `runtime`, `dev`, `optional` or `peer`.
    #[serde(rename = "type")]
    pub kind: String,
    /// The `name@version` that the lockfile gives it.
    pub resolved: Option<String>,
    /// Its folder, where it is one.
    pub local: Option<String>,
}

/// What a lockfile lists.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Package {
    /// Its real name.
    pub name: String,
    /// Its version, or else its reference.
    pub version: String,
    /// `registry`, `tarball` or `git`.
    pub source: String,
    /// Whether only development needs it.
    pub dev: bool,
    /// Where it is fetched from.
    pub origins: Vec<Origin>,
    /// The `name@version` of what is installed for it.
    pub dependencies: Vec<String>,
}

/// An address and hash under which a lockfile lists a package.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// The address.
    pub resolved: Option<String>,
    /// The hash.
    pub integrity: Option<String>,
    /// The line of the lockfile.
    pub line: Option<u32>,
}

/// A local dependency that is no member.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct LocalFolder {
    /// The folder.
    pub path: String,
    /// The `name@version` of what is installed for it.
    pub dependencies: Vec<String>,
}

impl Ecosystem {
    /// The probe that reads its projects.
    pub fn probe(self) -> &'static str {
        match self {
            Self::Npm => "node_manifest",
            Self::Pypi => "python_manifest",
        }
    }

    /// The usual name of a project's manifest.
    pub fn manifest_name(self) -> &'static str {
        match self {
            Self::Npm => "package.json",
            Self::Pypi => "pyproject.toml",
        }
    }

    /// `name` as its registry compares it. For Python, that is PEP 503.
    pub fn normalised(self, name: &str) -> String {
        match self {
            Self::Npm => name.to_owned(),
            Self::Pypi => {
                name.split(['-', '_', '.']).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("-").to_lowercase()
            }
        }
    }
}

/// Splits `name@version`. The name may start with the `@` of a scope, and a reference may hold more.
pub fn split_id(id: &str) -> (&str, Option<&str>) {
    let at = id.match_indices('@').map(|(at, _)| at).find(|at| *at > 0);
    at.map_or((id, None), |at| (&id[..at], Some(&id[at + 1..])))
}

impl Dependency {
    /// The name and specifier behind an `npm:` alias, else as written.
    pub fn unaliased(&self) -> (&str, Option<&str>) {
        let Some(rest) = self.specifier.as_deref().and_then(|specifier| specifier.strip_prefix("npm:")) else {
            return (&self.name, self.specifier.as_deref());
        };
        match split_id(rest) {
            // Yarn also writes a plain range after `npm:`.
            (range, None) if range.starts_with(|first: char| first.is_ascii_digit() || "^~<>=*".contains(first)) => {
                (&self.name, Some(range))
            }
            alias => alias,
        }
    }
}

/// Every project of both ecosystems.
pub fn projects(facts: &Facts) -> Result<Vec<Project>> {
    #[derive(Deserialize)]
    struct Graphs {
        projects: Vec<Project>,
    }
    let mut projects = Vec::new();
    for ecosystem in [Ecosystem::Npm, Ecosystem::Pypi] {
        let probe = ecosystem.probe();
        let Some(raw) = facts.raw.get(probe) else { continue };
        let graphs: Graphs = serde_json::from_str(raw)
            .map_err(|error| Error::failed(format!("`raw/{probe}.json` is not a package graph: {error}")))?;
        let slice = facts.document.slice(probe);
        let summaries: HashMap<&str, &Value> = match ecosystem {
            Ecosystem::Npm => items(&slice["others"])
                .iter()
                .chain([&slice["primary"]])
                .map(|one| (path::parent(text(&one["path"])), one))
                .collect(),
            Ecosystem::Pypi => items(&slice["projects"]).iter().map(|one| (text(&one["path"]), one)).collect(),
        };
        projects.extend(graphs.projects.into_iter().map(|project| {
            let summary = summaries.get(project.path.as_str()).map_or(Value::Null, |&summary| summary.clone());
            let declared = items(&summary["dependencies"]).iter();
            let declaring_files = declared
                .map(|one| {
                    (
                        (text(&one["name"]).to_owned(), one["specifier"].as_str().map(str::to_owned)),
                        text(&one["file"]).to_owned(),
                    )
                })
                .collect();
            Project { ecosystem, summary, declaring_files, ..project }
        }));
    }
    Ok(projects)
}

impl Package {
    /// `name@version`
    pub fn id(&self) -> String {
        format!("{}@{}", self.name, self.version)
    }

    pub(crate) fn line(&self) -> Option<u32> {
        self.origins.first()?.line
    }
}

impl Project {
    /// The path of the lockfile that the packages come from.
    pub fn lockfile_path(&self) -> Option<String> {
        self.lockfile.as_ref().map(|name| path::join(&self.path, name))
    }

    /// Whether it has a lockfile that could be read.
    pub fn is_locked(&self) -> bool {
        self.summary["lockfile"]["package_count"].is_u64()
    }

    /// The file in which an importer declares a dependency.
    pub fn manifest(&self, importer: &Importer, dependency: &Dependency) -> String {
        self.declaring_files
            .get(&(dependency.name.clone(), dependency.specifier.clone()))
            .filter(|_| importer.path == self.path)
            .cloned()
            .unwrap_or_else(|| path::join(&importer.path, self.ecosystem.manifest_name()))
    }

    /// Every dependency of every importer.
    pub fn declared(&self) -> impl Iterator<Item = (&Importer, &Dependency)> {
        self.importers.iter().flat_map(|importer| importer.dependencies.iter().map(move |one| (importer, one)))
    }

    /// What an install would bring in, and the graph doesn't show: dependencies that nothing locks,
    /// and folders that are no members.
    pub(crate) fn unlocked(&self) -> impl Iterator<Item = (&Importer, &Dependency)> {
        let members: BTreeSet<&String> = self.importers.iter().map(|importer| &importer.path).collect();
        self.declared().filter(move |(_, one)| {
            one.resolved.is_none() && one.local.as_ref().is_none_or(|folder| !members.contains(folder))
        })
    }

    pub(crate) fn chains(&self) -> Chains<'_> {
        let edges: HashMap<String, &Vec<String>> =
            self.packages.iter().map(|package| (package.id(), &package.dependencies)).collect();
        let direct =
            self.importers.iter().flat_map(|importer| importer.dependencies.iter().flat_map(|one| &one.resolved));
        let roots = direct.chain(self.local_folders.iter().flat_map(|folder| &folder.dependencies));
        let (mut parents, mut pending) = (HashMap::new(), roots.map(|id| (id.as_str(), None)).collect::<VecDeque<_>>());
        while let Some((id, parent)) = pending.pop_front() {
            if !parents.contains_key(id) {
                parents.insert(id, parent);
                pending.extend(edges.get(id).into_iter().copied().flatten().map(|child| (child.as_str(), Some(id))));
            }
        }
        Chains(parents)
    }
}

/// For each package that something leads to, the one before it on the shortest way.
pub(crate) struct Chains<'a>(HashMap<&'a str, Option<&'a str>>);

impl Chains<'_> {
    /// From a direct dependency to `id`; empty if none leads there.
    pub(crate) fn to(&self, id: &str) -> Vec<String> {
        let upward = std::iter::successors(self.0.get_key_value(id).map(|(id, _)| *id), |id| *self.0.get(id)?);
        let mut chain: Vec<String> = upward.take(MAX_CHAIN).map(str::to_owned).collect();
        chain.reverse();
        chain
    }
}
