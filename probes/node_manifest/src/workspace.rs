//! What a project and its members declare, for a lockfile reader to resolve.

use std::collections::BTreeMap;
use std::rc::Rc;

use codegenie_facts::graph::{DependencyType, Importer};
use codegenie_probe_common::entries::{Declared, EntryId, Target};
use codegenie_probe_common::package_json::PackageJson;
use codegenie_probe_common::projects::{Lockfile, Project};
use codegenie_sdk::path;

use crate::lock::Lock;
use crate::reference;

/// The project or a member.
pub(crate) struct Member<'a> {
    pub(crate) folder: &'a str,
    /// From the lockfile's folder, as lockfiles write it: `.` for that folder itself.
    pub(crate) relative: String,
    pub(crate) manifest: &'a PackageJson,
}

impl<'a> Member<'a> {
    /// The packages and folders that it asks for.
    pub(crate) fn declarations(&self) -> impl Iterator<Item = (DependencyType, &'a str, &'a str)> {
        self.listings().filter(|(.., range)| reference::runtime(range).is_none())
    }

    /// The name and range of each runtime among its dependencies.
    pub(crate) fn runtimes(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.listings().filter_map(|(_, name, range)| Some((name, reference::runtime(range)?)))
    }

    fn listings(&self) -> impl Iterator<Item = (DependencyType, &'a str, &'a str)> {
        let manifest = self.manifest;
        let sections = [
            (DependencyType::Runtime, &manifest.dependencies),
            (DependencyType::Dev, &manifest.dev_dependencies),
            (DependencyType::Optional, &manifest.optional_dependencies),
            (DependencyType::Peer, &manifest.peer_dependencies),
        ];
        sections
            .into_iter()
            .flat_map(|(kind, table)| table.iter().map(move |(name, range)| (kind, name.as_str(), range.as_str())))
    }

    /// The ranges under which it has `name` installed.
    fn installed_ranges(&self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let manifest = self.manifest;
        let tables = [&manifest.optional_dependencies, &manifest.dependencies, &manifest.dev_dependencies];
        tables.into_iter().filter_map(move |table| table.get(name)).map(String::as_str)
    }

    /// `range`, then the others for `name`: where a manifest lists it twice, Yarn locks only one.
    pub(crate) fn ranges_of(&self, name: &'a str, range: &'a str) -> impl Iterator<Item = &'a str> {
        [range].into_iter().chain(self.installed_ranges(name).filter(move |other| *other != range))
    }
}

/// Those of a project's folders that one lockfile is for.
pub(crate) struct Workspace<'a> {
    pub(crate) project: &'a Project,
    /// The lockfile's folder.
    pub(crate) base: &'a str,
    pub(crate) lockfile: Option<Lockfile>,
    /// The one in `base` first.
    pub(crate) members: Vec<Member<'a>>,
    /// Of the whole project.
    folders_by_name: Rc<BTreeMap<&'a str, &'a str>>,
}

impl<'a> Workspace<'a> {
    pub(crate) fn new(project: &'a Project, manifests: &'a [PackageJson]) -> Self {
        let all = [(&project.folder, &project.manifest)].into_iter().chain(project.members.iter().zip(manifests));
        let members: Vec<_> = all
            .map(|(folder, manifest)| Member { folder, relative: path::relative(&project.folder, folder), manifest })
            .collect();
        let folders_by_name =
            members.iter().filter_map(|member| Some((member.manifest.name.as_deref()?, member.folder))).collect();
        let lockfile = project.lockfiles.first().copied();
        Self { project, base: &project.folder, lockfile, members, folders_by_name: Rc::new(folders_by_name) }
    }

