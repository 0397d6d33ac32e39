//! Reads `composer.json`, and the fields that a lockfile's entries copy from one.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_probe_common::FastMap;
use codegenie_sdk::graph::DependencyType;
use codegenie_sdk::{Node, Refusal, Repo, Report, caps, json, path};

#[derive(Debug)]
pub(crate) struct ComposerJson {
    pub(crate) name: Option<String>,
    pub(crate) license: Option<String>,
    pub(crate) scripts: BTreeMap<String, String>,
    /// Without what the project itself stands for.
    pub(crate) requirements: Vec<Requirement>,
    /// Its own name, and those that it replaces or provides.
    pub(crate) stands_for: BTreeSet<String>,
    /// The `url` of each `path` repository, which may end in `/*`.
    path_repositories: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Requirement {
    pub(crate) name: String,
    pub(crate) constraint: String,
    pub(crate) kind: DependencyType,
    pub(crate) line: u32,
}

/// Every `composer.json` that could be read.
#[derive(Default)]
pub(crate) struct Manifests {
    by_folder: FastMap<String, ComposerJson>,
    /// By a folder, or its parent and `/*`, and then by the name of the package in it.
    by_pattern: FastMap<String, FastMap<String, String>>,
}

impl Manifests {
    pub(crate) fn read<'a>(repo: &impl Repo, report: &mut Report, files: impl Iterator<Item = &'a String>) -> Self {
        let mut manifests = Self::default();
        for file in files {
            let parsed = repo.read_text(file, caps::MANIFEST).and_then(|text| parse(&text));
            let Some(manifest) = report.accept("composer_json", file, parsed) else { continue };
            let folder = path::parent(file);
            if let Some(name) = &manifest.name {
                for pattern in [folder.to_owned(), path::join(path::parent(folder), "*")] {
                    manifests.by_pattern.entry(pattern).or_default().insert(name.clone(), folder.to_owned());
                }
            }
            manifests.by_folder.insert(folder.to_owned(), manifest);
        }
        manifests
    }

    pub(crate) fn in_folder(&self, folder: &str) -> Option<&ComposerJson> {
        self.by_folder.get(folder)
    }

    /// Finds the folder from which the `path` repositories of the project in `folder` supply a name.
    pub(crate) fn local_folders<'a>(&'a self, folder: &str) -> impl Fn(&str) -> Option<&'a String> {
        /// Each requirement is looked up in each, so their number is bounded.
        const MAX_REPOSITORIES: usize = 256;
        let written = self.in_folder(folder).into_iter().flat_map(|manifest| &manifest.path_repositories);
        let repositories: Vec<_> = written
            .filter_map(|url| self.by_pattern.get(&path::resolve(folder, url)?))
            .take(MAX_REPOSITORIES)
            .collect();
        move |name| repositories.iter().find_map(|packages| packages.get(name))
    }
}

fn parse(text: &str) -> Result<ComposerJson, Refusal> {
    let root = json::parse(text)?;
    if !root.is_map() {
        return Err(Refusal::malformed(root.line(), "it is not a JSON object"));
    }
    let name = root["name"].as_str().map(str::to_lowercase);
    let stands_for: BTreeSet<String> = stands_for(&root).chain(name.clone()).collect();
    let mut requirements = requirements(&root["require"], DependencyType::Runtime)?;
    requirements.extend(self::requirements(&root["require-dev"], DependencyType::Dev)?);
    requirements.retain(|requirement| !stands_for.contains(&requirement.name));

    let repositories = &root["repositories"];
    let repositories = repositories.items().iter().chain(repositories.entries().map(|(_, repository)| repository));
    let path_repositories = repositories.filter(|one| one["type"].as_str() == Some("path"));
    let scripts = root["scripts"].entries().map(|(name, commands)| (name.to_owned(), texts(commands).join(" && ")));
    Ok(ComposerJson {
        name,
        license: license(&root),
        scripts: scripts.collect(),
        requirements,
        stands_for,
        path_repositories: path_repositories.filter_map(|one| one["url"].to_text()).collect(),
    })
}

/// The packages of a section such as `require`.
pub(crate) fn requirements(section: &Node, kind: DependencyType) -> Result<Vec<Requirement>, Refusal> {
    // PHP writes an empty map as `[]`.
    if !(section.is_map() || section.is_null() || (section.is_list() && section.items().is_empty())) {
        return Err(Refusal::malformed(section.line(), "its requirements are not a JSON object"));
    }
    let requirement = |(name, constraint): (&str, &Node)| {
        let line = constraint.line();
        let constraint =
            constraint.to_text().ok_or_else(|| Refusal::malformed(line, "a constraint is not a string"))?;
        Ok(Requirement { name: name.to_lowercase(), constraint, kind, line })
    };
    section.entries().filter(|(name, _)| is_package(name)).map(requirement).collect()
}

/// The names that a package replaces or provides.
pub(crate) fn stands_for(package: &Node) -> impl Iterator<Item = String> {
    let names = package["replace"].entries().chain(package["provide"].entries()).map(|(name, _)| name);
    names.filter(|name| is_package(name)).map(str::to_lowercase)
}

/// Whether `name` only stands for an interface, as `psr/log-implementation` does, and so has no code.
pub(crate) fn is_virtual(name: &str) -> bool {
    name.ends_with("-implementation")
}

/// A list is a choice of licences.
pub(crate) fn license(package: &Node) -> Option<String> {
    Some(texts(&package["license"]).join(" OR ")).filter(|license| !license.is_empty())
}

/// `php`, `ext-intl` and the rest of the platform have no vendor.
fn is_package(name: &str) -> bool {
    name.contains('/')
}

/// The strings of a list, or the keys of a map, in which Symfony Flex keeps its commands.
fn texts<'a>(node: &'a Node) -> Vec<&'a str> {
    node.one_or_many().iter().filter_map(Node::as_str).chain(node.entries().map(|(key, _)| key)).collect()
}
