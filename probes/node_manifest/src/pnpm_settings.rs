//! What a project's `pnpm-workspace.yaml` says about how it is locked.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_probe_common::package_json::{Catalogs, Table, config_dependencies};
use codegenie_probe_common::projects::{Lockfile, Project};
use codegenie_sdk::{Repo, Result, caps, path, yaml};
use serde_json::{Map, Value};

use crate::lockfile::pnpm::{self, WORKSPACE_FILE};

#[derive(Default)]
pub(crate) struct PnpmSettings {
    pub(crate) catalogs: Catalogs,
    pub(crate) overrides: Value,
    pub(crate) config_dependencies: Table,
    shares_lockfile: Option<bool>,
}

/// The files that show how pnpm installs, in any folder.
pub(crate) struct PnpmFiles(BTreeSet<String>);

impl PnpmFiles {
    pub(crate) fn list(repo: &impl Repo) -> Result<Self> {
        Ok(Self(
            codegenie_probe_common::files_named(repo, [WORKSPACE_FILE, "pnpm-lock.yaml", ".npmrc"])?
                .into_iter()
                .collect(),
        ))
    }

    /// Empty where another manager's lockfile wins. A broken file was reported when the project was found.
    pub(crate) fn settings(&self, repo: &impl Repo, project: &Project) -> PnpmSettings {
        let file = self.0.get(&project.file(WORKSPACE_FILE)).filter(|_| may_use_pnpm(project));
        let text = file.and_then(|file| repo.read_text(file, caps::FILE).ok()).unwrap_or_default();
        let settings = yaml::parse(&text).unwrap_or_default();
        // A bare `2` or `1.10` is a number to YAML.
        let overrides = settings["overrides"].entries().filter_map(|(key, to)| Some((key.into(), to.text()?.into())));
        PnpmSettings {
            catalogs: Catalogs::of(&[&settings]),
            overrides: Value::Object(overrides.collect::<Map<_, _>>()),
            config_dependencies: config_dependencies(&settings),
            shares_lockfile: settings["sharedWorkspaceLockfile"].text().map(|shares| shares != "false"),
        }
    }

    /// The members that are installed from a lockfile of their own, sorted.
    pub(crate) fn locked_apart<'a>(
        &self,
        repo: &impl Repo,
        project: &'a Project,
        settings: &PnpmSettings,
    ) -> Vec<&'a str> {
        let lockfile = |folder: &str| self.0.get(&path::join(folder, Lockfile::Pnpm.file_name()));
        let members = project.members.iter().map(String::as_str);
        let with_lockfile: Vec<&str> = members.filter(|folder| lockfile(folder).is_some()).collect();
        if with_lockfile.is_empty() || !project.has_pnpm_workspace || !may_use_pnpm(project) {
            return Vec::new();
        }
        // The setting may also be in `.npmrc`, which is not for this probe to read. Its effect shows all the same.
        let is_shared = settings.shares_lockfile.unwrap_or_else(|| {
            let has_members = |file: &String| {
                repo.read_text(file, caps::LOCKFILE).and_then(|text| pnpm::has_members(&text)).unwrap_or(true)
            };
            !self.0.contains(&project.file(".npmrc")) || lockfile(&project.folder).is_some_and(has_members)
        });
        if is_shared { Vec::new() } else { with_lockfile }
    }
}

impl PnpmSettings {
    /// Lays its overrides over those of a `package.json`, which are by field.
    pub(crate) fn add_overrides_to(&self, fields: &mut BTreeMap<String, Value>) {
        let Some(own) = self.overrides.as_object().filter(|own| !own.is_empty()) else { return };
        if let Value::Object(all) = fields.entry("pnpm".to_owned()).or_insert_with(|| Map::new().into()) {
            all.extend(own.clone());
        }
    }
}

fn may_use_pnpm(project: &Project) -> bool {
    project.lockfiles.first().is_none_or(|kind| *kind == Lockfile::Pnpm)
}
