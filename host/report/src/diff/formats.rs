//! A [`Diff`] as JSON, Markdown and SARIF.

use super::{Change, Diff, Kind};
use crate::markdown::{code, list, place};
use crate::numbers::counted;
use crate::sarif::{self, Finding};

/// Keeps the page within what a pull request's comment can hold.
const MAX_PER_KIND: usize = 25;

impl Change {
    /// The message, with the packages that bring it in.
    pub fn described(&self) -> String {
        match self.chain.split_last() {
            Some((_, through)) if !through.is_empty() => format!("{} (via {})", self.message, through.join(" → ")),
            _ => self.message.clone(),
        }
    }
}

impl Diff {
    /// The changes of each kind that has any.
    pub fn by_kind(&self) -> impl Iterator<Item = &[Change]> {
        self.changes.chunk_by(|a, b| a.kind == b.kind)
    }

    /// `3 changes from 1a2b3c4 to 5d6e7f8`, without the commits where either is unknown or they are the same.
    pub fn headline(&self) -> String {
        let commits = self.base.git_commit.as_ref().zip(self.head.git_commit.as_ref());
        let is_commit = |text: &str| text.bytes().all(|byte| byte.is_ascii_hexdigit());
        let commits = commits.filter(|(base, head)| base != head && is_commit(base) && is_commit(head));
        let count = if self.changes.is_empty() {
            "No changes".to_owned()
        } else {
            counted(self.changes.len() as u64, "change")
        };
        count + &commits.map_or(String::new(), |(base, head)| format!(" from {base:.7} to {head:.7}"))
    }

    /// Why the gate fails, a line for each kind; none if it passes.
    pub fn failures(&self) -> Vec<String> {
        let changes = self.by_kind().filter(|changes| changes[0].fails);
        let changes = changes.map(|changes| {
            format!("{} of the kind {}", counted(changes.len() as u64, "change"), changes[0].kind.name())
        });
        let unjudged = self.unjudged.iter().filter(|one| one.fails);
        changes
            .chain(unjudged.map(|one| format!("{} cannot be judged for {}: {}", one.kind.name(), one.path, one.reason)))
            .collect()
    }

    /// As JSON.
    pub fn to_json(&self) -> String {
        crate::pretty(self)
    }

    /// For a pull request's comment, or a job's summary.
    pub fn to_markdown(&self) -> String {
        let verdict = |fails| if fails { ", **fails the gate**" } else { "" };
        let mut page = format!("## codegenie: {}\n", self.headline());
        for changes in self.by_kind() {
            let line = |change: &Change| match &change.path {
                Some(path) => format!("{} in {}", code(&change.described()), place(Some(path), change.line)),
                None => code(&change.described()),
            };
            let heading = format!("`{}`: {}{}", changes[0].kind.name(), changes.len(), verdict(changes[0].fails));
            page += &format!("\n### {heading}\n\n{}", list(changes.iter().map(line), MAX_PER_KIND));
        }
        if !self.unjudged.is_empty() {
            let lines = self.unjudged.iter().map(|one| {
                format!("`{}` in {}: {}{}", one.kind.name(), code(&one.path), one.reason, verdict(one.fails))
            });
            page += &format!("\n### Cannot be judged\n\n{}", list(lines, MAX_PER_KIND));
        }
        page
    }

    /// As SARIF: what fails the gate is an error, another risky change a warning, and the rest notes.
    pub fn to_sarif(&self) -> String {
        let level = |fails, kind| match kind {
            _ if fails => "error",
            Kind::ScriptChanged
            | Kind::PackageAdded
            | Kind::PackageChanged
            | Kind::PackageRemoved
            | Kind::SliceChanged => "note",
            _ => "warning",
        };
        let changes = self.changes.iter().map(|change| Finding {
            rule: change.kind.name(),
            path: change.path.as_deref(),
            // The line of a removed package is in a file that the viewer doesn't show.
            line: change.line.filter(|_| change.kind != Kind::PackageRemoved),
            level: level(change.fails, change.kind),
            message: change.described(),
        });
        let unjudged = self.unjudged.iter().filter(|one| one.fails).map(|one| Finding {
            rule: one.kind.name(),
            path: Some(&one.path),
            line: None,
            level: "error",
            message: format!("it cannot be judged: {}", one.reason),
        });
        sarif::log(changes.chain(unjudged))
    }
}
