//! A [`Diff`] as SARIF.

use std::collections::BTreeMap;

use codegenie_base::Result;
use codegenie_document::{FindingKind, Severity};
use codegenie_report::sarif::{self, Entry};

use crate::diff::Diff;
use crate::kind::Kind;
use crate::rules::{self, PACKAGE_CHANGED, PACKAGE_REMOVED};

impl Diff {
    /// As SARIF: what fails the gate is an error, another change above `low` a warning, and the rest notes.
    pub fn to_sarif(&self) -> Result<String> {
        let changes = self.changes.iter().map(|change| Entry {
            rule: change.kind.name(),
            path: Some(&change.path),
            // The line of a removed package is in a file that the viewer doesn't show.
            line: change.line.filter(|_| change.kind != PACKAGE_REMOVED),
            level: match change.kind.severity {
                _ if change.fails => "error",
                Severity::High | Severity::Medium if change.accepted.is_none() => "warning",
                _ => "note",
            },
            message: if change.fails {
                format!("{} (id {})", change.described(), change.id)
            } else {
                change.described()
            },
        });
        // Where a graph only lacks a detail, the change itself is there to be seen.
        let is_unseen = |kind: &Kind| *kind == PACKAGE_CHANGED || !rules::is_of_packages(kind);
        let unjudged = self.unjudged.iter().filter(|one| one.fails || is_unseen(&one.kind)).map(|one| Entry {
            rule: one.kind.name(),
            path: Some(&one.path),
            line: None,
            level: if one.fails { "error" } else { "note" },
            message: format!("it cannot be judged: {}", one.reason),
        });
        sarif::log(changes.chain(unjudged), &self.rules())
    }

    /// By name, the most severe case that occurs.
    fn rules(&self) -> BTreeMap<&str, FindingKind> {
        let mut rules = BTreeMap::new();
        for kind in self.changes.iter().map(|one| &one.kind).chain(self.unjudged.iter().map(|one| &one.kind)) {
            let rule = || FindingKind::new(kind.severity, kind.description.clone()).with_help(kind.help.clone());
            rules.entry(kind.name()).or_insert_with(rule);
        }
        rules
    }
}
