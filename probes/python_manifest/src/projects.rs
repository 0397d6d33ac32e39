//! Finds the Python projects, and what each declares.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_facts::slices::python_manifest::Manager;
use codegenie_probe_common::fixtures::Fixtures;
use codegenie_probe_common::workspace_globs::{Negation, WorkspaceGlobs};
use codegenie_sdk::{Confidence, Host, Report, Result, path};

use crate::pyproject::PyProject;
use crate::requirement::Declaration;
use crate::requirements_txt::Requirements;

/// Where a project has both, the first wins.
const LOCKFILES: [(Manager, &str); 2] = [(Manager::Uv, "uv.lock"), (Manager::Poetry, "poetry.lock")];

pub(crate) struct Project {
    pub(crate) folder: String,
    pub(crate) manager: Manager,
    pub(crate) lockfile: Option<&'static str>,
    pub(crate) requires_python: Option<String>,
    /// The project itself first.
    pub(crate) members: Vec<Member>,
    /// The files that its declarations come from, without the broken ones.
    pub(crate) manifests_read: Vec<String>,
}

pub(crate) struct Found {
    pub(crate) projects: Vec<Project>,
    /// Each `pyproject.toml` that only configures tools.
    pub(crate) tool_settings: Vec<String>,
}

pub(crate) struct Member {
    pub(crate) folder: String,
    pub(crate) name: Option<String>,
    pub(crate) declared: Vec<Declaration>,
    pub(crate) other_sources: Vec<String>,
}

pub(crate) fn find(host: &impl Host, report: &mut Report) -> Result<Found> {
    let files = Fixtures::load(host)?.named(host, ["pyproject.toml", "requirements*.txt", "uv.lock", "poetry.lock"])?;
    let mut folders = BTreeMap::<(usize, &str), Vec<&String>>::new();
    for file in &files {
        folders.entry((path::depth(file), path::parent(file))).or_default().push(file);
    }
    let has = |folder: &str, name: &str| files.binary_search(&path::join(folder, name)).is_ok();

    let mut projects = Vec::new();
    let mut tool_settings = Vec::new();
    let (mut claimed_folders, mut claimed_files) = (BTreeSet::<&str>::new(), BTreeSet::<String>::new());
    for (&(_, folder), own_files) in &folders {
        let mut lockfiles =
            LOCKFILES.into_iter().filter(|(_, name)| has(folder, name) && has(folder, "pyproject.toml"));
        let lockfile = lockfiles.next();
        if claimed_folders.contains(folder) && lockfile.is_none() {
            continue;
        }
        if let Some((_, lost)) = lockfiles.next() {
            let message = "its packages are not listed, because uv.lock is used in its place";
            report.warn("lockfile.multi_present", &path::join(folder, lost), message).lower(Confidence::Low);
        }
        let pyproject = if has(folder, "pyproject.toml") {
            PyProject::read(host, report, &path::join(folder, "pyproject.toml"))
        } else {
            PyProject::default()
        };
        // A file that a project further up includes is that project's.
        let lists: Vec<&String> =
            own_files.iter().copied().filter(|file| file.ends_with(".txt") && !claimed_files.contains(*file)).collect();
        if !pyproject.is_project && lockfile.is_none() && lists.is_empty() {
            tool_settings.extend(pyproject.was_read.then(|| path::join(folder, "pyproject.toml")));
            continue;
        }
        let Requirements { declared, constraints, included, files_read: mut manifests_read } =
            Requirements::read(host, report, &lists);
        manifests_read.extend(pyproject.was_read.then(|| path::join(folder, "pyproject.toml")));
        claimed_files.extend(constraints.into_iter().chain(included));

        let globs = WorkspaceGlobs::new(folder, &pyproject.workspace, Negation::Final);
        let globs = report.accept("workspace", &path::join(folder, "pyproject.toml"), globs).unwrap_or_default();
        let others = folders
            .keys()
            .map(|&(_, other)| other)
            .filter(|&other| other != folder && globs.select(other) && has(other, "pyproject.toml"));
        let others: BTreeSet<&str> = others.collect();
        claimed_folders.extend(&others);

        let mut members = vec![Member {
            folder: folder.to_owned(),
            name: pyproject.name,
            declared: pyproject.declared.into_iter().chain(declared).collect(),
            other_sources: pyproject.other_sources,
        }];
        for other in others {
            let file = path::join(other, "pyproject.toml");
            let PyProject { name, declared, other_sources, was_read, .. } = PyProject::read(host, report, &file);
            manifests_read.extend(was_read.then_some(file));
            members.push(Member { folder: other.to_owned(), name, declared, other_sources });
        }
        let by_tables = [(Manager::Poetry, pyproject.uses_poetry), (Manager::Uv, pyproject.uses_uv)]
            .into_iter()
            .find(|(_, used)| *used);
        projects.push(Project {
            folder: folder.to_owned(),
            manager: lockfile
                .map(|(manager, _)| manager)
                .or(by_tables.map(|(manager, _)| manager))
                .unwrap_or(Manager::Pip),
            lockfile: lockfile.map(|(_, name)| name),
            requires_python: pyproject.requires_python,
            members,
            manifests_read,
        });
    }
    Ok(Found { projects, tool_settings })
}
