//! What one folder declares, over all its manifests and requirements files.

use std::collections::BTreeSet;

use codegenie_facts::slices::python_manifest::Manager;
use codegenie_sdk::{Repo, Report, path};

use crate::folders::{Folder, Lists, PIPFILE, PYPROJECT, SETUP_CFG};
use crate::generated::Generated;
use crate::manifest::Manifest;
use crate::pyproject::PyProject;
use crate::requirement::{Declaration, Group};
use crate::requirements_txt::{Requirements, locate};
use crate::{pipfile, setup_cfg};

/// A project itself, or a member of its workspace.
#[derive(Default)]
pub(crate) struct Member {
    pub(crate) folder: String,
    /// False if its files only configure tools.
    pub(crate) is_project: bool,
    pub(crate) name: Option<String>,
    pub(crate) license: Option<String>,
    pub(crate) requires_python: Option<String>,
    /// By its manifests.
    pub(crate) manager: Option<Manager>,
    pub(crate) workspace: Vec<String>,
    /// Without the pins of generated files.
    pub(crate) declared: Vec<Declaration>,
    pub(crate) generated: Vec<Generated>,
    pub(crate) other_sources: Vec<String>,
    /// The names that are locked against what it declares.
    pub(crate) forced: BTreeSet<String>,
    /// The files that its declarations come from, without the broken ones.
    pub(crate) files_read: Vec<String>,
    /// Those of them that say what it needs as a package, which is what a manager locks.
    pub(crate) package_files: Vec<String>,
    /// Its `Pipfile`, unless that is broken.
    pub(crate) pipfile: Option<String>,
    /// See [`Requirements::inputs`].
    pub(crate) inputs: BTreeSet<String>,
    /// See [`Requirements::claimed`].
    pub(crate) claimed: BTreeSet<String>,
}

impl Member {
    pub(crate) fn read(repo: &impl Repo, report: &mut Report, folder: &str, files: &Folder, lists: &Lists) -> Self {
        let file = |name: &str| files.names.contains(name).then(|| path::join(folder, name));
        let mut pyproject = file(PYPROJECT).map(|file| PyProject::read(repo, report, &file)).unwrap_or_default();
        let setup_cfg = file(SETUP_CFG).map(|file| setup_cfg::read(repo, report, &file)).unwrap_or_default();
        let pipfile = file(PIPFILE).map(|file| pipfile::read(repo, report, &file)).unwrap_or_default();
        if file("pdm.lock").is_some() || file("uv.lock").or(file("poetry.lock")).is_none() {
            pyproject.manifest.declared.append(&mut pyproject.declared_for_pdm);
        }

        let mut package_files =
            Vec::from_iter(pyproject.manifest.file.clone().filter(|_| pyproject.manifest.is_project));
        let mut named = named_lists(repo, report, &pyproject.manifest);
        // setuptools goes by `setup.cfg` only where `pyproject.toml` is silent.
        if setup_cfg.is_project && !pyproject.manifest.declared.iter().any(|one| one.group == Group::Main) {
            package_files.extend(setup_cfg.file.clone());
            named.extend(named_lists(repo, report, &setup_cfg));
        }
        let requirements = Requirements::read(repo, report, folder, lists, &named);
        package_files.extend(named);

        let mut member = Self {
            folder: folder.to_owned(),
            is_project: !lists.usual.is_empty() || !requirements.files_read.is_empty(),
            manager: pyproject.manager.or(file(PIPFILE).map(|_| Manager::Pipenv)),
            workspace: pyproject.workspace,
            generated: requirements.generated,
            forced: pyproject.forced.into_iter().collect(),
            files_read: requirements.files_read,
            package_files,
            pipfile: pipfile.file.clone(),
            inputs: requirements.inputs,
            claimed: requirements.claimed,
            ..Self::default()
        };
        for manifest in [pyproject.manifest, setup_cfg, pipfile] {
            member.absorb(manifest);
        }
        member.declared.extend(requirements.declared);
        member
    }

    fn absorb(&mut self, manifest: Manifest) {
        self.is_project |= manifest.is_project;
        self.name = self.name.take().or(manifest.name);
        self.license = self.license.take().or(manifest.license);
        self.requires_python = self.requires_python.take().or(manifest.requires_python);
        self.declared.extend(manifest.declared);
        self.other_sources.extend(manifest.other_sources);
        self.files_read.extend(manifest.file);
    }
}

fn named_lists(repo: &impl Repo, report: &mut Report, manifest: &Manifest) -> Vec<String> {
    let Some(file) = &manifest.file else { return Vec::new() };
    manifest.lists.iter().filter_map(|(line, written)| locate(repo, report, written, (file, *line))).collect()
}
