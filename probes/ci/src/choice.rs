//! Picks the one command that a maintainer would name for testing, linting or building the image.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::BTreeSet;

use codegenie_probe_common::package_json::{PackageJson, Table};
use codegenie_probe_common::shell::{self, Command};
use codegenie_sdk::{Host, Repo, Report, Result, path};
use serde::Deserialize;

use crate::pipeline::{Job, Workflow};

const ON_EVERY_CHANGE: [&str; 5] =
    ["push", "pull_request", "pull_request_target", "merge_group", "merge_request_event"];
/// Words that make a `test:…` task, or a job, something other than unit tests.
const NOT_UNIT: &[&str] = &[
    "acceptance",
    "bench",
    "build",
    "check",
    "compat",
    "cypress",
    "e2e",
    "format",
    "install",
    "integration",
    "lint",
    "performance",
    "playwright",
    "prepare",
    "setup",
    "size",
    "smoke",
    "typecheck",
    "types",
    "ui",
    "update",
    "visual",
    "watch",
];
/// Words that leave `test:…` the whole suite.
const WHOLE_SUITE: [&str; 7] = ["all", "ci", "cov", "coverage", "run", "test", "tests"];

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Purpose {
    UnitTest,
    SmokeTest,
    Lint,
    /// Stands in for linting where there is nothing better.
    FormatCheck,
    ImageBuild,
}

#[derive(Deserialize)]
struct Tool {
    purpose: Purpose,
    #[serde(default)]
    commands: Vec<String>,
    #[serde(default)]
    actions: Vec<String>,
}

/// How well a command serves a purpose; later is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// A formatter's check, or an action where a command could be run by hand.
    StandIn,
    /// One part of the work, such as `lint:css`.
    Part,
    /// The tool itself.
    Tool,
    /// The project's own script for it.
    Script,
    /// A script that says exactly this, such as `test:unit`.
    Exact,
}

/// A job, with its commands split once for all purposes.
struct Scanned<'a> {
    job: &'a Job,
    on_every_change: bool,
    /// The words of the job's id and the workflow's file name.
    words: Vec<String>,
    /// Each with whether it runs in the repository's root.
    commands: Vec<(Command, bool)>,
}

pub(crate) struct Chooser<'a> {
    repo: &'a dyn Repo,
    scripts: OnceCell<Table>,
    tools: Vec<Tool>,
    jobs: Vec<Scanned<'a>>,
}

impl<'a> Chooser<'a> {
    pub(crate) fn new(host: &'a impl Host, workflows: &'a [Workflow]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Framework {
            kind: String,
            #[serde(default)]
            commands: Vec<String>,
        }
        let mut tools: Vec<Tool> = host.catalog_entries("ci_commands")?;
        let frameworks = host
            .catalog_entries::<Framework>("test_frameworks")?
            .into_iter()
            .filter(|framework| framework.kind == "unit");
        tools.extend(frameworks.map(|framework| Tool {
            purpose: Purpose::UnitTest,
            commands: framework.commands,
            actions: Vec::new(),
        }));

        let is_triggered =
            |workflow: &&Workflow| workflow.triggers.iter().any(|event| ON_EVERY_CHANGE.contains(&event.as_str()));
        let called: BTreeSet<&String> = workflows
            .iter()
            .filter(is_triggered)
            .flat_map(|workflow| &workflow.jobs)
            .filter_map(|job| job.calls.as_ref())
            .collect();
        let jobs = workflows.iter().flat_map(|workflow| {
            let triggered = is_triggered(&workflow) || called.contains(&workflow.path);
            workflow.jobs.iter().map(move |job| Scanned {
                job,
                on_every_change: triggered && !job.occasional,
                words: words(&format!("{} {}", job.id, path::file_name(&workflow.path))),
                commands: split(job),
            })
        });
        Ok(Self { repo: host, scripts: OnceCell::new(), tools, jobs: jobs.collect() })
    }

