//! Makes a manager's usual command from the catalog's rules.

use crate::catalog::{Manager, Rule};
use crate::clues::Site;
use crate::names::words;

pub(crate) struct Conventions<'s, 'a> {
    pub(crate) site: Site<'s, 'a>,
    pub(crate) manager: &'s Manager,
    /// The project's commands that are already chosen, which this one must suit.
    pub(crate) chosen: &'s [&'s str],
}

impl Conventions<'_, '_> {
    /// From the first rule that holds, with each of its parts that does.
    pub(crate) fn command<'r>(&self, mut rules: impl Iterator<Item = &'r Rule>) -> Option<String> {
        let (rule, found) = rules.find_map(|rule| Some((rule, self.findings(rule)?)))?;
        // Of several solutions, take the one that the other commands work on.
        let in_use = self.chosen.iter().find_map(|command| found.iter().find(|one| command.contains(one.as_str())));
        let mut command = fill(&rule.run, in_use.or(found.first()));
        for part in &rule.then {
            let Some(found) = self.findings(part) else { continue };
            let times = if part.run.contains("{}") { found.len() } else { 1 };
            for at in 0..times {
                command.push(' ');
                command.push_str(&fill(&part.run, found.get(at)));
            }
        }
        Some(self.manager.in_environment(&command))
    }

    /// What the rule's first clue found, if the rule holds.
    fn findings(&self, rule: &Rule) -> Option<Vec<String>> {
        let site = &self.site;
        let is_unlocked = rule.locked && site.files.matching(site.folder, &self.manager.lockfiles).is_empty();
        let is_run =
            |program: &String| self.chosen.iter().flat_map(|command| words(command)).any(|word| word == program);
        if is_unlocked || !rule.for_command.as_ref().is_none_or(is_run) {
            return None;
        }
        let found = rule.when.iter().map(|clue| Some(site.find(clue)).filter(|found| !found.is_empty()));
        let found: Vec<Vec<String>> = found.collect::<Option<_>>()?;
        (!site.any(&rule.unless)).then(|| found.into_iter().next().unwrap_or_default())
    }
}

fn fill(template: &str, value: Option<&String>) -> String {
    value.map_or_else(|| template.to_owned(), |value| template.replace("{}", &quoted(value)))
}

/// A name from the repository as one word for a shell, and never as a flag.
fn quoted(name: &str) -> String {
    let name = if name.starts_with('-') { format!("./{name}") } else { name.to_owned() };
    if name.chars().all(|character| character.is_ascii_alphanumeric() || "._-/@+:".contains(character)) {
        return name;
    }
    format!("'{}'", name.replace('\'', r"'\''"))
}
