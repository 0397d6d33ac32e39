//! What a sync prints at its end.

use codegenie_base::{Result, json};
use codegenie_fleet_core::{Counts, Repo, Synced};
use serde::Serialize;

use super::progress::Progress;
use super::table::{self, Column, optional, repositories};
use crate::arguments::fleet::Format;
use crate::exit::Exit;
use crate::terminal;

const IN_CSV: [Column<Change>; 3] = [
    ("repo", |one| one.repo.clone()),
    ("commit", |one| optional(one.commit.as_ref())),
    ("cause", |one| optional(one.cause.as_ref())),
];

/// What `--format json` prints.
#[derive(Default, Serialize)]
pub struct Tally {
    unchanged: usize,
    gathered: Vec<Change>,
    failed: Vec<Change>,
}

#[derive(Serialize)]
struct Change {
    repo: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    commit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
}

impl Tally {
    /// Adds a repository, and warns if it failed.
    pub fn count(&mut self, repo: &Repo, synced: Synced, progress: &Progress) {
        let change = |commit, cause| Change { repo: repo.address.clone(), commit, cause };
        match synced {
            Synced::Unchanged => self.unchanged += 1,
            Synced::Gathered(commit) => self.gathered.push(change(Some(commit), None)),
            Synced::Failed(cause) => {
                progress.aside(|| terminal::warn(&format!("{}: {cause}", repo.address)));
                self.failed.push(change(None, Some(cause)));
            }
        }
    }

    pub(super) fn counts(&self) -> Counts {
        Counts { gathered: self.gathered.len(), unchanged: self.unchanged, failed: self.failed.len() }
    }

    /// Prints it, and gives the sync's exit code.
    pub fn print(mut self, format: Format) -> Result<Exit> {
        let counts = self.counts();
        for changes in [&mut self.gathered, &mut self.failed] {
            changes.sort_by(|a, b| a.repo.cmp(&b.repo));
        }
        let text = match format {
            Format::Table => return Self::print_counts(counts),
            Format::Json => json::pretty(&self)?,
            Format::Csv => table::csv(&self.gathered.into_iter().chain(self.failed).collect::<Vec<_>>(), &IN_CSV)?,
        };
        terminal::print(&text).map(|()| exit(counts))
    }

    /// The table's form, which needs no names.
    pub fn print_counts(counts: Counts) -> Result<Exit> {
        terminal::print(&format!("Synced {}: {counts}\n", repositories(counts.all()))).map(|()| exit(counts))
    }
}

fn exit(counts: Counts) -> Exit {
    if counts.failed == 0 { Exit::Done } else { Exit::Failed }
}
