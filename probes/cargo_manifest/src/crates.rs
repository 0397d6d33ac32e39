//! Holds every manifest of the repository, and groups them into workspaces as Cargo does.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_sdk::graph::Importer;
use codegenie_sdk::{Refusal, Repo, caps, path};

use crate::lockfile;
use crate::manifest::{self, Manifest};
use crate::workspace::Workspace;

/// Every map is by folder.
pub(crate) struct Crates<'a> {
    manifests: BTreeMap<&'a str, Result<Manifest, Refusal>>,
    /// The workspace that a crate looks to, whether or not that takes it as a member.
    roots: BTreeMap<&'a str, &'a str>,
    /// [`Manifest::folders_by_package`], which any number of lockfiles may ask for.
    needs: BTreeMap<&'a str, BTreeMap<String, Option<String>>>,
}

/// The folders that make one project.
pub(crate) struct Group<'a> {
    pub(crate) folder: &'a str,
    pub(crate) has_lockfile: bool,
    /// `folder` first.
    pub(crate) members: Vec<&'a str>,
}

impl<'a> Crates<'a> {
    /// Reads the manifests among `files`, and fills in what they inherit.
    pub(crate) fn read(repo: &impl Repo, files: &'a [String]) -> Self {
        let mut crates = Self { manifests: BTreeMap::new(), roots: BTreeMap::new(), needs: BTreeMap::new() };
        for file in files.iter().filter(|file| path::file_name(file) == manifest::FILE) {
            let folder = path::parent(file);
            let manifest = repo.read_text(file, caps::MANIFEST).and_then(|text| Manifest::parse(folder, &text));
            crates.manifests.insert(folder, manifest);
        }
        let folders: Vec<&str> = crates.manifests.keys().copied().collect();
        for folder in folders {
            if let Some(root) = crates.find_root(folder) {
                crates.roots.insert(folder, root);
                crates.inherit(folder, root);
            }
            if let Some(needs) = crates.manifest(folder).map(Manifest::folders_by_package) {
                crates.needs.insert(folder, needs);
            }
        }
        crates
    }

    /// The manifest in `folder`, or why it can't be read; none if there is no such file.
    pub(crate) fn outcome(&self, folder: &str) -> Option<Result<&Manifest, Refusal>> {
        Some(self.manifests.get(folder)?.as_ref().map_err(Refusal::clone))
    }

    pub(crate) fn manifest(&self, folder: &str) -> Option<&Manifest> {
        self.manifests.get(folder)?.as_ref().ok()
    }

    /// For each package that the crate in `folder` declares, its folder if it has one.
    pub(crate) fn needs(&self, folder: &str) -> Option<&BTreeMap<String, Option<String>>> {
        self.needs.get(folder)
    }

    /// Whether the crate in `folder` is known to declare no package but these.
    pub(crate) fn declares_only(&self, folder: &str, names: &BTreeSet<String>) -> bool {
        self.needs(folder).is_some_and(|needs| needs.keys().all(|name| names.contains(name)))
    }

    /// The crate in `folder`, without its dependencies.
    pub(crate) fn importer(&self, folder: &str) -> Importer {
        let mut importer = Importer::new(folder);
        if let Some(manifest) = self.manifest(folder) {
            importer.name.clone_from(&manifest.name);
            // A slash is Cargo's old way to write a choice.
            let choices = |license: &String| license.split('/').map(str::trim).collect::<Vec<_>>().join(" OR ");
            importer.license = manifest.license.as_ref().map(choices);
        }
        importer
    }

    /// A group for each folder of these files that has a lockfile, or is no member of another's workspace.
    pub(crate) fn groups(&self, own_files: &[&'a str]) -> Vec<Group<'a>> {
        let mut has_lockfile = BTreeMap::<&str, bool>::new();
        for file in own_files {
            *has_lockfile.entry(path::parent(file)).or_default() |= path::file_name(file) == lockfile::FILE;
        }
        let mut members = self.members();
        members.retain(|_, root| has_lockfile.contains_key(root));

        let mut groups = BTreeMap::new();
        for (folder, has_lockfile) in has_lockfile {
            if has_lockfile || members.get(folder).is_none_or(|root| *root == folder) {
                groups.insert(folder, Group { folder, has_lockfile, members: vec![folder] });
            }
        }
        for (member, root) in members.into_iter().filter(|(member, root)| member != root) {
            if let Some(group) = groups.get_mut(root) {
                group.members.push(member);
            }
        }
        groups.into_values().collect()
    }

    /// Each member with its root: those that a workspace lists, and their path dependencies within it.
    fn members(&self) -> BTreeMap<&'a str, &'a str> {
        let is_listed = |folder, root| folder == root || self.workspace(root).is_some_and(|it| it.lists(folder));
        let mut members = self.roots.clone();
        members.retain(|folder, root| is_listed(*folder, *root));
        let mut pending: Vec<(&str, &str)> = members.iter().map(|(folder, root)| (*folder, *root)).collect();
        while let Some((folder, root)) = pending.pop() {
            let declarations = self.manifest(folder).into_iter().flat_map(|manifest| &manifest.declarations);
            let needed: BTreeSet<&str> = declarations.filter_map(|one| one.request.folder()).collect();
            for (&other, &its_root) in needed.into_iter().filter_map(|other| self.roots.get_key_value(other)) {
                if its_root == root && members.insert(other, root).is_none() {
                    pending.push((other, root));
                }
            }
        }
        members
    }

    fn workspace(&self, folder: &str) -> Option<&Workspace> {
        self.manifest(folder)?.workspace.as_ref()
    }

    /// The nearest folder that is, or that names, a workspace which doesn't exclude the crate.
    fn find_root(&self, folder: &'a str) -> Option<&'a str> {
        path::ancestors(folder).find_map(|above| {
            let manifest = self.manifest(above)?;
            let root = if manifest.workspace.is_some() { above } else { manifest.named_root.as_deref()? };
            let (&root, _) = self.manifests.get_key_value(root)?;
            (root == folder || !self.workspace(root)?.excludes(folder)).then_some(root)
        })
    }

    fn inherit(&mut self, folder: &str, root: &str) {
        let (Some(manifest), Some(workspace)) = (self.manifest(folder), self.workspace(root)) else { return };
        let license = if manifest.inherits_license { workspace.license.clone() } else { manifest.license.clone() };
        let inherited =
            manifest.declarations.iter().map(|one| workspace.dependencies.get(&one.name).filter(|_| one.inherits));
        let requests: Vec<_> = inherited.map(|request| request.cloned()).collect();

        let Some(Ok(manifest)) = self.manifests.get_mut(folder) else { return };
        manifest.license = license;
        for (declaration, request) in manifest.declarations.iter_mut().zip(requests) {
            if let Some(request) = request {
                declaration.request = request;
            }
        }
    }
}