    /// Takes out the members in `folders`, which is sorted, each as the workspace of its own `pnpm-lock.yaml`.
    pub(crate) fn split_off(&mut self, folders: &[&str]) -> Vec<Self> {
        let apart = self.members.extract_if(1.., |member| folders.binary_search(&member.folder).is_ok());
        let alone = |member: Member<'a>| Self {
            project: self.project,
            base: member.folder,
            lockfile: Some(Lockfile::Pnpm),
            members: vec![Member { relative: ".".to_owned(), ..member }],
            folders_by_name: Rc::clone(&self.folders_by_name),
        };
        apart.map(alone).collect()
    }

    pub(crate) fn lockfile_path(&self, kind: Lockfile) -> String {
        path::join(self.base, kind.file_name())
    }

    /// A folder that the lockfile names from its own.
    pub(crate) fn folder(&self, written: &str) -> Target {
        Target::folder(self.base, written)
    }

    pub(crate) fn has_member_named(&self, name: &str) -> bool {
        self.folders_by_name.contains_key(name)
    }

    /// Asks `resolve` about each member's each declaration, with its name and range.
    pub(crate) fn resolve_each(
        &self,
        mut resolve: impl FnMut(&Member<'a>, &'a str, &'a str) -> Option<EntryId>,
    ) -> Vec<Option<EntryId>> {
        let declarations =
            self.members.iter().flat_map(|member| member.declarations().map(move |declaration| (member, declaration)));
        let resolved = declarations.map(|(member, (kind, name, range))| {
            // A peer that the same manifest also installs is whatever that installs.
            resolve(
                member,
                name,
                member.installed_ranges(name).next().filter(|_| kind == DependencyType::Peer).unwrap_or(range),
            )
        });
        resolved.collect()
    }

    /// Each member's declarations. A local one that the lockfile leaves out gets an entry here.
    pub(crate) fn declared(&self, lock: &mut Lock) -> Vec<Vec<Declared>> {
        let mut resolved = std::mem::take(&mut lock.resolved).into_iter();
        let mut declare = |member: &Member<'a>, (kind, name, range): (DependencyType, &str, &str)| {
            let entry =
                resolved.next().flatten().or_else(|| Some(lock.graph.add(self.local_target(member, name, range)?)));
            // As in npm, a peer that is also a dev dependency is there for development.
            let dev = kind == DependencyType::Dev
                || (kind == DependencyType::Peer && member.manifest.dev_dependencies.contains_key(name));
            Declared {
                name: name.to_owned(),
                specifier: Some(range.to_owned()),
                kind,
                runtime: !dev,
                entries: entry.into_iter().collect(),
                file: None,
            }
        };
        let of_member = |member: &Member<'a>| {
            let mut declared: Vec<_> = member.declarations().map(|declaration| declare(member, declaration)).collect();
            declared.sort_by(|a, b| a.name.cmp(&b.name));
            declared
        };
        self.members.iter().map(of_member).collect()
    }

    fn local_target(&self, member: &Member<'_>, name: &str, range: &str) -> Option<Target> {
        match reference::local_folder(range) {
            Some(written) => Some(Target::folder(member.folder, written)),
            None => {
                let other = self
                    .folders_by_name
                    .get(name)
                    .filter(|&&folder| folder != member.folder && !reference::is_fetched(range));
                other.map(|&folder| Target::Folder(folder.to_owned()))
            }
        }
    }

    /// The members in their public form, for the graph to fill in their dependencies.
    pub(crate) fn importers(&self) -> impl Iterator<Item = Importer> {
        self.members.iter().map(|member| {
            let mut importer = Importer::new(member.folder);
            importer.name.clone_from(&member.manifest.name);
            importer.license.clone_from(&member.manifest.license);
            importer.scripts.clone_from(&member.manifest.scripts);
            importer
        })
    }

    /// Each `package.json` that is not broken, from the project's folder.
    pub(crate) fn manifests_read(&self) -> impl Iterator<Item = String> {
        let read = self.members.iter().filter(|member| member.manifest.was_read);
        read.map(|member| path::join(&path::relative(&self.project.folder, member.folder), "package.json"))
    }
}
