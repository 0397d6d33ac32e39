//! Finds the Python projects, with their members and lockfiles.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_facts::graph::Unlisted;
use codegenie_facts::slices::python_manifest::Manager;
use codegenie_probe_common::workspace_globs::{Negation, WorkspaceGlobs};
use codegenie_sdk::{Confidence, Host, Repo, Report, Result, path};

use crate::folders::{self, Folder, Lists, PYPROJECT};
use crate::member::Member;

pub(crate) struct Project {
    pub(crate) folder: String,
    pub(crate) manager: Manager,
    pub(crate) requires_python: Option<String>,
    /// By name, the main one first. Generated requirements files are the members'.
    pub(crate) lockfiles: Vec<(Format, String)>,
    /// The project itself first.
    pub(crate) members: Vec<Member>,
}

/// A lockfile's format, in order of precedence.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Format {
    Uv,
    Poetry,
    Pdm,
    Pipenv,
    Pylock,
    /// `pylock.*.toml`, which may be for any part of the project.
    NamedPylock,
}

#[derive(Default)]
pub(crate) struct Found {
    pub(crate) projects: Vec<Project>,
    /// Each `pyproject.toml` and `setup.cfg` that only configures tools.
    pub(crate) tool_settings: Vec<String>,
    /// The tools of folders that are no project.
    pub(crate) stray_tools: Vec<Unlisted>,
}

/// What the projects further up have taken.
#[derive(Default)]
struct Claims {
    folders: BTreeSet<String>,
    files: BTreeSet<String>,
    files_read: BTreeSet<String>,
}

pub(crate) fn find(host: &impl Host, report: &mut Report) -> Result<Found> {
    let folders = folders::find(host)?;
    let mut shallowest_first: Vec<(&String, &Folder)> = folders.iter().collect();
    shallowest_first.sort_by_key(|(folder, _)| path::depth(folder));

    let with_pyproject = folders.iter().filter(|(_, files)| files.names.contains(PYPROJECT));
    let packages: Vec<&str> = with_pyproject.map(|(folder, _)| folder.as_str()).collect();

    let mut found = Found::default();
    let mut claims = Claims::default();
    for (folder, files) in shallowest_first {
        let mut lockfiles = lockfiles(files);
        if claims.folders.contains(folder) && lockfiles.is_empty() {
            continue;
        }
        if let [(Format::Uv, _), (Format::Poetry, lost), ..] = &lockfiles[..] {
            let message = "its packages are not listed, because uv.lock is used in its place";
            report.warn("lockfile.multi_present", &path::join(folder, lost), message).lower(Confidence::Low);
            lockfiles.remove(1);
        }
        let own = claims.read_member(host, report, folder, files);
        if !own.is_project && lockfiles.is_empty() {
            found.tool_settings.extend(own.files_read);
            found.stray_tools.extend(own.tools);
            continue;
        }
        let others = workspace_members(host, report, &own, &folders, &packages, &mut claims);
        let by_lockfile = lockfiles.first().and_then(|(format, _)| format.manager());
        found.projects.push(Project {
            folder: folder.clone(),
            manager: by_lockfile.or(own.manager).unwrap_or(Manager::Pip),
            requires_python: own.requires_python.clone(),
            lockfiles,
            members: [own].into_iter().chain(others).collect(),
        });
    }
    Ok(found)
}

/// `packages` are the `folders` that have a `pyproject.toml`, sorted.
fn workspace_members(
    repo: &impl Repo,
    report: &mut Report,
    root: &Member,
    folders: &BTreeMap<String, Folder>,
    packages: &[&str],
    claims: &mut Claims,
) -> Vec<Member> {
    if root.workspace.is_empty() {
        return Vec::new();
    }
    let globs = WorkspaceGlobs::new(&root.folder, &root.workspace, Negation::Final);
    let globs = report.accept("workspace", &path::join(&root.folder, PYPROJECT), globs).unwrap_or_default();
    let mut members = Vec::new();
    let selected = globs.members(packages).into_iter().filter(|folder| *folder != root.folder);
    for (folder, files) in selected.filter_map(|folder| folders.get_key_value(folder)) {
        claims.folders.insert(folder.clone());
        members.push(if lockfiles(files).is_empty() {
            claims.read_member(repo, report, folder, files)
        } else {
            // It is also a project of its own, which has its other files.
            let manifest_only = Folder { names: [PYPROJECT.to_owned()].into(), lists: Lists::default() };
            Member::read(repo, report, folder, &manifest_only, &manifest_only.lists)
        });
    }
    members
}

fn lockfiles(folder: &Folder) -> Vec<(Format, String)> {
    let has_pyproject = folder.names.contains(PYPROJECT);
    let format = |name: &str| match name {
        "uv.lock" if has_pyproject => Some(Format::Uv),
        "poetry.lock" if has_pyproject => Some(Format::Poetry),
        "pdm.lock" => Some(Format::Pdm),
        "Pipfile.lock" => Some(Format::Pipenv),
        "pylock.toml" => Some(Format::Pylock),
        _ => name.starts_with("pylock.").then_some(Format::NamedPylock),
    };
    let mut lockfiles: Vec<_> = folder.names.iter().filter_map(|name| Some((format(name)?, name.clone()))).collect();
    lockfiles.sort();
    lockfiles
}

impl Claims {
    fn read_member(&mut self, repo: &impl Repo, report: &mut Report, folder: &str, files: &Folder) -> Member {
        let lists = files.lists.unclaimed(&self.files, &self.files_read);
        let member = Member::read(repo, report, folder, files, &lists);
        self.files.extend(member.claimed.iter().cloned());
        self.files_read.extend(member.files_read.iter().chain(member.hashed.keys()).cloned());
        member
    }
}

impl Format {
    fn manager(self) -> Option<Manager> {
        match self {
            Self::Uv => Some(Manager::Uv),
            Self::Poetry => Some(Manager::Poetry),
            Self::Pdm => Some(Manager::Pdm),
            Self::Pipenv => Some(Manager::Pipenv),
            Self::Pylock | Self::NamedPylock => None,
        }
    }

    /// What its diagnostics' ids start with.
    pub(crate) fn subject(self) -> &'static str {
        match self {
            Self::Uv => "uv_lock",
            Self::Poetry => "poetry_lock",
            Self::Pdm => "pdm_lock",
            Self::Pipenv => "pipfile_lock",
            Self::Pylock | Self::NamedPylock => "pylock",
        }
    }
}
