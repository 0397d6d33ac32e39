//! The part of the cache that is about no repository.

use std::path::PathBuf;

use crate::cache_entry::{self, note_failure};

/// Short texts, each under a digest of all that it depends on.
#[derive(Clone, Debug)]
pub(crate) struct Notes(pub(crate) PathBuf);

impl Notes {
    pub(crate) fn find(&self, identity: &blake3::Hash) -> Option<String> {
        cache_entry::read(&self.0.join(identity.to_hex().as_str()), identity).map(|[text]| text)
    }

    pub(crate) fn store(&self, identity: &blake3::Hash, text: &str) {
        note_failure(cache_entry::write(&self.0, &identity.to_hex(), identity, &[text]));
    }
}
