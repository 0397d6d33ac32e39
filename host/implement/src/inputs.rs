//! What all the specs of one command share.

use codegenie_base::Result;
use codegenie_config::programs::Programs;
use codegenie_config::{Catalogs, Config};
use codegenie_diff::Diff;
use codegenie_document::Snapshot;
use codegenie_repo::Root;
use codegenie_sanitize::Sanitizer;

use crate::git::Repository;
use crate::options::Options;

/// What all the specs of one command share.
pub struct Inputs<'a> {
    /// The user's repository.
    pub repository: &'a Repository,
    /// What was asked for.
    pub options: &'a Options,
    /// The user's settings.
    pub config: &'a Config,
    /// Gathers the repository at a revision.
    pub gather: &'a (dyn Fn(&str) -> Result<Snapshot> + Sync),
    /// Compares two commits as `diff --fail-on high` does, with the changes that the user accepts.
    pub gate: &'a (dyn Fn(&str, &str) -> Result<Diff> + Sync),
    /// With the user's entries.
    pub catalogs: &'a Catalogs,
    /// For all that is logged or published.
    pub sanitizer: &'a Sanitizer,
    /// Is told a spec's name, and what is happening to it.
    pub say: &'a (dyn Fn(&str, &str) + Sync),
}

impl Inputs<'_> {
    pub(crate) fn root(&self) -> &Root {
        self.repository.root()
    }

    pub(crate) fn programs(&self) -> &Programs {
        &self.repository.programs
    }

    pub(crate) fn snapshot_at(&self, commit: &str) -> Result<Snapshot> {
        (self.gather)(commit)
    }
}
