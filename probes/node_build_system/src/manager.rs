//! Decides which package manager a project uses.

use std::collections::BTreeSet;

use codegenie_facts::slices::node_build_system::Manager;
use codegenie_probe_common::package_json::DevEngine;
use codegenie_probe_common::projects::{Lockfile, Project, is_berry_lockfile};
use codegenie_sdk::{Confidence, Repo, Report, Result, caps, path};
use nodejs_semver::Range;

pub(crate) fn declared_version(manager: Manager, project: &Project) -> Option<String> {
    let mut fitting = declarations(project).into_iter().filter(|one| one.allows(manager));
    fitting.find_map(|one| one.version).map(str::to_owned)
}

fn install_command(manager: Manager, is_locked: bool) -> String {
    let (locked, plain) = match manager {
        Manager::Bun => ("bun install --frozen-lockfile", "bun install"),
        Manager::Pnpm => ("pnpm install --frozen-lockfile", "pnpm install"),
        Manager::YarnClassic => ("yarn install --frozen-lockfile", "yarn install"),
        Manager::YarnBerry => ("yarn install --immutable", "yarn install"),
        Manager::Npm => ("npm ci", "npm install"),
    };
    if is_locked { locked } else { plain }.to_owned()
}

/// A manager that a `package.json` asks for.
struct Declaration<'a> {
    field: &'static str,
    program: &'a str,
    /// Without its hash.
    version: Option<&'a str>,
    /// The manager that it means; both Yarns where the version doesn't tell.
    managers: &'static [Manager],
}

impl<'a> Declaration<'a> {
    fn new(field: &'static str, program: &'a str, version: Option<&'a str>) -> Option<Self> {
        let version = version.and_then(|version| version.split(['+', '#']).next()).filter(|one| !one.is_empty());
        let managers: &[Manager] = match program {
            "bun" => &[Manager::Bun],
            "pnpm" => &[Manager::Pnpm],
            "npm" => &[Manager::Npm],
            "yarn" => yarns(version),
            _ => return None,
        };
        Some(Self { field, program, version, managers })
    }

    fn allows(&self, manager: Manager) -> bool {
        self.managers.contains(&manager)
    }

    fn written(&self) -> String {
        self.version.map_or_else(|| self.program.to_owned(), |version| format!("{}@{version}", self.program))
    }
}

/// The kinds of Yarn that a version or range admits. A tag or an address is the way of Yarn 2 and later.
fn yarns(version: Option<&str>) -> &'static [Manager] {
    let Some(version) = version else { return &[Manager::YarnClassic, Manager::YarnBerry] };
    let wanted = Range::parse(version).ok().filter(|_| !version.contains([':', '/']));
    let admits = |kind| wanted.as_ref().zip(Range::parse(kind).ok()).is_some_and(|(one, kind)| one.allows_any(&kind));
    match (admits("<2.0.0-0"), admits(">=2.0.0")) {
        (true, true) => &[Manager::YarnClassic, Manager::YarnBerry],
        (true, false) => &[Manager::YarnClassic],
        (false, _) => &[Manager::YarnBerry],
    }
}

/// `packageManager`, which wins as it does in Corepack, or else the choices in `devEngines`.
fn declarations(project: &Project) -> Vec<Declaration<'_>> {
    let manifest = &project.manifest;
    let pinned = manifest.package_manager.as_deref().map(str::trim).and_then(|field| {
        let (program, version) = field.split_once('@').unwrap_or((field, ""));
        Declaration::new("packageManager", program, Some(version))
    });
    let choices = manifest.dev_package_managers.iter().filter_map(|DevEngine { name, version }| {
        Declaration::new("devEngines.packageManager", name, version.as_deref())
    });
    pinned.map_or_else(|| choices.collect(), |pinned| vec![pinned])
}

/// Knows the folders with files that only one manager leaves.
pub(crate) struct Managers {
    /// Of Yarn 2 and later.
    berry_folders: BTreeSet<String>,
    pnpm_locked_folders: BTreeSet<String>,
}

