//! What all the specs of one command share.

use codegenie_base::Result;
use codegenie_config::Config;
use codegenie_config::programs::Programs;
use codegenie_document::Snapshot;
use codegenie_gather::{Gatherer, ScanOptions};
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
    /// Reads the repository before and after.
    pub gatherer: &'a Gatherer,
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

    /// The user runs git in this repository, so its alternates and links are the user's own.
    pub(crate) fn snapshot_at(&self, commit: &str) -> Result<Snapshot> {
        let options = ScanOptions { trusted: true, revision: Some(commit.to_owned()), exclude: Vec::new() };
        self.gatherer.gather(self.root().clone(), &options)?.snapshot()
    }
}
