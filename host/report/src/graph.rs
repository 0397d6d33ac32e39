//! The package graphs of the Node and Python raw artifacts, as one type.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use codegenie_gather::{Error, Facts, Result};
use codegenie_sdk::path;
use serde::Deserialize;
use serde_json::Value;

use crate::{items, text};

/// A longer chain is cut at its start.
const MAX_CHAIN: usize = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ecosystem {
    #[default]
    Npm,
    Pypi,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Project {
    pub(crate) path: String,
    pub(crate) lockfile: Option<String>,
    pub(crate) importers: Vec<Importer>,
    pub(crate) packages: Vec<Package>,
    pub(crate) local_folders: Vec<LocalFolder>,
    #[serde(skip)]
    pub(crate) ecosystem: Ecosystem,
    /// Its entry in the slice.
    #[serde(skip)]
    pub(crate) summary: Value,
    /// By name and specifier, the files that declare a Python dependency.
    #[serde(skip)]
    declaring_files: HashMap<(String, Option<String>), String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Importer {
    pub(crate) path: String,
    pub(crate) name: Option<String>,
    pub(crate) scripts: BTreeMap<String, String>,
    pub(crate) dependencies: Vec<Dependency>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Dependency {
    pub(crate) name: String,
    pub(crate) specifier: Option<String>,
    #[serde(rename = "type")]
    pub(crate) kind: String,
    pub(crate) resolved: Option<String>,
    pub(crate) local: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Package {
    pub(crate) name: String,
    pub(crate) version: String,
    pub(crate) source: String,
    pub(crate) dev: bool,
    pub(crate) origins: Vec<Origin>,
    pub(crate) dependencies: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Origin {
    pub(crate) resolved: Option<String>,
    pub(crate) integrity: Option<String>,
    pub(crate) line: Option<u32>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct LocalFolder {
    pub(crate) path: String,
    pub(crate) dependencies: Vec<String>,
}

/// Every project of both ecosystems.
pub(crate) fn projects(facts: &Facts) -> Result<Vec<Project>> {
    #[derive(Deserialize)]
    struct Graphs {
        projects: Vec<Project>,
    }
    let mut projects = Vec::new();
    for (probe, ecosystem) in [("node_manifest", Ecosystem::Npm), ("python_manifest", Ecosystem::Pypi)] {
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
    pub(crate) fn id(&self) -> String {
        format!("{}@{}", self.name, self.version)
    }

    pub(crate) fn line(&self) -> Option<u32> {
        self.origins.first()?.line
    }
}

impl Project {
    pub(crate) fn lockfile_path(&self) -> Option<String> {
        self.lockfile.as_ref().map(|name| path::join(&self.path, name))
    }

    /// Whether it has a lockfile that could be read.
    pub(crate) fn is_locked(&self) -> bool {
        self.summary["lockfile"]["package_count"].is_u64()
    }

    /// The file in which an importer declares a dependency.
    pub(crate) fn manifest(&self, importer: &Importer, dependency: &Dependency) -> String {
        let own = if self.ecosystem == Ecosystem::Npm { "package.json" } else { "pyproject.toml" };
        self.declaring_files
            .get(&(dependency.name.clone(), dependency.specifier.clone()))
            .filter(|_| importer.path == self.path)
            .cloned()
            .unwrap_or_else(|| path::join(&importer.path, own))
    }

    pub(crate) fn declared(&self) -> impl Iterator<Item = (&Importer, &Dependency)> {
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
