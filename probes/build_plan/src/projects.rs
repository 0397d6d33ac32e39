//! Finds the projects that have a manifest. A folder has one for each runtime, and a workspace is one.

use std::collections::BTreeSet;

use codegenie_facts::slices::build_plan::Role;
use codegenie_probe_common::{FastMap, sorted};
use codegenie_sdk::path;

use crate::catalog::{Catalog, MemberFormat, Runtime};
use crate::clues::Site;
use crate::files::{File, Files};
use crate::{members, pattern};

pub(crate) struct Project<'a> {
    pub(crate) folder: &'a str,
    pub(crate) runtime: &'a Runtime,
    /// The other folders with a manifest that belong to it.
    pub(crate) members: Vec<&'a str>,
    pub(crate) role: Role,
    /// Whether it comes first among the projects of its folder.
    pub(crate) leads_folder: bool,
    /// The product's source files: no tests, settings, examples or tools.
    pub(crate) sources: Vec<File<'a>>,
    pub(crate) tests: Vec<File<'a>>,
    /// Each with the place of its pattern in the catalog.
    pub(crate) entry_points: Vec<(usize, File<'a>)>,
}

impl<'a> Project<'a> {
    pub(crate) fn new(folder: &'a str, runtime: &'a Runtime) -> Self {
        Self {
            folder,
            runtime,
            members: Vec::new(),
            role: Role::Main,
            leads_folder: false,
            sources: Vec::new(),
            tests: Vec::new(),
            entry_points: Vec::new(),
        }
    }

    /// Its own folder, and then its members'.
    pub(crate) fn folders(&self) -> impl Iterator<Item = &'a str> {
        std::iter::once(self.folder).chain(self.members.iter().copied())
    }

    /// Whether it only looks like one of its runtime, as Deno's source and Haskell's `package.yaml` look like Node's.
    pub(crate) fn is_foreign(&self, files: &Files<'a>) -> bool {
        let usual = self.runtime.manifests.get(..1).unwrap_or_default();
        files.matching(self.folder, usual).is_empty() && self.site(files).any(&self.runtime.foreign)
    }

    pub(crate) fn site<'s>(&'s self, files: &'s Files<'a>) -> Site<'s, 'a> {
        Site { files, runtime: self.runtime, folder: self.folder, members: &self.members, tests: &self.tests }
    }
}

pub(crate) fn find<'a>(files: &Files<'a>, catalog: &'a Catalog) -> Vec<Project<'a>> {
    let runtimes = catalog.runtimes.iter().zip(folders_with_manifests(files, catalog));
    runtimes.flat_map(|(runtime, folders)| of_runtime(files, catalog, runtime, &sorted(folders))).collect()
}

/// One list for each runtime.
fn folders_with_manifests<'a>(files: &Files<'a>, catalog: &Catalog) -> Vec<Vec<&'a str>> {
    // Every file comes through here, so it meets only the patterns that end as it does.
    let mut by_last_byte: Vec<Vec<(usize, &str, &str)>> = vec![Vec::new(); 256];
    for (index, runtime) in catalog.runtimes.iter().enumerate() {
        for manifest in &runtime.manifests {
            let bytes = match manifest.bytes().last() {
                Some(b'*') | None => 0..=u8::MAX,
                Some(last) => last..=last,
            };
            for byte in bytes {
                by_last_byte[usize::from(byte)].push((index, path::parent(manifest), path::file_name(manifest)));
            }
        }
    }
    let mut found = vec![Vec::new(); catalog.runtimes.len()];
    for &folder in &files.folders {
        for file in files.within(folder) {
            let patterns = &by_last_byte[usize::from(file.name.bytes().last().unwrap_or_default())];
            let fitting = patterns.iter().filter(|(.., name)| pattern::fits(name, file.name));
            // `requirements/requirements.txt` is the folder's above, and makes no project of its own.
            let owners = fitting.filter_map(|&(index, subfolder, _)| match subfolder {
                "." => Some((folder, index)),
                _ => (path::file_name(folder) == subfolder).then(|| (path::parent(folder), index)),
            });
            if let Some((owner, index)) = owners.min_by_key(|(owner, _)| path::depth(owner)) {
                found[index].push(owner);
            }
        }
    }
    found
}

fn of_runtime<'a>(files: &Files<'a>, catalog: &Catalog, runtime: &'a Runtime, folders: &[&'a str]) -> Vec<Project<'a>> {
    let mut outermost_first = folders.to_vec();
    outermost_first.sort_by_cached_key(|folder| path::depth(folder));
    let nests = runtime.members.iter().any(|list| list.format == MemberFormat::Maven);
    let mut projects: Vec<Project<'a>> = Vec::new();
    let mut owners = FastMap::<&str, usize>::default();
    for folder in outermost_first {
        if owners.contains_key(folder) {
            continue;
        }
        let mut project = Project::new(folder, runtime);
        let enclosing = path::ancestors(folder).find_map(|above| Some((above, *owners.get(above)?)));
        let is_part = |&(above, owner): &(&str, usize)| {
            let takes_in = || runtime.encloses.is_empty() || projects[owner].site(files).any(&runtime.encloses);
            let has_own_role = catalog.names.role_of(&path::relative(above, folder)).is_some();
            !runtime.roots.is_empty() && !has_own_role && !project.site(files).any(&runtime.roots) && takes_in()
        };
        if let Some((_, owner)) = enclosing.filter(is_part) {
            owners.insert(folder, owner);
            projects[owner].members.push(folder);
            continue;
        }
        owners.insert(folder, projects.len());
        let mut pending = BTreeSet::from([folder]);
        while let Some(parent) = pending.pop_first() {
            for member in members::listed(files, runtime, parent, folders) {
                if !owners.contains_key(member) {
                    owners.insert(member, projects.len());
                    project.members.push(member);
                    pending.extend(nests.then_some(member));
                }
            }
        }
        projects.push(project);
    }
    projects
}
