//! The commands that install and check a repository, from what gather found before the model began.

use std::path::PathBuf;

use codegenie_base::Result;
use codegenie_document::Snapshot;
use codegenie_document::graph::Project;
use codegenie_document::slices::Slice;
use codegenie_document::slices::ci::Pipelines;
use codegenie_document::slices::node_build_system::{Build, BuildSystem, Manager};
use codegenie_document::slices::node_manifest::Manifests;

use crate::options::Options;

pub(crate) struct Plan {
    pub(crate) install: Option<Install>,
    pub(crate) checks: Vec<Check>,
    /// The folder that the tests are about.
    scope: PathBuf,
}

pub(crate) struct Install {
    /// Whether there was anything to install at the start. Corepack may have to fetch the manager itself.
    pub(crate) is_needed: bool,
    /// Keeps to the lockfile.
    pub(crate) locked: String,
    /// Brings the lockfile up to date with the manifests.
    pub(crate) updating: String,
    pub(crate) lockfile: Option<String>,
}

pub(crate) struct Check {
    pub(crate) command: String,
    is_test: bool,
}

impl Plan {
    pub(crate) fn new(snapshot: &Snapshot, options: &Options) -> Result<Self> {
        let build = snapshot.document.slice::<BuildSystem>()?.map(|slice| slice.primary).unwrap_or_default();
        let checks = match &options.verify[..] {
            [] => gathered_checks(&build, snapshot.document.slice()?),
            own => own.iter().map(|command| Check { command: command.clone(), is_test: true }).collect(),
        };
        let projects = snapshot.projects_from(|probe| probe == Manifests::PROBE)?;
        let project = projects.iter().find(|project| project.path == folder(&build));
        let is_narrow = options.verify.is_empty() && folder(&build) != "." && build.script("test").is_some();
        Ok(Self {
            install: project.map(|project| Install::new(&build, project, options.install_scripts)),
            checks,
            scope: if is_narrow { folder(&build).into() } else { PathBuf::new() },
        })
    }

    /// Whether there are tests, and they are about all of `changed` but its Markdown.
    pub(crate) fn tests(&self, changed: &[PathBuf]) -> bool {
        let is_covered =
            |path: &PathBuf| path.starts_with(&self.scope) || path.extension().is_some_and(|kind| kind == "md");
        self.checks.iter().any(|check| check.is_test) && changed.iter().all(is_covered)
    }
}

impl Install {
    fn new(build: &Build, project: &Project, runs_scripts: bool) -> Self {
        let manager = manager(build);
        let locked = build.install_command.as_deref().unwrap_or("npm install");
        // In CI, pnpm and Berry keep to the lockfile unless they are told not to.
        let (updating, quiet) = match manager {
            Manager::YarnBerry => (" --no-immutable", ""),
            Manager::Pnpm => (" --no-frozen-lockfile", ""),
            Manager::Npm => ("", " --no-audit --no-fund"),
            Manager::YarnClassic | Manager::Bun => ("", ""),
        };
        let scripts = match manager {
            _ if runs_scripts => "",
            Manager::YarnBerry => " --mode=skip-build",
            _ => " --ignore-scripts",
        };
        Self {
            is_needed: project.declared().next().is_some() || project.importers.len() > 1 || manager != Manager::Npm,
            locked: within(build, &format!("{locked}{scripts}{quiet}")),
            updating: within(build, &format!("{} install{updating}{scripts}{quiet}", manager.program())),
            lockfile: project.lockfile.clone(),
        }
    }
}

fn gathered_checks(build: &Build, ci: Option<Pipelines>) -> Vec<Check> {
    let script =
        |name: &str| build.script(name).map(|_| within(build, &format!("{} run {name}", manager(build).program())));
    // A pipeline's expression means nothing to a shell.
    let is_runnable = |command: &String| !command.contains("${{") && !command.contains("<REDACTED");
    let (lint_in_ci, test_in_ci) = ci.map(|ci| (ci.lint_command, ci.unit_test_command)).unwrap_or_default();
    let has_only_a_stub = build.commands.contains_key("test");
    let commands = [
        (script("build"), false),
        (script("lint").or(lint_in_ci.filter(is_runnable)), false),
        (script("test").or(test_in_ci.filter(|command| is_runnable(command) && !has_only_a_stub)), true),
    ];
    commands.into_iter().filter_map(|(command, is_test)| Some(Check { command: command?, is_test })).collect()
}

fn folder(build: &Build) -> &str {
    build.path.as_deref().unwrap_or(".")
}

fn manager(build: &Build) -> Manager {
    build.package_manager.unwrap_or(Manager::Npm)
}

fn within(build: &Build, command: &str) -> String {
    match folder(build) {
        "." => command.to_owned(),
        folder => format!("cd './{}' && {command}", folder.replace('\'', r"'\''")),
    }
}
