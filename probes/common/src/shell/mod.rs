//! Tells what a shell script runs, without running it. An `echo`, a comment or an argument that
//! merely names a program doesn't count.

mod downloads;
mod interpreters;
mod launches;
mod lexer;
mod tasks;
#[cfg(test)]
mod tests;
mod wrappers;

use std::collections::BTreeSet;

pub use self::downloads::piped_downloads;
pub use self::launches::{Launch, launches};
use crate::package_json::Table;

/// How far `sh -c`, `$(…)` and their like are followed.
const MAX_NESTING: usize = 4;

/// One simple command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    /// As written, on one line.
    pub text: String,
    /// The program's bare name and its arguments, unquoted. Variables and wrappers such as `npx` are gone.
    pub words: Vec<String>,
}

/// The simple commands of a script, in order.
pub fn commands(script: &str) -> Vec<Command> {
    let mut found = Vec::new();
    collect(script, 0, &mut found);
    found
}

fn collect(script: &str, depth: usize, found: &mut Vec<Command>) {
    for simple in lexer::split(script) {
        let words = wrappers::unwrap(simple.words);
        let inner = simple.substitutions.iter().copied().chain(wrappers::inner_scripts(&words));
        inner.filter(|_| depth < MAX_NESTING).for_each(|script| collect(script, depth + 1, found));
        if !words.is_empty() {
            found.push(Command { text: simple.text, words });
        }
    }
}

/// The commands that running `name` leads to, through the package's other scripts.
pub fn commands_of_script(scripts: &Table, name: &str) -> Vec<Command> {
    let mut seen = BTreeSet::from([name]);
    let mut pending: Vec<Command> =
        scripts.get(name).map(|script| commands(script)).into_iter().flatten().rev().collect();
    let mut found = Vec::new();
    while let Some(command) = pending.pop() {
        for task in command.own_scripts().into_iter().rev() {
            let start = task.split('*').next().unwrap_or(task);
            let fits = |name: &&String| if start == task { *name == task } else { name.starts_with(start) };
            let called: Vec<_> = scripts
                .range(start.to_owned()..)
                .take_while(|(name, _)| fits(name))
                .filter(|(name, _)| seen.insert(name))
                .collect();
            pending.extend(called.into_iter().flat_map(|(_, script)| commands(script)).rev());
        }
        found.push(command);
    }
    found
}

impl Command {
    /// Whether it fits a catalog's pattern: a program, its subcommands in order, and flags anywhere.
    pub fn runs(&self, pattern: &str) -> bool {
        self.runs_any(&[pattern])
    }

    /// Whether it fits any of the patterns.
    pub fn runs_any(&self, patterns: &[impl AsRef<str>]) -> bool {
        let fits_any = |words| patterns.iter().any(|pattern| fits(words, pattern.as_ref()));
        (fits_any(&self.words) || self.binary_through_manager().is_some_and(fits_any))
            && !self.words.iter().any(|word| matches!(word.as_str(), "--version" | "--help"))
    }
}

fn fits(words: &[String], pattern: &str) -> bool {
    if !words.first().is_some_and(|program| pattern.starts_with(program.as_str())) {
        return false;
    }
    let mut wanted = pattern.split(' ');
    if words.first().map(String::as_str) != wanted.next() {
        return false;
    }
    let mut at = 1;
    wanted.all(|wanted| {
        if wanted.starts_with('-') {
            return words.iter().any(|word| word.split('=').next() == Some(wanted));
        }
        // Before a subcommand may stand flags, their values, and the `clean` of Maven and Gradle.
        let passed_over =
            |at: usize| words[at].starts_with('-') || is_bare_flag(&words[at - 1]) || words[at] == "clean";
        let found = (at..words.len()).find(|&at| words[at] == wanted || !passed_over(at));
        at = found.map_or(words.len(), |found| found + 1);
        found.is_some_and(|found| words[found] == wanted)
    })
}

/// Whether the next word could be this one's value.
fn is_bare_flag(word: &str) -> bool {
    word.starts_with('-') && !word.contains('=')
}
