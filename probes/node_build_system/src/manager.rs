//! Decides which package manager a project uses.

use codegenie_facts::slices::node_build_system::Manager;
use codegenie_probe_common::projects::{Lockfile, Project, is_berry_lockfile};
use codegenie_sdk::{Confidence, Repo, Report, Result, caps, path};

pub(crate) fn declared_version(manager: Manager, project: &Project) -> Option<String> {
    let (_, version) = declared(project).filter(|(declared, _)| *declared == manager)?;
    Some(version.to_owned()).filter(|version| !version.is_empty())
}

pub(crate) fn install_command(manager: Manager, project: &Project) -> String {
    let (locked, plain) = match manager {
        Manager::Bun => ("bun install --frozen-lockfile", "bun install"),
        Manager::Pnpm => ("pnpm install --frozen-lockfile", "pnpm install"),
        Manager::YarnClassic => ("yarn install --frozen-lockfile", "yarn install"),
        Manager::YarnBerry => ("yarn install --immutable", "yarn install"),
        Manager::Npm => ("npm ci", "npm install"),
    };
    if project.lockfiles.is_empty() { plain } else { locked }.to_owned()
}

/// What `packageManager` names, and its version.
fn declared(project: &Project) -> Option<(Manager, &str)> {
    let field = project.manifest.package_manager.as_deref()?.trim();
    let (name, version) = field.split_once('@').unwrap_or((field, ""));
    let version = version.split(['+', '#']).next()?;
    let manager = match name {
        "bun" => Manager::Bun,
        "pnpm" => Manager::Pnpm,
        "npm" => Manager::Npm,
        "yarn" if matches!(version.trim_start_matches(['^', '~']).split('.').next(), Some("" | "0" | "1")) => {
            Manager::YarnClassic
        }
        "yarn" => Manager::YarnBerry,
        _ => return None,
    };
    Some((manager, version))
}

/// Knows the files that only Yarn 2 and later leave.
pub(crate) struct Managers {
    berry_files: Vec<String>,
}

impl Managers {
    pub(crate) fn list(repo: &impl Repo) -> Result<Self> {
        Ok(Self { berry_files: repo.files(&["**/.yarnrc.yml", "**/.pnp.cjs", "**/.pnp.loader.mjs", "**/.yarn/**"])? })
    }

    pub(crate) fn of(&self, repo: &impl Repo, report: &mut Report, project: &Project) -> Option<Manager> {
        let declared = declared(project).map(|(manager, _)| manager);
        let Some((winner, lost)) = project.lockfiles.split_first() else { return declared };
        for loser in lost {
            let message = format!("{} is used in its place; remove the one that is out of date", winner.file_name());
            report
                .warn("package_manager.multi_lockfile", &project.file(loser.file_name()), message)
                .lower(Confidence::Low);
        }
        let manager = match winner {
            Lockfile::Bun | Lockfile::BunBinary => Manager::Bun,
            Lockfile::Pnpm => Manager::Pnpm,
            Lockfile::Yarn => self.yarn(repo, report, project, declared),
            Lockfile::NpmShrinkwrap | Lockfile::Npm => Manager::Npm,
        };
        if let Some(field) =
            project.manifest.package_manager.as_ref().filter(|_| declared.is_some_and(|declared| declared != manager))
        {
            let message = format!(
                "`packageManager` is `{}`, which did not write {}",
                field.split('+').next().unwrap_or(field),
                winner.file_name()
            );
            report
                .warn("package_manager.declaration_lockfile_disagree", &project.file("package.json"), message)
                .lower(Confidence::Medium);
        }
        Some(manager)
    }

    fn yarn(&self, repo: &impl Repo, report: &mut Report, project: &Project, declared: Option<Manager>) -> Manager {
        let lockfile = project.file("yarn.lock");
        let text = report.accept("yarn_lock", &lockfile, repo.read_text(&lockfile, caps::LOCKFILE)).unwrap_or_default();
        let is_classic = |line: &str| line.contains("yarn lockfile v1") || line.starts_with("  version \"");
        let in_project = |file: &String| {
            path::below(&project.folder, file).is_some_and(|rest| !rest.contains('/') || rest.starts_with(".yarn/"))
        };
        if is_berry_lockfile(&text) {
            Manager::YarnBerry
        } else if text.lines().any(is_classic) {
            Manager::YarnClassic
        } else if let Some(yarn @ (Manager::YarnClassic | Manager::YarnBerry)) = declared {
            yarn
        } else if self.berry_files.iter().any(in_project) {
            Manager::YarnBerry
        } else {
            let message = "nothing shows which Yarn wrote it, so Yarn 1 is assumed";
            report.warn("package_manager.yarn_variant_assumed", &lockfile, message).lower(Confidence::Medium);
            Manager::YarnClassic
        }
    }
}
