//! Reads the tasks of a manifest or a task runner, with what each runs.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_probe_common::shell::{self, Command};
use codegenie_sdk::Node;

use crate::catalog::{TaskFormat, TaskRunner};
use crate::files::{File, Files};

#[derive(Default)]
pub(crate) struct Task<'t> {
    pub(crate) name: &'t str,
    pub(crate) line: u32,
    /// The tasks that run before it.
    needs: Vec<&'t str>,
    scripts: Vec<&'t str>,
}

/// The tasks of one file, by their folded names.
pub(crate) struct Tasks<'t> {
    pub(crate) file: &'t str,
    by_name: BTreeMap<String, Task<'t>>,
    /// Make's, each with every value that it is given.
    variables: BTreeMap<&'t str, Vec<&'t str>>,
}

impl<'t> Tasks<'t> {
    pub(crate) fn read<'a: 't>(files: &'t Files<'a>, runner: &TaskRunner, folder: &str) -> Option<Self> {
        let file: File<'a> = *files.matching(folder, &runner.files).first()?;
        let listed = match runner.format {
            TaskFormat::Table => files.value(file, &runner.key)?.entries().map(from_table).collect(),
            TaskFormat::Make | TaskFormat::Just => recipes(files.text(file)?, runner.format),
            TaskFormat::Tox => tox_environments(files.text(file)?),
        };
        let mut by_name = BTreeMap::<String, Task<'t>>::new();
        for task in listed {
            let Task { name, line, .. } = task;
            let known = by_name.entry(folded(name)).or_insert_with(|| Task { name, line, ..Task::default() });
            known.needs.extend(task.needs);
            known.scripts.extend(task.scripts);
        }
        let variables = if runner.format == TaskFormat::Make { variables(files.text(file)?) } else { BTreeMap::new() };
        Some(Self { file: file.path, by_name, variables })
    }

    pub(crate) fn get(&self, folded_name: &str) -> Option<&Task<'t>> {
        self.by_name.get(folded_name)
    }

    /// What the task runs, with the tasks that it needs.
    pub(crate) fn commands(&self, task: &Task<'t>) -> Vec<Command> {
        self.scripts(task).into_iter().flat_map(shell::commands).collect()
    }

    /// The values of the variables that those commands name, and of the variables that these name.
    pub(crate) fn variables_used(&self, task: &Task<'t>) -> Vec<&'t str> {
        let mut seen = BTreeSet::new();
        let mut pending = self.scripts(task);
        let mut used = Vec::new();
        while let Some(text) = pending.pop() {
            let names = text.split('$').skip(1).filter_map(|rest| rest.get(1..)?.split([')', '}']).next());
            for values in names.filter(|name| seen.insert(*name)).filter_map(|name| self.variables.get(name)) {
                pending.extend(values);
                used.extend(values);
            }
        }
        used
    }

    fn scripts(&self, task: &Task<'t>) -> Vec<&'t str> {
        let mut seen = BTreeSet::from([task.name]);
        let mut pending = vec![task];
        let mut scripts = Vec::new();
        while let Some(task) = pending.pop() {
            scripts.extend(&task.scripts);
            let needed = task.needs.iter().filter_map(|name| self.get(&folded(name)));
            pending.extend(needed.filter(|needed| seen.insert(needed.name)));
        }
        scripts
    }
}

fn variables(makefile: &str) -> BTreeMap<&str, Vec<&str>> {
    let mut variables = BTreeMap::<&str, Vec<&str>>::new();
    let assignments =
        makefile.lines().filter(|line| !line.starts_with(['\t', '#'])).filter_map(|line| line.split_once('='));
    for (before, value) in assignments {
        if let Some(name) = before.trim_end_matches([':', '?', '+']).split_whitespace().last() {
            variables.entry(name).or_default().push(value.split('#').next().unwrap_or(value));
        }
    }
    variables
}

/// Whether the commands do nothing but say so, as the test script of `npm init` does.
pub(crate) fn is_placeholder(commands: &[Command]) -> bool {
    let mut programs = commands.iter().filter_map(|command| command.words.first());
    programs.all(|program| matches!(program.as_str(), "echo" | "printf" | "exit" | "true" | "false" | ":"))
}

fn folded(name: &str) -> String {
    name.to_ascii_lowercase().replace([':', '_'], "-")
}

fn from_table<'t>((name, body): (&'t str, &'t Node<'_>)) -> Task<'t> {
    let mut task = Task { name, line: body.line(), ..Task::default() };
    let mut pending = vec![body];
    while let Some(node) = pending.pop() {
        task.scripts.extend(node.as_str());
        pending.extend(node.items());
        for (key, value) in node.entries() {
            match key {
                "deps" | "depends" | "task" if !value.one_or_many().iter().any(Node::is_map) => {
                    task.needs.extend(value.one_or_many().iter().filter_map(Node::as_str));
                }
                "deps" | "cmd" | "cmds" | "run" | "shell" | "composite" | "sequence" | "call" | "script" => {
                    pending.push(value);
                }
                _ => {}
            }
        }
    }
    task
}