    /// Names are usually enough. Only where they aren't is the root's package.json opened, so that
    /// an edit to it rarely makes this probe run again.
    pub(crate) fn best(&self, purpose: Purpose) -> Option<String> {
        let by_name = self.best_by(purpose, |command, _| self.fit(command, purpose));
        let is_clear = by_name.as_ref().is_some_and(|(fit, _)| *fit > Fit::Part) || purpose == Purpose::SmokeTest;
        let by_content = || self.best_by(purpose, |command, at_root| self.fit_by_content(command, at_root, purpose));
        if is_clear { by_name } else { by_content() }.map(|(_, text)| text.clone())
    }

    /// Of equally good commands, the shortest, and then the first.
    fn best_by(&self, purpose: Purpose, fit: impl Fn(&Command, bool) -> Option<Fit>) -> Option<(Fit, &String)> {
        let fit = &fit;
        let candidates = self.jobs.iter().flat_map(|scanned| {
            let commands = scanned
                .commands
                .iter()
                .filter_map(move |(command, at_root)| Some((fit(command, *at_root)?, *at_root, &command.text)));
            let actions = scanned
                .job
                .actions
                .iter()
                .filter(move |uses| self.action_serves(uses, purpose))
                .map(|uses| (Fit::StandIn, true, uses));
            let has = |wanted: &[&str]| scanned.words.iter().any(|word| wanted.contains(&word.as_str()));
            let (on_topic, off_topic) = match purpose {
                Purpose::UnitTest => {
                    (has(&["test", "tests", "unit"]), has(&["e2e", "integration", "smoke", "examples"]))
                }
                Purpose::Lint => (has(&["lint"]), false),
                _ => (false, false),
            };
            commands.chain(actions).map(move |(fit, at_root, text)| {
                let merit = (
                    scanned.on_every_change,
                    !off_topic,
                    fit > Fit::StandIn,
                    at_root,
                    fit,
                    !text.contains("${{"),
                    on_topic,
                    Reverse(text.len()),
                );
                (merit, fit, text)
            })
        });
        candidates.min_by_key(|(merit, ..)| Reverse(*merit)).map(|(_, fit, text)| (fit, text))
    }

    /// Judges a script by what it runs: `test:code` may be the linter.
    fn fit_by_content(&self, command: &Command, at_root: bool, purpose: Purpose) -> Option<Fit> {
        let telling = |name: &&str| match purpose {
            Purpose::ImageBuild => {
                words(name).iter().any(|word| matches!(word.as_str(), "docker" | "image" | "container"))
            }
            _ => !matches!(*name, "install" | "build" | "test"),
        };
        let names = command.own_scripts().into_iter().filter(|_| at_root).filter(telling);
        let inner: Vec<Command> = names.flat_map(|name| shell::commands_of_script(self.scripts(), name)).collect();
        let leads_to = |purpose| inner.iter().any(|command| self.runs(command, purpose));
        let by_name = self.fit(command, purpose);
        if leads_to(purpose) {
            by_name.max(Some(Fit::Part))
        } else {
            by_name.filter(|_| {
                purpose != Purpose::UnitTest || !(leads_to(Purpose::Lint) || leads_to(Purpose::FormatCheck))
            })
        }
    }

    /// A broken package.json is for the Node probes to report.
    fn scripts(&self) -> &Table {
        self.scripts.get_or_init(|| PackageJson::read(self.repo, &mut Report::default(), ".").scripts)
    }

    fn runs(&self, command: &Command, purpose: Purpose) -> bool {
        self.tools.iter().any(|tool| tool.purpose == purpose && command.runs_any(&tool.commands))
    }

