//! Follows values through a script's own variables, and into `$GITHUB_ENV` and `$GITHUB_OUTPUT`.

use super::scope::Scope;
use super::sightings::clipped;
use super::step::Step;
use super::value::{Path, Value, path};

/// What a script's plain assignments come to.
pub(super) struct Variables<'s> {
    /// The step's scope, with the script's variables among its environment.
    pub(super) scope: Scope<'s>,
    /// What later steps can refer to.
    pub(super) exported: Vec<(Path, Value)>,
}

impl<'s> Variables<'s> {
    pub(super) fn of(step: &Step<'s, '_>, script: &str) -> Self {
        let mut variables = Self { scope: step.scope.inner(), exported: Vec::new() };
        for line in script.lines().map(str::trim) {
            if let Some((echoed, target)) = line.strip_prefix("echo ").and_then(|rest| rest.rsplit_once(">>"))
                && let Some((name, text)) = assignment(echoed)
            {
                let name = match step.node["id"].text() {
                    _ if target.contains("GITHUB_ENV") => path(&["env", name]),
                    Some(id) if target.contains("GITHUB_OUTPUT") => path(&["steps", clipped(id), "outputs", name]),
                    _ => continue,
                };
                let mut value = variables.assigned(step, text);
                // What isn't followed here may still be told by the name that it gets.
                value.add(Value::supplied(name.clone()));
                variables.exported.push((name, value));
            } else if let Some((name, text)) = assignment(line.trim_start_matches("export ")) {
                let value = variables.assigned(step, text);
                variables.scope.names.insert(path(&["env", name]), value);
            }
        }
        variables
    }

    /// A word of the script, with all that the expressions and plain variables in it can hold.
    pub(super) fn word(&self, step: &Step<'_, '_>, word: &str) -> Value {
        let held = word.split('$').skip(1).filter_map(variable_name).filter_map(|name| match name {
            "GITHUB_HEAD_REF" => Some(Value::supplied(path(&["github", "head_ref"]))),
            _ => self.scope.find(&path(&["env", name]), &step.evaluator.budget),
        });
        Value::any_of(held.chain([step.evaluator.template(step.scope, word)]))
    }

    /// What a command prints may have been cleaned, so nothing is followed through one.
    fn assigned(&self, step: &Step<'_, '_>, text: &str) -> Value {
        if text.contains("$(") || text.contains('`') { Value::text(text) } else { self.word(step, text) }
    }
}

fn assignment(text: &str) -> Option<(&str, &str)> {
    let (name, value) = text.trim().trim_start_matches(['"', '\'']).split_once('=')?;
    let is_name = !name.is_empty() && name.chars().all(|character| is_name_character(character) || character == '-');
    is_name.then(|| (name, value.trim_matches(['"', '\''])))
}

/// The name after a `$`: `NAME`, `{NAME}` or PowerShell's `env:NAME`, but not an edit such as `{NAME//a/b}`.
fn variable_name(text: &str) -> Option<&str> {
    let braced = text.strip_prefix('{');
    let rest = braced.or(text.strip_prefix("env:")).unwrap_or(text);
    let (name, after) = rest.split_at(rest.find(|next| !is_name_character(next)).unwrap_or(rest.len()));
    let is_plain = braced.is_none() || after.starts_with('}') || after.starts_with(":-");
    (is_plain && !name.is_empty()).then_some(name)
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}
