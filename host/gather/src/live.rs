//! Lets a comparison look at the files that a run has just read.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use codegenie_document::{FileContent, LiveFiles, ProbeName};
use codegenie_repo::ReadError;

use crate::answers::Sources;

/// A larger file counts as one that may have changed.
const MAX_BYTES: u64 = 256 << 20;

pub(crate) struct Live {
    pub(crate) sources: Arc<Sources>,
    pub(crate) files_read: BTreeMap<ProbeName, Vec<String>>,
}

impl LiveFiles for Live {
    fn paths(&self) -> &[String] {
        self.sources.repo.files()
    }

    fn content(&self, path: &str) -> FileContent {
        match self.sources.repo.any_bytes(path, MAX_BYTES) {
            Ok(bytes) => FileContent::Bytes(bytes),
            Err(ReadError::NotFound) => FileContent::Missing,
            Err(_) => FileContent::Unreadable,
        }
    }

    fn object_id(&self, path: &str) -> Option<String> {
        self.sources.repo.object_id(path)
    }

    fn is_sensitive(&self, path: &str) -> bool {
        self.sources.not_read.is_sensitive(path)
    }

    fn read_by(&self, probe: &str) -> &[String] {
        self.files_read.get(probe).map_or(&[], Vec::as_slice)
    }

    fn sanitized(&self, text: &str) -> String {
        self.sources.sanitizer.text(text).into_owned()
    }

    fn tells_secrets_apart(&self) -> bool {
        self.sources.sanitizer.tags_secrets()
    }
}

/// It holds what must not reach a log.
impl fmt::Debug for Live {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Live").finish_non_exhaustive()
    }
}
