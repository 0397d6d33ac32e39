//! Gathers for a sync.

use std::collections::BTreeMap;
use std::path::Path;

use codegenie_base::{Error, Result};
use codegenie_document::Snapshot;
use codegenie_fleet_core::Scanner;
use codegenie_gather::{Gatherer, ScanOptions};
use codegenie_repo::Root;

pub(super) struct CommitScanner(pub(super) Gatherer);

impl Scanner for CommitScanner {
    fn snapshot(&self, git_dir: &Path, commit: &str) -> Result<Snapshot> {
        let options = ScanOptions { revision: Some(commit.to_owned()), notes_exclusions: true, trusted: false };
        let run = self.0.gather(Root::open(git_dir)?, &options)?;
        if run.repo().lacks_objects() {
            return Err(Error::failed("its mirror is damaged, and the next sync fetches it again"));
        }
        run.snapshot()
    }

    fn fingerprint(&self) -> String {
        self.0.fingerprint()
    }

    fn finding_kinds(&self) -> BTreeMap<String, String> {
        let kinds = self.0.manifests().flat_map(|manifest| manifest.findings.keys().map(|kind| (kind, &manifest.name)));
        kinds.map(|(kind, probe)| (kind.to_string(), probe.to_string())).collect()
    }

    fn jobs(&self) -> usize {
        self.0.config().jobs()
    }
}
