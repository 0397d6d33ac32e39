//! A parsed file, which can tell the line of a place within a scalar.

use std::cell::OnceCell;

use codegenie_sdk::findings::Finding;
use codegenie_sdk::text::Lines;
use codegenie_sdk::{Node, yaml};

use super::sightings::clipped;
use crate::expressions;
use crate::pipeline::{Filled, Format, Source};

pub(super) struct File<'a> {
    pub(super) path: &'a str,
    pub(super) format: &'a Format,
    pub(super) text: &'a str,
    pub(super) filled: &'a Filled,
    pub(super) documents: Vec<Node<'a>>,
    lines: OnceCell<Vec<&'a str>>,
    /// The line of each `${{`, and the text after it.
    openings: OnceCell<Vec<(u32, &'a str)>>,
}

/// A job, or the steps of an action.
pub(super) struct Part<'n, 'a> {
    /// Such as "job `test`".
    pub(super) name: String,
    pub(super) definition: &'n Node<'a>,
}

impl<'a> File<'a> {
    pub(super) fn new(path: &'a str, Source { format, text, filled }: &'a Source) -> Self {
        // A file that doesn't parse was reported, and is no source.
        let documents = match format {
            Format::Jenkinsfile(_) => Vec::new(),
            _ => yaml::parse_all(text).unwrap_or_default(),
        };
        Self { path, format, text, filled, documents, lines: OnceCell::new(), openings: OnceCell::new() }
    }

    pub(super) fn finding(&self, id: &str, line: u32, subject: String, message: String) -> Finding {
        Finding::new(id, self.path, subject, message).at_line(line)
    }

    /// The line of each expression in a scalar. Where an alias or an escape hides it, that is the scalar's own.
    pub(super) fn expression_lines(&self, scalar: &Node<'_>) -> Vec<u32> {
        let openings = self.openings.get_or_init(|| {
            let mut lines = Lines::new(self.text);
            self.text.match_indices("${{").map(|(at, _)| (lines.at(at), &self.text[at + 3..])).collect()
        });
        let mut next = openings.partition_point(|(line, _)| *line < scalar.line());
        let lines = expressions::all_in(scalar.text().unwrap_or_default()).map(|found| {
            let first_word = found.inside.split_whitespace().next().unwrap_or_default();
            let written = openings.get(next).filter(|(_, after)| after.trim_start().starts_with(first_word));
            next += 1 + found.inside.matches("${{").count();
            written.map_or(scalar.line(), |(line, _)| *line)
        });
        lines.collect()
    }

    /// Finds the lines of a script that starts on or just after `line`.
    pub(super) fn script_lines(&self, line: u32, script: &str) -> ScriptLines<'_> {
        let all = self.lines.get_or_init(|| self.text.lines().collect());
        let rest = all.get((line as usize).saturating_sub(1)..).unwrap_or_default();
        let lines = &rest[..rest.len().min(script.lines().count() + 1)];
        ScriptLines { first: line, lines, passed: 0, allowance: 4 * script.len() + 1000 }
    }
}

/// Searches a script's lines for its pieces, in their order.
pub(super) struct ScriptLines<'a> {
    first: u32,
    lines: &'a [&'a str],
    passed: usize,
    /// The bytes that may still be searched, so that many pieces cost no more than the script's length.
    allowance: usize,
}

impl ScriptLines<'_> {
    /// The next line that has `piece`, or else the script's first.
    pub(super) fn of(&mut self, piece: &str) -> u32 {
        for (index, line) in self.lines.iter().enumerate().skip(self.passed) {
            let Some(left) = self.allowance.checked_sub(line.len() + piece.len()) else { break };
            self.allowance = left;
            if line.contains(piece) && !line.trim_start().starts_with('#') {
                self.passed = index;
                return self.first + index as u32;
            }
        }
        self.first
    }
}

impl<'n, 'a> Part<'n, 'a> {
    pub(super) fn job(id: &str, definition: &'n Node<'a>) -> Self {
        Self { name: format!("job `{}`", clipped(id)), definition }
    }

    pub(super) fn action(root: &'n Node<'a>) -> Self {
        Self { name: "the action".to_owned(), definition: &root["runs"] }
    }

    /// The jobs of a workflow.
    pub(super) fn jobs(root: &'n Node<'a>) -> impl Iterator<Item = Self> {
        root["jobs"].entries().map(|(id, definition)| Self::job(id, definition))
    }

    /// All that a workflow or an action holds: each job, and each other setting.
    pub(super) fn all(root: &'n Node<'a>) -> impl Iterator<Item = Self> {
        let name = if root.get("runs").is_some() { "the action" } else { "the workflow" };
        let settings = root.entries().filter(|(key, _)| !matches!(*key, "jobs" | "name" | "description"));
        settings.map(move |(_, definition)| Self { name: name.to_owned(), definition }).chain(Self::jobs(root))
    }
}