/// Make's rules and just's recipes: a head with a colon, and an indented body.
fn recipes(text: &str, format: TaskFormat) -> Vec<Task<'_>> {
    let mut tasks: Vec<Task<'_>> = Vec::new();
    let mut in_recipe = false;
    let mut in_define = false;
    for (line, number) in text.lines().zip(1..) {
        let first_word = line.split_whitespace().next().unwrap_or("#");
        in_define = (in_define || first_word == "define") && first_word != "endef";
        if in_define || first_word.starts_with('#') {
            continue;
        }
        if line.starts_with([' ', '\t']) {
            if let Some(task) = tasks.last_mut().filter(|_| in_recipe) {
                task.scripts.push(line.trim_start_matches([' ', '\t', '@', '-', '+']));
            }
        } else if !matches!(first_word, "ifdef" | "ifndef" | "ifeq" | "ifneq" | "else" | "endif") {
            let heads = head(line, number, format);
            in_recipe = !heads.is_empty();
            tasks.extend(heads);
        }
    }
    tasks
}

/// Of several targets that share a recipe, the last gets it and the others need that one.
fn head(line: &str, number: u32, format: TaskFormat) -> Vec<Task<'_>> {
    let Some((before, after)) = line.split_once(':') else { return Vec::new() };
    let after = after.trim_start_matches(':').split('#').next().unwrap_or_default();
    let (needs, inline) = after.split_once(';').map_or((after, None), |(needs, inline)| (needs, Some(inline)));
    let mut names: Vec<&str> = before.trim_start_matches('@').split_whitespace().collect();
    let is_rule = match format {
        // A parameter without a default would have to be given.
        TaskFormat::Just => {
            let is_optional = |parameter: &&str| parameter.contains('=') || parameter.starts_with('*');
            !needs.starts_with('=') && names.split_off(names.len().min(1)).first().is_none_or(is_optional)
        }
        _ => !before.contains('=') && !needs.contains('='),
    };
    let Some(last) = names.pop().filter(|_| is_rule) else { return Vec::new() };
    let others = names.into_iter().map(|name| Task { name, line: number, needs: vec![last], scripts: Vec::new() });
    let needs = needs.split_whitespace().collect();
    others.chain([Task { name: last, line: number, needs, scripts: inline.into_iter().collect() }]).collect()
}

/// The base environment counts as the task `test`.
fn tox_environments(text: &str) -> Vec<Task<'_>> {
    let environments = text.lines().zip(1..).filter_map(|(line, number)| {
        let name = match line.trim_end().strip_prefix('[')?.strip_suffix(']')? {
            "testenv" | "env_run_base" => "test",
            section => section.strip_prefix("testenv:").or_else(|| section.strip_prefix("env."))?,
        };
        Some(Task { name, line: number, needs: Vec::new(), scripts: vec!["tox"] })
    });
    environments.collect()
}
