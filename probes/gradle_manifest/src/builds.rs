//! Sorts Gradle's files into builds, and into each build's modules.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_probe_common::fixtures::Fixtures;
use codegenie_sdk::{Repo, Result, path};

pub(crate) const FILES: &[&str] = &[
    "**/settings.gradle",
    "**/settings.gradle.kts",
    "**/build.gradle",
    "**/build.gradle.kts",
    "**/*.versions.toml",
    "**/gradle.properties",
    "**/gradle.lockfile",
    "**/*-gradle.lockfile",
    "**/gradle/dependency-locks/*.lockfile",
];

/// The files below one settings script. All paths are from the repository's root.
#[derive(Default)]
pub(crate) struct Build {
    pub(crate) root: String,
    pub(crate) catalogs: Vec<String>,
    /// By folder, the root first.
    pub(crate) modules: Vec<(String, Module)>,
}

#[derive(Default)]
pub(crate) struct Module {
    /// The settings first, since they name the catalogs that the others use.
    pub(crate) scripts: Vec<String>,
    pub(crate) lockfiles: Vec<String>,
}

/// The shallowest build first.
pub(crate) fn find(repo: &impl Repo, fixtures: &Fixtures) -> Result<Vec<Build>> {
    let mut modules = BTreeMap::<&str, Module>::new();
    let mut catalogs = Vec::new();
    let mut roots = BTreeSet::new();
    let files = repo.files(FILES)?;
    for file in files.iter().filter(|file| !fixtures.hold(file) && !file.ends_with(".properties")) {
        let folder = owner(file);
        let module = modules.entry(folder).or_default();
        let is_settings = path::file_name(file).starts_with("settings.gradle");
        if file.ends_with(".toml") {
            catalogs.push(file);
        } else if file.ends_with(".lockfile") {
            module.lockfiles.push(file.clone());
        } else if is_settings {
            module.scripts.insert(0, file.clone());
        } else {
            module.scripts.push(file.clone());
        }
        // `buildSrc` is a build even without settings.
        if is_settings || path::file_name(folder) == "buildSrc" {
            roots.insert(folder);
        }
    }

    let root_of = |folder| path::ancestors(folder).find(|above| roots.contains(above)).unwrap_or(folder);
    let mut builds = BTreeMap::<&str, Build>::new();
    for file in catalogs {
        builds.entry(root_of(owner(file))).or_default().catalogs.push(file.clone());
    }
    for (folder, module) in modules {
        builds.entry(root_of(folder)).or_default().modules.push((folder.to_owned(), module));
    }
    let mut builds: Vec<Build> =
        builds.into_iter().map(|(root, build)| Build { root: root.to_owned(), ..build }).collect();
    builds.sort_by_key(|build| path::depth(&build.root));
    for build in &mut builds {
        build.modules.sort_by_key(|(folder, _)| path::depth(folder));
    }
    Ok(builds)
}

/// The folder of the module that a file belongs to.
fn owner(file: &str) -> &str {
    let folder = path::parent(file);
    match path::file_name(folder) {
        "gradle" if file.ends_with(".toml") => path::parent(folder),
        "dependency-locks" if file.ends_with(".lockfile") => path::parent(path::parent(folder)),
        _ => folder,
    }
}
