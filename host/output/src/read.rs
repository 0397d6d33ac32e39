//! Reads earlier output back, whole or not at all.

use std::collections::BTreeMap;
use std::sync::Arc;

use codegenie_base::digest::sha256;
use codegenie_base::{Cause, Error, Result};
use codegenie_document::{Document, Ecosystems, SCHEMA_VERSION, Snapshot};
use rustix::fs::FlockOperation;

use crate::folder::OutputFolder;
use crate::layout::{DOCUMENT, RAW};

impl OutputFolder {
    /// The document and its raw artifacts. The audit records may have been left behind, but if
    /// there are any, the newest must agree.
    pub fn snapshot(&self, ecosystems: Arc<Ecosystems>) -> Result<Snapshot> {
        let _lock = self.lock(FlockOperation::LockShared);
        if let Some((file, cause)) = self.records().last().and_then(|_| self.verify().damaged.into_iter().next()) {
            return Err(self.unusable(&file, cause));
        }
        let yaml = self.read(DOCUMENT).map_err(|error| self.unusable(DOCUMENT, error))?;
        let document: Document = serde_yaml::from_slice(&yaml).map_err(|error| self.unusable(DOCUMENT, error))?;
        if document.schema_version.split('.').next() != SCHEMA_VERSION.split('.').next() {
            let cause =
                format!("its format is {:.20}, and this codegenie reads {SCHEMA_VERSION}", document.schema_version);
            return Err(self.unusable(DOCUMENT, cause));
        }
        let mut raw = BTreeMap::new();
        for (probe, status) in &document.probe_status {
            if let Some(digest) = &status.raw_sha256 {
                raw.insert(probe.clone(), Arc::new(self.raw_artifact(&format!("{RAW}/{probe}.json"), digest)?));
            }
        }
        let mut snapshot = Snapshot::new(document, raw, ecosystems).map_err(|error| self.unusable(DOCUMENT, error))?;
        snapshot.file_sha256 = Some(sha256(&yaml));
        Ok(snapshot)
    }

    fn raw_artifact(&self, file: &str, digest: &str) -> Result<String> {
        let bytes = self.read(file).map_err(|error| self.unusable(file, error))?;
        let json = String::from_utf8(bytes).ok().filter(|json| sha256(json.as_bytes()) == digest);
        json.ok_or_else(|| self.unusable(file, "it is not the one that the document was written with"))
    }

    fn unusable(&self, file: &str, cause: impl Into<Cause>) -> Error {
        Error::cannot("use", &self.path().join(file), cause).hint("run `codegenie gather` to write the output afresh")
    }
}
