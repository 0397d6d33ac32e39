//! The commands that install and check a repository, from what gather found before the model began.

use std::path::PathBuf;

use codegenie_gather::{Facts, Result};
use codegenie_report::graph::{self, Ecosystem};

use codegenie_sdk::path;

use crate::Options;

/// What `npm init` writes in place of a test.
const NO_TEST: &str = "no test specified";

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
    pub(crate) fn new(facts: &Facts, options: &Options) -> Result<Self> {
        let (build, ci) = (facts.document.slice("node_build_system"), facts.document.slice("ci"));
        let folder = build["path"].as_str().unwrap_or(".");
        let within = |command: &str| match folder {
            "." => command.to_owned(),
            _ => format!("cd './{}' && {command}", folder.replace('\'', r"'\''")),
        };
        let label = build["package_manager"].as_str().unwrap_or("npm");
        let (manager, is_berry) = (label.split('-').next().unwrap_or(label), label == "yarn-berry");

        let script = |name: &str| {
            let has =
                build["commands"][name].as_str().is_some_and(|body| !body.trim().is_empty() && !body.contains(NO_TEST));
            has.then(|| within(&format!("{manager} run {name}")))
        };
        // A pipeline's expression means nothing to a shell.
        let in_ci = |field: &str| {
            ci[field]
                .as_str()
                .filter(|command| !command.contains("${{") && !command.contains("<REDACTED"))
                .map(str::to_owned)
        };
        let has_only_a_stub = build["commands"]["test"].is_string();
        let gathered = [
            (script("build"), false),
            (script("lint").or_else(|| in_ci("lint_command")), false),
            (script("test").or_else(|| in_ci("unit_test_command").filter(|_| !has_only_a_stub)), true),
        ];
        let checks = match &options.verify[..] {
            [] => gathered
                .into_iter()
                .filter_map(|(command, is_test)| Some(Check { command: command?, is_test }))
                .collect(),
            own => own.iter().map(|command| Check { command: command.clone(), is_test: true }).collect(),
        };

        let projects = graph::projects(facts)?;
        let install =
            projects.iter().find(|one| one.ecosystem == Ecosystem::Npm && one.path == folder).map(|project| {
                let locked = build["install_command"].as_str().unwrap_or("npm install");
                // In CI, pnpm and Berry keep to the lockfile unless they are told not to.
                let (updating, quiet) = match manager {
                    "yarn" if is_berry => (" --no-immutable", ""),
                    "pnpm" => (" --no-frozen-lockfile", ""),
                    "npm" => ("", " --no-audit --no-fund"),
                    _ => ("", ""),
                };
                let scripts = match (options.install_scripts, is_berry) {
                    (true, _) => "",
                    (false, true) => " --mode=skip-build",
                    (false, false) => " --ignore-scripts",
                };
                Install {
                    is_needed: project.declared().next().is_some() || project.importers.len() > 1 || manager != "npm",
                    locked: within(&format!("{locked}{scripts}{quiet}")),
                    updating: within(&format!("{manager} install{updating}{scripts}{quiet}")),
                    lockfile: project.lockfile.as_ref().map(|name| path::join(folder, name)),
                }
            });
        let is_narrow = options.verify.is_empty() && folder != "." && script("test").is_some();
        Ok(Self { install, checks, scope: if is_narrow { folder.into() } else { PathBuf::new() } })
    }

    /// Whether there are tests, and they are about all of `changed` but its Markdown.
    pub(crate) fn tests(&self, changed: &[PathBuf]) -> bool {
        let is_covered =
            |path: &PathBuf| path.starts_with(&self.scope) || path.extension().is_some_and(|kind| kind == "md");
        self.checks.iter().any(|check| check.is_test) && changed.iter().all(is_covered)
    }
}
