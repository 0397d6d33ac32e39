//! A [`Diff`] as JSON, Markdown and SARIF.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_base::words::counted;
use codegenie_base::{Result, json};
use codegenie_document::Severity;
use codegenie_report::markdown::{code, list, place};
use codegenie_report::not_read;
use codegenie_report::sarif::{self, Entry};

use crate::change::Change;
use crate::diff::Diff;
use crate::kind::Kind;

/// Keeps the page within what a pull request's comment can hold.
const MAX_PER_KIND: usize = 25;

/// All that can't be judged in one file, for one reason.
pub struct UnjudgedPlace<'a> {
    /// The file.
    pub path: &'a str,
    /// Why it can't be told.
    pub reason: &'a str,
    /// Whether any of its kinds fails the gate.
    pub fails: bool,
    kinds: Vec<&'a Kind>,
}

impl UnjudgedPlace<'_> {
    /// The kinds, as `--fail-on` takes them.
    pub fn kinds(&self) -> String {
        if self.is_about_all_packages() {
            return "package.*".to_owned();
        }
        self.kinds.iter().map(|kind| kind.name()).collect::<Vec<_>>().join(", ")
    }

    fn is_about_all_packages(&self) -> bool {
        self.kinds.iter().copied().eq(Kind::OF_PACKAGES)
    }
}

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

    /// What is unjudged, by file.
    pub fn unjudged_places(&self) -> Vec<UnjudgedPlace<'_>> {
        let mut places = BTreeMap::new();
        for one in &self.unjudged {
            let empty = || UnjudgedPlace { path: &one.path, reason: one.reason, fails: false, kinds: Vec::new() };
            let place = places.entry((&one.path, one.reason)).or_insert_with(empty);
            place.fails |= one.fails;
            place.kinds.push(&one.kind);
        }
        places.into_values().collect()
    }

    /// `3 changes from 1a2b3c4 to 5d6e7f8`, without the commits where either is unknown or they are the same.
    pub fn headline(&self) -> String {
        let commits = self.base.git_commit.as_ref().zip(self.head.git_commit.as_ref());
        let is_commit = |text: &str| text.bytes().all(|byte| byte.is_ascii_hexdigit());
        let commits = commits.filter(|(base, head)| base != head && is_commit(base) && is_commit(head));
        let commits = commits.map_or(String::new(), |(base, head)| format!(" from {base:.7} to {head:.7}"));
        let unjudged: BTreeSet<&str> = self.unjudged.iter().map(|one| one.path.as_str()).collect();
        match (self.changes.len(), unjudged.len()) {
            (0, 0) => format!("No changes{commits}"),
            (0, places) => {
                format!("{} cannot be judged{commits}, and nothing else changed", counted(places as u64, "place"))
            }
            (changes, _) => counted(changes as u64, "change") + &commits,
        }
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
    pub fn to_json(&self) -> Result<String> {
        json::pretty(self)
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
            let kind = &changes[0].kind;
            let heading =
                format!("`{}` ({}): {}{}", kind.name(), kind.severity.name(), changes.len(), verdict(changes[0].fails));
            page += &format!("\n### {heading}\n\n{}", list(changes.iter().map(line), MAX_PER_KIND));
        }
        if !self.unjudged.is_empty() {
            let lines = self.unjudged_places().into_iter().map(|one| {
                format!("{} in {}: {}{}", code(&one.kinds()), code(one.path), one.reason, verdict(one.fails))
            });
            page += &format!("\n### Cannot be judged\n\n{}", list(lines, MAX_PER_KIND));
        }
        if !self.not_read.is_empty() {
            page += &format!("\n### Not read\n\n{}", not_read::markdown(&self.not_read));
        }
        page
    }

    /// As SARIF: what fails the gate is an error, another change above `low` a warning, and the rest notes.
    pub fn to_sarif(&self) -> Result<String> {
        let changes = self.changes.iter().map(|change| Entry {
            rule: change.kind.name(),
            path: change.path.as_deref(),
            // The line of a removed package is in a file that the viewer doesn't show.
            line: change.line.filter(|_| change.kind != Kind::PACKAGE_REMOVED),
            level: match change.kind.severity {
                _ if change.fails => "error",
                Severity::High | Severity::Medium => "warning",
                Severity::Low => "note",
            },
            message: change.described(),
        });
        // Where a graph only lacks a detail, the change itself is there to be seen.
        let is_unseen = |kind: &Kind| *kind == Kind::PACKAGE_CHANGED || self.finding_kinds.contains_key(kind.name());
        let unjudged = self.unjudged.iter().filter(|one| one.fails || is_unseen(&one.kind)).map(|one| Entry {
            rule: one.kind.name(),
            path: Some(&one.path),
            line: None,
            level: if one.fails { "error" } else { "note" },
            message: format!("it cannot be judged: {}", one.reason),
        });
        sarif::log(changes.chain(unjudged), &self.finding_kinds)
    }
}
