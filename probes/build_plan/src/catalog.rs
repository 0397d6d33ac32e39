//! The catalogs' entries. `schema/catalogs.schema.json` describes each field.

use std::collections::BTreeMap;

use codegenie_probe_common::fixtures::Fixtures;
use codegenie_probe_common::shell::Command;
use codegenie_sdk::{Host, Result, path};
use serde::Deserialize;

use crate::names::Names;

pub(crate) struct Catalog {
    pub(crate) runtimes: Vec<Runtime>,
    pub(crate) managers: Vec<Manager>,
    pub(crate) task_runners: Vec<TaskRunner>,
    pub(crate) version_managers: Vec<VersionSource>,
    pub(crate) languages: Vec<Language>,
    pub(crate) names: Names,
    pub(crate) fixtures: Fixtures,
}

impl Catalog {
    pub(crate) fn load(host: &impl Host) -> Result<Self> {
        let catalog = Self {
            runtimes: host.catalog_entries("runtimes")?,
            managers: host.catalog_entries("build_managers")?,
            task_runners: host.catalog_entries("task_runners")?,
            version_managers: host.catalog_entries("version_managers")?,
            languages: host.catalog_entries("languages")?,
            names: Names::load(host)?,
            fixtures: Fixtures::load(host)?,
        };
        let is_known = |name: &str| catalog.runtimes.iter().any(|runtime| runtime.name == name);
        if let Some(Manager { name, runtime, .. }) = catalog.managers.iter().find(|one| !is_known(&one.runtime)) {
            return Err(format!("the manager `{name}` is for `{runtime}`, which the `runtimes` catalog lacks").into());
        }
        Ok(catalog)
    }

    pub(crate) fn managers_of<'a>(&'a self, runtime: &'a Runtime) -> impl Iterator<Item = &'a Manager> + Clone {
        self.managers.iter().filter(|manager| manager.runtime == runtime.name)
    }
}

/// What a command other than the install is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Step {
    Build,
    Test,
    Lint,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Runtime {
    pub(crate) name: String,
    pub(crate) manifests: Vec<String>,
    pub(crate) without_manifest: Vec<String>,
    pub(crate) foreign: Vec<Clue>,
    pub(crate) roots: Vec<Clue>,
    pub(crate) encloses: Vec<Clue>,
    pub(crate) members: Vec<MemberList>,
    pub(crate) sources: Vec<String>,
    pub(crate) front_end: bool,
    pub(crate) settings: Vec<String>,
    pub(crate) tests: Vec<String>,
    pub(crate) test_markers: Vec<String>,
    pub(crate) entry_keys: Vec<EntryKey>,
    pub(crate) entry_points: Vec<String>,
    pub(crate) entry_markers: Vec<String>,
    pub(crate) tool_names: Vec<String>,
    pub(crate) pins: Vec<VersionSource>,
    pub(crate) constraints: Vec<VersionSource>,
    pub(crate) traits: BTreeMap<String, Vec<Clue>>,
    pub(crate) tools: BTreeMap<Step, Vec<String>>,
    pub(crate) launchers: Vec<String>,
    pub(crate) narrowing: Vec<String>,
    pub(crate) shared_flags: Vec<String>,
    pub(crate) dropped_flags: Vec<String>,
    build: Vec<Rule>,
    test: Vec<Rule>,
    lint: Vec<Rule>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Manager {
    pub(crate) name: String,
    pub(crate) ecosystem: String,
    pub(crate) runtime: String,
    pub(crate) program: Option<String>,
    pub(crate) wrapper: Option<String>,
    pub(crate) default: bool,
    pub(crate) lockfiles: Vec<String>,
    pub(crate) markers: Vec<Clue>,
    pub(crate) exec: String,
    pub(crate) scripts: Option<TaskRunner>,
    pub(crate) install: Vec<Rule>,
    build: Vec<Rule>,
    test: Vec<Rule>,
    lint: Vec<Rule>,
}

impl Manager {
    /// Its own rules for a step, and then its runtime's.
    pub(crate) fn rules<'a>(&'a self, runtime: &'a Runtime, step: Step) -> impl Iterator<Item = &'a Rule> {
        match step {
            Step::Build => self.build.iter().chain(&runtime.build),
            Step::Test => self.test.iter().chain(&runtime.test),
            Step::Lint => self.lint.iter().chain(&runtime.lint),
        }
    }

    /// Whether the command starts with its program or its wrapper.
    pub(crate) fn runs(&self, command: &Command) -> bool {
        let program = command.text.split(' ').find(|word| !word.contains('=')).map(path::file_name);
        [&self.program, &self.wrapper].into_iter().flatten().any(|name| Some(name.as_str()) == program)
    }

    /// Fills in the `{exec}` of a command.
    pub(crate) fn in_environment(&self, command: &str) -> String {
        command.replace("{exec}", &self.exec).trim_start().to_owned()
    }
}

/// A conventional command, or a part of one, and when it applies.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Rule {
    pub(crate) when: Vec<Clue>,
    pub(crate) unless: Vec<Clue>,
    pub(crate) locked: bool,
    pub(crate) for_command: Option<String>,
    pub(crate) run: String,
    pub(crate) then: Vec<Rule>,
}

/// Something that may be true of a project.
#[derive(Deserialize)]
#[serde(untagged)]
pub(crate) enum Clue {
    File(String),
    Content(Content),
    Trait { is: String },
    InTests { in_tests: String },
}

#[derive(Deserialize)]
pub(crate) struct Content {
    pub(crate) files: Vec<String>,
    pub(crate) key: Option<String>,
    pub(crate) section: Option<String>,
    #[serde(default)]
    pub(crate) keys: Vec<String>,
    #[serde(default)]
    pub(crate) contains: Vec<String>,
    #[serde(default)]
    pub(crate) in_members: bool,
}

/// Where a version is written. With only `files`, it is their first word.
#[derive(Deserialize)]
pub(crate) struct VersionSource {
    pub(crate) files: Vec<String>,
    pub(crate) key: Option<String>,
    pub(crate) named: Option<String>,
    pub(crate) after: Option<String>,
    pub(crate) row: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct EntryKey {
    pub(crate) files: Vec<String>,
    pub(crate) key: String,
}

#[derive(Deserialize)]
pub(crate) struct MemberList {
    pub(crate) files: Vec<String>,
    pub(crate) format: MemberFormat,
    #[serde(default)]
    pub(crate) key: String,
    pub(crate) except: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum MemberFormat {
    Globs,
    GoWork,
    Gradle,
    Maven,
    Solution,
}

#[derive(Deserialize)]
pub(crate) struct TaskRunner {
    pub(crate) runtime: Option<String>,
    pub(crate) files: Vec<String>,
    pub(crate) format: TaskFormat,
    #[serde(default)]
    pub(crate) key: String,
    pub(crate) run: String,
    #[serde(default)]
    pub(crate) short: BTreeMap<String, String>,
    pub(crate) run_in_members: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TaskFormat {
    Table,
    Make,
    Just,
    Tox,
}

#[derive(Deserialize)]
pub(crate) struct Language {
    pub(crate) kind: String,
    pub(crate) extensions: Vec<String>,
}
