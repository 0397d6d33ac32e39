//! Chooses a project's commands: from its scripts, else its task runner, else its CI, else convention.

use codegenie_facts::slices::build_plan::Command;
use codegenie_probe_common::shell;
use codegenie_sdk::path;

use crate::catalog::{Catalog, Manager, Runtime, Step, TaskRunner};
use crate::conventions::Conventions;
use crate::files::Files;
use crate::names::Meaning;
use crate::pipelines::{Pipelines, step_of};
use crate::projects::Project;
use crate::tasks::{Task, Tasks, is_placeholder};

const CONVENTION: &str = "convention";
/// How many source files are searched for tests that no file's name gives away.
const SOURCES_SEARCHED: usize = 200;

pub(crate) struct Commands {
    pub(crate) install: Option<Command>,
    pub(crate) build: Option<Command>,
    pub(crate) test: Option<Command>,
    pub(crate) lint: Option<Command>,
}

#[derive(Clone, Copy)]
pub(crate) struct Planner<'s, 'a> {
    pub(crate) files: &'s Files<'a>,
    pub(crate) catalog: &'s Catalog,
    pub(crate) pipelines: &'s Pipelines<'a>,
}

impl<'a> Planner<'_, 'a> {
    pub(crate) fn commands(&self, project: &Project<'a>, manager: &Manager) -> Commands {
        let read = |runner| Some((runner, Tasks::read(self.files, runner, project.folder)?));
        let is_for_it = |runner: &&TaskRunner| runner.runtime.as_ref().is_none_or(|name| *name == manager.runtime);
        let chooser = Chooser {
            planner: *self,
            project,
            manager,
            scripts: manager.scripts.as_ref().and_then(read),
            runners: self.catalog.task_runners.iter().filter(is_for_it).filter_map(read).collect(),
        };
        let test = chooser.choose(Step::Test, &[]);
        let build = chooser.choose(Step::Build, &runs(&[&test]));
        let lint = chooser.choose(Step::Lint, &runs(&[&test, &build]));
        let install = chooser.conventions(&runs(&[&test, &build, &lint])).command(manager.install.iter());
        let install = install.map(|run| chooser.through_wrapper(chooser.here(run, CONVENTION.to_owned())));
        Commands { install, build, test, lint }
    }
}

fn runs<'c>(commands: &[&'c Option<Command>]) -> Vec<&'c str> {
    commands.iter().copied().flatten().map(|command| command.run.as_str()).collect()
}

struct Chooser<'s, 'a> {
    planner: Planner<'s, 'a>,
    project: &'s Project<'a>,
    manager: &'s Manager,
    scripts: Option<(&'s TaskRunner, Tasks<'s>)>,
    runners: Vec<(&'s TaskRunner, Tasks<'s>)>,
}

impl<'s, 'a> Chooser<'s, 'a> {
    fn choose(&self, step: Step, chosen: &[&str]) -> Option<Command> {
        let command = self
            .own_script(step)
            .or_else(|| self.runners.iter().find_map(|(runner, tasks)| self.runner_task(step, runner, tasks)))
            .or_else(|| self.members_script(step))
            .or_else(|| self.in_pipeline(step))
            .or_else(|| self.by_convention(step, chosen))?;
        Some(self.through_wrapper(command))
    }

