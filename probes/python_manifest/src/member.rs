//! What one folder declares, over all its manifests and requirements files.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_facts::graph::{Role, Unlisted};
use codegenie_facts::slices::python_manifest::Manager;
use codegenie_sdk::{Repo, Report, path};

use crate::folders::{Folder, Lists, PIPFILE, PYPROJECT, SETUP_CFG};
use crate::generated::Generated;
use crate::hashed::Hashed;
use crate::manifest::{Manifest, NamedList};
use crate::pyproject::PyProject;
use crate::requirement::{Declaration, Group};
use crate::requirements_txt::{Requirements, locate};
use crate::resolution::Resolution;
use crate::{pipfile, setup_cfg, tools};

/// Of the groups that share one requirements file. Each gets a copy of what the file declares.
const MAX_GROUPS: usize = 32;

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
    pub(crate) tools: Vec<Unlisted>,
    pub(crate) generated: Vec<Generated>,
    /// By file.
    pub(crate) hashed: BTreeMap<String, Hashed>,
    /// Those of the `hashed` that only limit what others ask for.
    pub(crate) constraints: BTreeSet<String>,
    pub(crate) other_sources: Vec<String>,
    pub(crate) resolution: Resolution,
    /// A dynamic field of its `pyproject.toml` whose source is not read.
    pub(crate) unread_field: Option<&'static str>,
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
        } else {
            pyproject.manifest.tools.extend(pyproject.declared_for_pdm.into_iter().map(as_tool));
        }
        if file("uv.lock").is_some() {
            pyproject.resolution.add_uv_file(repo, &path::join(folder, "uv.toml"));
        }

        let mut package_files =
            Vec::from_iter(pyproject.manifest.file.clone().filter(|_| pyproject.manifest.is_project));
        let mut named = named_lists(repo, report, &pyproject.manifest);
        // setuptools goes by `setup.cfg` only where `pyproject.toml` is silent.
        if setup_cfg.is_project && !pyproject.manifest.declared.iter().any(|one| one.group == Group::Main) {
            package_files.extend(setup_cfg.file.clone());
            named.extend(named_lists(repo, report, &setup_cfg));
        }
        let named_files: Vec<String> = named.iter().map(|(file, _)| file.clone()).collect();
        let requirements = Requirements::read(repo, report, folder, lists, &named_files);
        package_files.extend(named_files);

        let mut member = Self {
            folder: folder.to_owned(),
            is_project: !lists.usual.is_empty()
                || !requirements.files_read.is_empty()
                || !requirements.hashed.is_empty(),
            manager: pyproject.manager.or(file(PIPFILE).map(|_| Manager::Pipenv)),
            workspace: pyproject.workspace,
            generated: requirements.generated,
            hashed: requirements.hashed,
            constraints: requirements.hashed_constraints,
            resolution: pyproject.resolution,
            unread_field: pyproject.dynamic.unread_field(&pyproject.manifest, &setup_cfg),
            files_read: requirements.files_read,
            package_files,
            tools: tools::FILES.into_iter().filter_map(file).flat_map(|file| tools::read(repo, &file)).collect(),
            pipfile: pipfile.file.clone(),
            inputs: requirements.inputs,
            claimed: requirements.claimed,
            ..Self::default()
        };
        for manifest in [pyproject.manifest, setup_cfg, pipfile] {
            member.absorb(manifest);
        }
        member.declared.extend(in_named_groups(requirements.declared, &named));
        member
    }

    fn absorb(&mut self, manifest: Manifest) {
        self.is_project |= manifest.is_project;
        self.name = self.name.take().or(manifest.name);
        self.license = self.license.take().or(manifest.license);
        self.requires_python = self.requires_python.take().or(manifest.requires_python);
        self.declared.extend(manifest.declared);
        self.tools.extend(manifest.tools);
        self.other_sources.extend(manifest.other_sources);
        self.files_read.extend(manifest.file);
    }
}

/// Each file that `manifest` takes dependencies from, and what for.
fn named_lists(repo: &impl Repo, report: &mut Report, manifest: &Manifest) -> Vec<(String, Group)> {
    let Some(file) = &manifest.file else { return Vec::new() };
    let located = |NamedList { written, line, group }: &NamedList| {
        Some((locate(repo, report, written, (file, *line))?, group.clone()))
    };
    manifest.lists.iter().filter_map(located).collect()
}

/// Puts what the `named` files declare into the groups that they are named for.
fn in_named_groups(declared: Vec<Declaration>, named: &[(String, Group)]) -> Vec<Declaration> {
    let mut groups = BTreeMap::<&str, Vec<&Group>>::new();
    for (file, group) in named {
        let known = groups.entry(file).or_default();
        if (known.len() < MAX_GROUPS || *group == Group::Main) && !known.contains(&group) {
            known.push(group);
        }
    }
    let mut grouped = Vec::with_capacity(declared.len());
    for one in declared {
        match groups.get(one.file.as_str()) {
            Some(groups) => {
                grouped.extend(groups.iter().map(|&group| Declaration { group: group.clone(), ..one.clone() }))
            }
            None => grouped.push(one),
        }
    }
    grouped
}

fn as_tool(Declaration { requirement, file, .. }: Declaration) -> Unlisted {
    Unlisted::new(file, requirement.name, requirement.specifier, Role::Tool)
}