    fn fit(&self, command: &Command, purpose: Purpose) -> Option<Fit> {
        let runs = |purpose| self.runs(command, purpose);
        let as_tool = match purpose {
            Purpose::UnitTest => {
                runs(purpose) && !words(&command.text).iter().any(|word| matches!(word.as_str(), "e2e" | "smoke"))
            }
            Purpose::SmokeTest => return self.smoke_fit(command, runs(Purpose::UnitTest)),
            _ => runs(purpose),
        };
        // A filter leaves only a part of the suite, or none of it.
        let is_filtered = command
            .words
            .iter()
            .any(|word| matches!(word.split('=').next(), Some("-run" | "-bench" | "--grep" | "-k")));
        let as_task = command.tasks().into_iter().filter_map(|task| task_fit(&words(task), purpose)).max();
        let stand_in = (purpose == Purpose::Lint && runs(Purpose::FormatCheck)).then_some(Fit::StandIn);
        as_task.max(as_tool.then_some(if is_filtered { Fit::Part } else { Fit::Tool })).or(stand_in)
    }

    /// There is no tool for smoke tests: it takes a task, a script or a test run that says so.
    fn smoke_fit(&self, command: &Command, runs_tests: bool) -> Option<Fit> {
        let says_so =
            |text: &str| words(text).iter().any(|word| matches!(word.as_str(), "smoke" | "smoketest" | "smoketests"));
        let runs_file = matches!(
            command.words[0].as_str(),
            "node" | "tsx" | "ts-node" | "python" | "python3" | "playwright" | "cypress"
        );
        if command.tasks().into_iter().any(says_so) || says_so(&command.words[0]) {
            Some(Fit::Script)
        } else {
            ((runs_tests || runs_file) && command.words.iter().any(|word| says_so(word))).then_some(Fit::Tool)
        }
    }

    fn action_serves(&self, uses: &str, purpose: Purpose) -> bool {
        let name = uses.split('@').next().unwrap_or(uses);
        self.tools
            .iter()
            .filter(|tool| tool.purpose == purpose)
            .flat_map(|tool| &tool.actions)
            .any(|action| action == name || action.strip_prefix('*').is_some_and(|end| name.ends_with(end)))
    }
}

fn split(job: &Job) -> Vec<(Command, bool)> {
    let mut commands = Vec::new();
    for (index, step) in job.commands.iter().chain(&job.wrapped_commands).enumerate() {
        let mut at_root = job.elsewhere.binary_search(&index).is_err();
        for command in shell::commands(step) {
            at_root &= !matches!(command.words[0].as_str(), "cd" | "pushd");
            let stays = command.stays_in_package()
                || command
                    .words
                    .iter()
                    .any(|word| matches!(word.as_str(), "-r" | "--recursive" | "--workspaces" | "workspaces"));
            commands.push((command, at_root && stays));
        }
    }
    commands
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_ascii_lowercase)
        .collect()
}

fn task_fit(words: &[String], purpose: Purpose) -> Option<Fit> {
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    let only = |allowed: &[&str]| words.iter().all(|word| allowed.contains(&word.as_str()));
    match purpose {
        Purpose::UnitTest if has(NOT_UNIT) => None,
        Purpose::UnitTest if has(&["unit", "unittest", "unittests"]) => {
            Some(if words.len() <= 2 { Fit::Exact } else { Fit::Script })
        }
        Purpose::UnitTest if only(&WHOLE_SUITE) && has(&["test", "tests", "coverage", "cov"]) => Some(Fit::Script),
        Purpose::UnitTest => has(&["test", "tests"]).then_some(Fit::Part),
        Purpose::Lint if only(&["lint", "ci", "check", "all", "test"]) && has(&["lint"]) => Some(Fit::Script),
        Purpose::Lint if has(&["format", "fmt", "prettier"]) && has(&["check"]) && !has(&["lint"]) => {
            Some(Fit::StandIn)
        }
        Purpose::Lint => has(&["lint", "eslint"]).then_some(Fit::Part).filter(|_| !has(&["install", "staged"])),
        _ => None,
    }
}