impl Managers {
    pub(crate) fn list(repo: &impl Repo) -> Result<Self> {
        let files = repo.files(&["**/.yarnrc.yml", "**/.pnp.cjs", "**/.pnp.loader.mjs", "**/.yarn/**"])?;
        let owner = |file: &String| {
            let marker = path::ancestors(file).find(|above| path::file_name(above) == ".yarn");
            path::parent(marker.unwrap_or(file)).to_owned()
        };
        let pnpm_lockfiles = repo.files(&["**/pnpm-lock.yaml"])?;
        Ok(Self {
            berry_folders: files.iter().map(owner).collect(),
            pnpm_locked_folders: pnpm_lockfiles.iter().map(|file| path::parent(file).to_owned()).collect(),
        })
    }

    pub(crate) fn install_command(&self, manager: Manager, project: &Project) -> String {
        let is_locked_apart = manager == Manager::Pnpm && self.has_pnpm_lockfile_in_each_member(project);
        install_command(manager, !project.lockfiles.is_empty() || is_locked_apart)
    }

    fn has_pnpm_lockfile_in_each_member(&self, project: &Project) -> bool {
        let is_locked = |member: &String| self.pnpm_locked_folders.contains(member);
        project.has_pnpm_workspace && !project.members.is_empty() && project.members.iter().all(is_locked)
    }

    pub(crate) fn of(&self, repo: &impl Repo, report: &mut Report, project: &Project) -> Option<Manager> {
        let declared = declarations(project);
        let Some((winner, lost)) = project.lockfiles.split_first() else {
            // No other manager reads `pnpm-workspace.yaml`, and pnpm may keep its lockfiles in the members.
            let Some(first) = declared.first() else { return project.has_pnpm_workspace.then_some(Manager::Pnpm) };
            return match first.managers {
                [only] => Some(*only),
                _ if self.berry_folders.contains(&project.folder) => Some(Manager::YarnBerry),
                _ => Some(Manager::YarnClassic),
            };
        };
        for loser in lost {
            let message = format!("{} is used in its place; remove the one that is out of date", winner.file_name());
            report
                .warn("package_manager.multi_lockfile", &project.file(loser.file_name()), message)
                .lower(Confidence::Low);
        }
        let manager = match winner {
            Lockfile::Bun | Lockfile::BunBinary => Manager::Bun,
            Lockfile::Pnpm => Manager::Pnpm,
            Lockfile::Yarn => self.yarn(repo, report, project, &declared),
            Lockfile::NpmShrinkwrap | Lockfile::Npm => Manager::Npm,
        };
        if let Some(first) = declared.first().filter(|_| !declared.iter().any(|one| one.allows(manager))) {
            let message =
                format!("`{}` is `{}`, which did not write {}", first.field, first.written(), winner.file_name());
            report
                .warn("package_manager.declaration_lockfile_disagree", &project.file("package.json"), message)
                .lower(Confidence::Medium);
        }
        Some(manager)
    }

    fn yarn(&self, repo: &impl Repo, report: &mut Report, project: &Project, declared: &[Declaration<'_>]) -> Manager {
        let lockfile = project.file("yarn.lock");
        let text = report.accept("yarn_lock", &lockfile, repo.read_text(&lockfile, caps::LOCKFILE)).unwrap_or_default();
        let is_classic = |line: &str| line.contains("yarn lockfile v1") || line.starts_with("  version \"");
        if is_berry_lockfile(&text) {
            Manager::YarnBerry
        } else if text.lines().any(is_classic) {
            Manager::YarnClassic
        } else if let Some([only]) = declared.iter().find(|one| one.program == "yarn").map(|one| one.managers) {
            *only
        } else if self.berry_folders.contains(&project.folder) {
            Manager::YarnBerry
        } else {
            let message = "nothing shows which Yarn wrote it, so Yarn 1 is assumed";
            report.warn("package_manager.yarn_variant_assumed", &lockfile, message).lower(Confidence::Medium);
            Manager::YarnClassic
        }
    }
}