    fn task_names(&self, step: Step) -> &'s [String] {
        self.planner.catalog.names.list(match step {
            Step::Build => Meaning::BuildTask,
            Step::Test => Meaning::TestTask,
            Step::Lint => Meaning::LintTask,
        })
    }

    fn own_script(&self, step: Step) -> Option<Command> {
        let (runner, tasks) = self.scripts.as_ref()?;
        let named = self.task_names(step).iter().filter_map(|name| tasks.get(name));
        let real = named.filter(|task| !is_placeholder(&tasks.commands(task)));
        let rewrites = |task: &&Task<'_>| {
            let mut words = tasks.commands(task).into_iter().flat_map(|command| command.words);
            words.any(|word| self.planner.catalog.names.is(Meaning::RewritingFlag, &word))
        };
        let task = real.min_by_key(|task| step == Step::Lint && rewrites(task))?;
        Some(self.invocation(runner, tasks, task))
    }

    /// A runner serves the whole folder, so its task is this project's only if it runs no other's tools instead.
    fn runner_task(&self, step: Step, runner: &TaskRunner, tasks: &Tasks<'_>) -> Option<Command> {
        let catalog = self.planner.catalog;
        self.task_names(step).iter().filter_map(|name| tasks.get(name)).find_map(|task| {
            let commands = tasks.commands(task);
            let expanded = tasks.variables_used(task).into_iter().flat_map(str::split_whitespace);
            let mut words = commands.iter().flat_map(|command| command.text.split(' ')).chain(expanded);
            if is_placeholder(&commands) || words.any(|word| catalog.names.is(Meaning::NotLocal, word)) {
                return None;
            }
            let uses = |runtime: &Runtime| commands.iter().any(|command| self.belongs_to(runtime, command));
            let is_its_own = runner.runtime.is_some()
                || uses(self.project.runtime)
                || (self.project.leads_folder && !catalog.runtimes.iter().any(uses));
            let mut command = self.invocation(runner, tasks, task);
            if commands.iter().any(|command| self.needs_environment(command)) && runner.runtime.is_none() {
                command.run = self.in_environment(&command.run);
            }
            is_its_own.then_some(command)
        })
    }

    fn belongs_to(&self, runtime: &Runtime, command: &shell::Command) -> bool {
        let program = command.text.split(' ').next().map(path::file_name);
        step_of(runtime, command).is_some()
            || runtime.launchers.iter().any(|name| Some(name.as_str()) == program)
            || self.planner.catalog.managers_of(runtime).any(|manager| manager.runs(command))
    }

    /// Whether it names a tool that only the install puts on the path, with nothing in front to find it.
    fn needs_environment(&self, command: &shell::Command) -> bool {
        let runtime = self.project.runtime;
        let Some(first) = command.text.split(' ').find(|word| !word.contains('=')) else { return false };
        let mut launchers = self
            .planner
            .catalog
            .managers_of(runtime)
            .flat_map(|manager| manager.program.as_deref().into_iter().chain(manager.exec.split(' ').next()));
        let finds_itself = first.contains(['/', '$'])
            || launchers.any(|launcher| launcher == first)
            || runtime.launchers.iter().any(|launcher| launcher == first);
        !self.manager.exec.is_empty() && !finds_itself && step_of(runtime, command).is_some()
    }

    /// Variables that lead a command must lead the launcher too, unless that is a command of its own.
    fn in_environment(&self, run: &str) -> String {
        let exec = &self.manager.exec;
        let variables: usize = run.split(' ').take_while(|word| word.contains('=')).map(|word| word.len() + 1).sum();
        match run.split_at_checked(variables) {
            Some((variables, rest)) if !exec.ends_with("&&") => format!("{variables}{exec} {rest}"),
            _ => format!("{exec} {run}"),
        }
    }

    /// A member's placeholder would fail a run over all of them, so then the first real script stands alone.
    fn members_script(&self, step: Step) -> Option<Command> {
        let runner = self.manager.scripts.as_ref()?;
        let in_all = runner.run_in_members.as_ref()?;
        let name = self.task_names(step).first()?;
        let mut first = None;
        let mut has_placeholder = false;
        for &member in &self.project.members {
            let Some(tasks) = Tasks::read(self.planner.files, runner, member) else { continue };
            let Some(task) = tasks.get(name) else { continue };
            let commands = tasks.commands(task);
            if is_placeholder(&commands) {
                has_placeholder |= commands.iter().any(|command| command.text == "exit 1");
            } else if first.is_none()
                && self.planner.catalog.names.role_of(&path::relative(self.project.folder, member)).is_none()
            {
                first = Some(Command { cwd: member.to_owned(), ..self.invocation(runner, &tasks, task) });
            }
        }
        let first = first?;
        Some(if has_placeholder { first } else { self.here(in_all.replace("{}", name), first.source) })
    }

    fn in_pipeline(&self, step: Step) -> Option<Command> {
        let mut command = self.planner.pipelines.best(self.project, step)?;
        if shell::commands(&command.run).iter().any(|command| self.needs_environment(command)) {
            command.run = self.in_environment(&command.run);
        }
        Some(command)
    }

    fn by_convention(&self, step: Step, chosen: &[&str]) -> Option<Command> {
        let runtime = self.project.runtime;
        if step == Step::Test && !self.has_tests() {
            return None;
        }
        let mut run = self.conventions(chosen).command(self.manager.rules(runtime, step))?;
        // What can't be tested without a feature can't be built without it.
        let tested: Vec<&str> = chosen.first().map(|test| test.split(' ').collect()).unwrap_or_default();
        for pair in tested.windows(2).filter(|pair| runtime.shared_flags.iter().any(|flag| flag == pair[0])) {
            run = format!("{run} {}", pair.join(" "));
        }
        Some(self.here(run, CONVENTION.to_owned()))
    }

    fn has_tests(&self) -> bool {
        let Project { runtime, sources, tests, .. } = self.project;
        let markers = &runtime.test_markers;
        let mut searched = sources.iter().take(if markers.is_empty() { 0 } else { SOURCES_SEARCHED });
        !tests.is_empty() || searched.any(|&file| self.planner.files.source_has(file, markers))
    }

    fn conventions<'c>(&'c self, chosen: &'c [&'c str]) -> Conventions<'c, 'a> {
        Conventions { site: self.project.site(self.planner.files), manager: self.manager, chosen }
    }

    fn invocation(&self, runner: &TaskRunner, tasks: &Tasks<'_>, task: &Task<'_>) -> Command {
        let run = runner.short.get(task.name).unwrap_or(&runner.run).replace("{}", task.name);
        self.here(self.manager.in_environment(&run), format!("{}:{}", tasks.file, task.line))
    }

    fn here(&self, run: String, source: String) -> Command {
        Command { run, cwd: self.project.folder.to_owned(), source }
    }

    /// The nearest wrapper at or above the command's folder takes the place of the manager's program.
    fn through_wrapper(&self, command: Command) -> Command {
        let wrapped = || {
            let arguments = command.run.strip_prefix(self.manager.program.as_deref()?)?.strip_prefix(' ')?;
            let name = self.manager.wrapper.as_deref()?;
            let file =
                path::ancestors(&command.cwd).find_map(|above| self.planner.files.get(&path::join(above, name)))?;
            let way = path::relative(&command.cwd, file.path);
            Some(format!("{}{way} {arguments}", if way.starts_with("../") { "" } else { "./" }))
        };
        match wrapped() {
            Some(run) => Command { run, ..command },
            None => command,
        }
    }
}
