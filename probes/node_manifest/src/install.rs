//! What a project's lockfiles install: usually one, or with pnpm perhaps one for each member.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_facts::graph::{LocalFolder, Project as ProjectGraph};
use codegenie_probe_common::entries::merged;
use codegenie_probe_common::sorted;
use codegenie_sdk::{Repo, Report, path};

use crate::pnpm_settings::PnpmSettings;
use crate::workspace::Workspace;
use crate::yarn_settings::YarnSettings;
use crate::{lockfile, staleness, tools};

pub(crate) struct Install {
    pub(crate) graph: ProjectGraph,
    /// Whether the graph's `lockfile` could be read.
    pub(crate) was_read: bool,
    /// Of that file's format.
    pub(crate) version: Option<String>,
    pub(crate) records_install_scripts: bool,
    /// The ids of packages that are marked as having a script, whether or not they have one.
    pub(crate) presumed_scripts: BTreeSet<String>,
}

impl Install {
    pub(crate) fn read(
        repo: &impl Repo,
        report: &mut Report,
        yarn: &mut YarnSettings,
        pnpm: &PnpmSettings,
        workspace: &Workspace<'_>,
    ) -> Self {
        let folder = &workspace.project.folder;
        let file = workspace.lockfile.map(|kind| path::relative(folder, &workspace.lockfile_path(kind)));
        let lock = lockfile::read(repo, report, yarn, workspace);
        let was_read = lock.is_some();

        let mut lock = lock.unwrap_or_default();
        let mut declared = workspace.declared(&mut lock);
        if let Some(kind) = workspace.lockfile.filter(|_| was_read) {
            staleness::check(report, pnpm, kind, workspace, &lock, &declared);
        }
        tools::report_downloads(report, workspace, &lock.tools);
        let unlisted = tools::unlisted(workspace, pnpm, &lock);
        if let Some(own) = declared.first_mut() {
            own.append(&mut lock.config_dependencies);
        }

        let mut graph = lock.graph.publish(folder, file.as_deref(), workspace.importers().zip(declared).collect());
        graph.files = Some(workspace.manifests_read().chain(file.filter(|_| was_read)).collect());
        graph.unlisted = sorted(unlisted);
        Self {
            graph,
            was_read,
            version: lock.version,
            records_install_scripts: lock.records_install_scripts,
            presumed_scripts: lock.presumed_scripts,
        }
    }

    /// Takes in the `members` that have a lockfile of their own.
    pub(crate) fn absorb(&mut self, members: Vec<Self>) {
        if members.is_empty() {
            return;
        }
        let whole = &mut self.graph;
        for Self { graph: mut part, was_read, records_install_scripts, presumed_scripts, .. } in members {
            if let Some(broken) = part.lockfile.as_ref().filter(|_| !was_read) {
                whole.incomplete.get_or_insert(format!("{} could not be read", path::join(&whole.path, broken)));
            }
            for origin in part.packages.iter_mut().flat_map(|package| &mut package.origins) {
                origin.file.clone_from(&part.lockfile);
            }
            whole.packages.extend(part.packages);
            whole.importers.extend(part.importers);
            whole.local_folders.extend(part.local_folders);
            whole.unlisted.extend(part.unlisted);
            whole.files.get_or_insert_default().extend(part.files.into_iter().flatten());
            self.records_install_scripts &= records_install_scripts;
            self.presumed_scripts.extend(presumed_scripts);
        }
        whole.packages = merged(std::mem::take(&mut whole.packages));
        whole.importers.sort_by(|a, b| (a.path != whole.path, &a.path).cmp(&(b.path != whole.path, &b.path)));
        whole.unlisted.sort();
        merge_local_folders(whole);
    }
}

/// Leaves one for each folder that is no member.
fn merge_local_folders(graph: &mut ProjectGraph) {
    let members: BTreeSet<&String> = graph.importers.iter().map(|importer| &importer.path).collect();
    let mut needs = BTreeMap::<String, Vec<String>>::new();
    for folder in graph.local_folders.drain(..).filter(|folder| !members.contains(&folder.path)) {
        needs.entry(folder.path).or_default().extend(folder.dependencies);
    }
    graph.local_folders = needs.into_iter().map(|(path, needs)| LocalFolder::new(path, sorted(needs))).collect();
}
