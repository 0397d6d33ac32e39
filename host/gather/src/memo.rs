//! Decodes and checks each JSON file once in a run, however many probes ask for it.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use codegenie_repo::Content;
use codegenie_sdk::{Refusal, json, text};

/// Past this many bytes of files, further ones are checked at each request.
const KEPT_BYTES: usize = 64 << 20;

type Compacted = Result<Arc<str>, Refusal>;

/// Keyed by content, so an entry can't disagree with the bytes that were pinned.
#[derive(Debug, Default)]
pub(crate) struct Memo {
    entries: Mutex<HashMap<blake3::Hash, Arc<OnceLock<Compacted>>>>,
    bytes: AtomicUsize,
}

impl Memo {
    /// The file as compact JSON, and whether that was already known.
    pub(crate) fn compact(&self, content: &Content) -> (Compacted, bool) {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let known = entries.get(&content.digest).cloned();
        let hit = known.is_some();
        let entry = known.unwrap_or_default();
        if !hit && self.bytes.fetch_add(content.bytes.len(), Ordering::Relaxed) < KEPT_BYTES {
            entries.insert(content.digest, Arc::clone(&entry));
        }
        drop(entries);
        (entry.get_or_init(|| json::compact(&text::decode(content.bytes.to_vec())).map(Arc::from)).clone(), hit)
    }
}
