//! Fixes each file's content at its first read, so that one run never sees two versions of it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::RepoPath;
use crate::confined::Found;

/// Past this many bytes only digests are kept, and a file that is wanted again is read again.
const KEPT_BYTES: u64 = 128 << 20;

/// The bytes of a file.
#[derive(Clone, Debug)]
pub struct Content {
    /// What it holds.
    pub bytes: Arc<Vec<u8>>,
    /// The digest of that.
    pub digest: blake3::Hash,
}

/// Why a file wasn't read. No message names a path, so none can reveal one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    /// It isn't in the file set.
    #[error("there is no such file")]
    NotFound,
    /// The reader may not see it.
    #[error("the probe may not read it")]
    NotGranted,
    /// It is something else.
    #[error("it is not a regular file")]
    NotAFile,
    /// It is a link that isn't followed.
    #[error("it is a symbolic link to something outside the repository's files, or that may not be read")]
    SymlinkRefused,
    /// It is past the cap.
    #[error("it has {size} bytes, and the limit is {cap}")]
    TooLarge {
        /// Its size.
        size: u64,
        /// The cap.
        cap: u64,
    },
    /// It no longer holds what was first read.
    #[error("it changed during the run")]
    Changed,
    /// A partial or damaged clone doesn't have it.
    #[error("this clone lacks its content, and nothing is fetched")]
    ObjectMissing,
    /// The system refused.
    #[error("it cannot be read: {0}")]
    Unreadable(std::io::ErrorKind),
}

impl ReadError {
    pub(crate) fn check_size(size: u64, cap: u64) -> Result<(), Self> {
        if size > cap { Err(Self::TooLarge { size, cap }) } else { Ok(()) }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Pinned {
    File(Content),
    Link(PathBuf),
}

#[derive(Debug, Default)]
enum Slot {
    #[default]
    Unread,
    Kept(Pinned),
    Digest(blake3::Hash),
}

#[derive(Debug, Default)]
pub(crate) struct Pins {
    slots: Mutex<HashMap<RepoPath, Arc<Mutex<Slot>>>>,
    kept_bytes: AtomicU64,
}

impl Pins {
    pub(crate) fn read(
        &self,
        path: &RepoPath,
        max_bytes: u64,
        open: impl FnOnce() -> Result<Found, ReadError>,
    ) -> Result<Pinned, ReadError> {
        let slot =
            Arc::clone(self.slots.lock().unwrap_or_else(PoisonError::into_inner).entry(path.clone()).or_default());
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        if let Slot::Kept(pinned) = &*slot {
            if let Pinned::File(content) = pinned {
                ReadError::check_size(content.bytes.len() as u64, max_bytes)?;
            }
            return Ok(pinned.clone());
        }
        let pinned = match open()? {
            Found::File(bytes) => Pinned::File(Content { digest: blake3::hash(&bytes), bytes: Arc::new(bytes) }),
            Found::Link(target) => Pinned::Link(target),
        };
        match (&*slot, &pinned) {
            (Slot::Digest(first), Pinned::File(content)) if *first == content.digest => {}
            (Slot::Digest(_), _) => return Err(ReadError::Changed),
            (_, Pinned::File(content)) if !self.make_room(content.bytes.len() as u64) => {
                *slot = Slot::Digest(content.digest)
            }
            _ => *slot = Slot::Kept(pinned.clone()),
        }
        Ok(pinned)
    }

    fn make_room(&self, bytes: u64) -> bool {
        let add = |kept: u64| Some(kept + bytes).filter(|&total| total <= KEPT_BYTES);
        self.kept_bytes.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add).is_ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_too_late_to_keep_is_refused_once_it_changes() {
        let pins = Pins { kept_bytes: KEPT_BYTES.into(), ..Pins::default() };
        let read = |text: &str| pins.read(&RepoPath::new("a").unwrap(), 10, || Ok(Found::File(text.into()))).map(drop);
        assert_eq!(["one", "one", "two"].map(read), [Ok(()), Ok(()), Err(ReadError::Changed)]);
    }
}
