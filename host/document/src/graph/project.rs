//! One project, with all that the graphs say of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use codegenie_facts::graph::{Dependency, Importer, LocalFolder, Override, Package, Unlisted};
use codegenie_sdk::path;

use crate::ecosystem::Ecosystem;

/// A folder's packages of one ecosystem. Every file in it is written from the repository's root, and
/// every package and reference to one has the same spelling.
#[derive(Debug)]
pub struct Project {
    /// Whose packages they are.
    pub ecosystem: Arc<Ecosystem>,
    /// Its folder.
    pub path: String,
    /// The lockfile that the packages come from.
    pub lockfile: Option<String>,
    /// Whether it has a lockfile that could be read.
    pub is_locked: bool,
    /// Why indirect packages may be missing, other than that it has no lockfile.
    pub incomplete: Option<String>,
    /// It and its members; none if nothing says which packages are direct.
    pub importers: Vec<Importer>,
    /// One for each `name@version`.
    pub packages: Vec<Package>,
    /// Local dependencies that are no members.
    pub local_folders: Vec<LocalFolder>,
    /// What its manifest forces.
    pub overrides: Vec<Override>,
    /// The names that its settings take from elsewhere than the default registry.
    pub other_sources: Vec<String>,
    /// What its files declare, and is no package.
    pub unlisted: Vec<Unlisted>,
}

impl Project {
    /// A project with nothing in it.
    pub fn empty(ecosystem: Arc<Ecosystem>, path: String) -> Self {
        Self {
            ecosystem,
            path,
            lockfile: None,
            is_locked: false,
            incomplete: None,
            importers: Vec::new(),
            packages: Vec::new(),
            local_folders: Vec::new(),
            overrides: Vec::new(),
            other_sources: Vec::new(),
            unlisted: Vec::new(),
        }
    }

    /// The manifest of a member or local folder, or the nearest thing to one that is known.
    pub fn manifest_in(&self, folder: &str) -> String {
        let usual = self.ecosystem.usual_manifest().map(|name| path::join(folder, name));
        usual.or_else(|| self.lockfile.clone()).unwrap_or_else(|| folder.to_owned())
    }

    /// The file in which an importer declares a dependency.
    pub fn manifest(&self, importer: &Importer, dependency: &Dependency) -> String {
        dependency.file.clone().unwrap_or_else(|| self.manifest_in(&importer.path))
    }

    /// Each file that lists a package, with the first line that does.
    pub fn listings(&self, package: &Package) -> Vec<(String, Option<u32>)> {
        let usual = || self.lockfile.clone().unwrap_or_else(|| self.manifest_in(&self.path));
        let mut seen = BTreeSet::new();
        let first_in_file = package.origins.iter().filter(|origin| seen.insert(&origin.file));
        let listed: Vec<_> =
            first_in_file.map(|origin| (origin.file.clone().unwrap_or_else(usual), origin.line)).collect();
        if listed.is_empty() { vec![(usual(), None)] } else { listed }
    }

    /// The first of [`Self::listings`].
    pub fn listing(&self, package: &Package) -> (String, Option<u32>) {
        self.listings(package).swap_remove(0)
    }

    /// Every dependency of every importer.
    pub fn declared(&self) -> impl Iterator<Item = (&Importer, &Dependency)> {
        self.importers.iter().flat_map(|importer| importer.dependencies.iter().map(move |one| (importer, one)))
    }

    /// What an install would bring in, and the graph doesn't show: dependencies that nothing locks,
    /// and folders that are no members.
    pub fn unlocked(&self) -> impl Iterator<Item = (&Importer, &Dependency)> {
        let members: BTreeSet<&String> = self.importers.iter().map(|importer| &importer.path).collect();
        self.declared().filter(move |(_, one)| {
            one.resolved.is_none() && one.local.as_ref().is_none_or(|folder| !members.contains(folder))
        })
    }

    /// Why indirect packages may be missing from it, if they may.
    pub fn gap(&self) -> Option<&str> {
        let fetches = !self.packages.is_empty() || self.declared().any(|(_, one)| one.local.is_none());
        let is_unlocked = !self.is_locked && fetches && !self.ecosystem.tooling;
        self.incomplete.as_deref().or(is_unlocked.then_some("nothing locks it"))
    }

    /// Whether its graph can't tell, for some package, whether only development needs it.
    pub fn has_unknown_scope(&self) -> bool {
        self.packages.iter().any(|package| package.dev.is_none()) || self.unlocked().any(|(_, one)| one.kind.is_none())
    }
}
