//! Finds the shell commands of a pipeline that always run, each with its folder and line.

use codegenie_probe_common::shell::{self, Command};
use codegenie_sdk::{Node, path};

use crate::names::Names;

const ON_A_CHANGE: [&str; 4] = ["push", "pull_request", "merge_group", "workflow_call"];

pub(super) struct Sighting {
    pub(super) command: Command,
    pub(super) cwd: String,
    pub(super) line: u32,
    /// Whether its job starts a database or the like.
    pub(super) needs_services: bool,
}

/// What a step inherits from its job.
#[derive(Clone, Copy, Default)]
struct Scope<'n> {
    folder: Option<&'n str>,
    needs_services: bool,
}

pub(super) struct Scanner<'s> {
    names: &'s Names,
    lines: Vec<&'s str>,
    pub(super) found: Vec<Sighting>,
}

impl<'s> Scanner<'s> {
    pub(super) fn new(names: &'s Names, text: &'s str) -> Self {
        Self { names, lines: text.lines().collect(), found: Vec::new() }
    }

    /// The providers that use YAML differ in little but the names of keys.
    pub(super) fn yaml(&mut self, root: &Node<'_>) {
        let on = &root["on"];
        let mut events = on.one_or_many().iter().filter_map(Node::text).chain(on.entries().map(|(event, _)| event));
        if on.is_null() || events.any(|event| ON_A_CHANGE.contains(&event)) {
            self.walk(root, Scope::default());
        }
    }

    pub(super) fn jenkinsfile(&mut self) {
        // How many `dir` blocks or other braces are open, counted from the first `dir`.
        let mut elsewhere = 0usize;
        for (line, number) in self.lines.clone().into_iter().map(str::trim).zip(1..) {
            if elsewhere > 0 || line.starts_with("dir") {
                elsewhere = (elsewhere + line.matches('{').count()).saturating_sub(line.matches('}').count());
            } else if let Some(argument) = line.strip_prefix("sh").map(|rest| rest.trim_matches([' ', '(', ')'])) {
                let unquote = |quote| argument.strip_prefix(quote)?.strip_suffix(quote);
                let script = unquote('\'').or_else(|| unquote('"')).unwrap_or_default();
                self.script(script, number, &mut Some(".".to_owned()), false);
            }
        }
    }

    fn walk<'n>(&mut self, node: &'n Node<'_>, outer: Scope<'n>) {
        for item in node.items() {
            self.walk(item, outer);
        }
        if !node.is_map() || self.is_foreign(node) {
            return;
        }
        let own_folder = ["working-directory", "workingDirectory"].iter().find_map(|key| node[key].text());
        // On a CircleCI job, this key says where the checkout goes.
        let of_circleci = node["working_directory"].text().filter(|_| node.get("command").is_some());
        let default_folder = node["defaults"]["run"]["working-directory"].text();
        let scope = Scope {
            folder: own_folder.or(of_circleci).or(default_folder).or(outer.folder),
            needs_services: outer.needs_services || node.get("services").is_some(),
        };
        // GitLab runs a job's lists in one shell.
        let mut cwd = enter(".", scope.folder.unwrap_or("."));
        for (key, value) in node.entries() {
            match key {
                "run" | "command" | "script" | "before_script" | "bash" if !value.is_map() => {
                    for step in value.one_or_many() {
                        self.script(step.as_str().unwrap_or_default(), step.line(), &mut cwd, scope.needs_services);
                    }
                }
                "with" | "env" | "on" | "strategy" | "services" | "workflows" => {}
                _ if (value.is_map() || value.is_list()) && !self.names.is_other_job(key) => self.walk(value, scope),
                _ => {}
            }
        }
    }

    /// Whether a job or a step is for another system than a developer's shell.
    fn is_foreign(&self, node: &Node<'_>) -> bool {
        node["runs-on"].text().is_some_and(|runner| runner.starts_with("windows"))
            || matches!(node["shell"].text(), Some("pwsh" | "powershell" | "cmd" | "python"))
    }

    /// `cwd` is `None` once it can't be known.
    fn script(&mut self, script: &str, key_line: u32, cwd: &mut Option<String>, needs_services: bool) {
        let key_text = self.lines.get((key_line as usize).saturating_sub(1)).copied().unwrap_or_default();
        let starts_below = key_text.trim_end_matches([' ', '-', '+']).ends_with(['|', '>', ':']);
        let mut line = key_line + u32::from(starts_below);
        let mut open_blocks = 0usize;
        let mut statement = String::new();
        for text in script.lines().take_while(|text| !text.contains("<<")) {
            statement.push_str(text);
            statement.push('\n');
            if text.ends_with('\\') {
                continue;
            }
            let was_inside = open_blocks > 0;
            let opener = statement.split([' ', '(', '\n']).find(|word| !word.is_empty());
            let opens = matches!(opener, Some("if" | "for" | "while" | "until" | "case" | "foreach"));
            let closes = matches!(
                statement.split([' ', ';', '\n']).rfind(|word| !word.is_empty()),
                Some("fi" | "done" | "esac")
            );
            open_blocks = (open_blocks + usize::from(opens)).saturating_sub(usize::from(closes));
            if !was_inside && !opens {
                self.statement(&statement, line, cwd, needs_services);
            }
            line += statement.lines().count() as u32;
            statement.clear();
        }
    }

    fn statement(&mut self, statement: &str, line: u32, cwd: &mut Option<String>, needs_services: bool) {
        let mut in_subshell = cwd.clone();
        let cwd = if statement.trim_start().starts_with('(') { &mut in_subshell } else { cwd };
        // What a substitution runs is a part of another command.
        let has_substitution = statement.contains("$(") || statement.contains('`');
        for command in shell::commands(statement) {
            match (command.words.as_slice(), cwd.as_deref()) {
                ([program, folder, ..], Some(from)) if program == "cd" || program == "pushd" => {
                    *cwd = enter(from, folder)
                }
                ([program, ..], _) if program == "cd" || program == "popd" => *cwd = None,
                (_, Some(folder)) if !has_substitution => {
                    self.found.push(Sighting { command, cwd: folder.to_owned(), line, needs_services });
                }
                _ => {}
            }
        }
    }
}

fn enter(from: &str, folder: &str) -> Option<String> {
    let is_literal = !folder.contains(['$', '~', '%']) && folder != "-";
    path::resolve(from, folder).filter(|_| is_literal)
}
