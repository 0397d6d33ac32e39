//! The files of one commit, straight from git's objects. Nothing is checked out, filtered or fetched.

mod listing;
mod store;

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use gix::ObjectId;
pub(crate) use listing::OBJECT_MISSING;

use crate::confined::Found;
use crate::git::Skipped;
use crate::walk::{Listing, SET_ASIDE};
use crate::{Globs, Notice, OpenError, ReadError, Root};

/// A commit, as the user names it.
#[derive(Clone, Copy, Debug)]
pub struct Revision<'a> {
    /// Anything that `git rev-parse` takes for one commit.
    pub name: &'a str,
    /// Whether the git directory is the user's own, so that its links and alternates may be followed.
    pub trusted: bool,
}

impl Revision<'_> {
    /// The best common ancestor of this commit and `other`, as `git merge-base` gives it.
    pub fn merge_base(self, other: &str, root: &Root) -> Result<String, OpenError> {
        let store = store::open(root, self.trusted)?;
        let range = format!("{}...{other}", self.name);
        let base = store.repository.merge_base(store.commit(self.name)?, store.commit(other)?);
        let base = base.map_err(|error| store.unknown(&range, error))?;
        base.map(|id| id.to_string()).ok_or_else(|| store.unknown(&range, "the two have no common ancestor"))
    }
}

#[derive(Clone, Copy, Debug)]
struct Blob {
    id: ObjectId,
    is_link: bool,
}

/// Files that are read from git's objects.
#[derive(Debug)]
pub(crate) struct Objects {
    repository: Mutex<gix::Repository>,
    blobs: HashMap<String, Blob>,
    /// Whether one that was wanted could not be read.
    lacked_any: AtomicBool,
}

impl Objects {
    /// Those of a commit, with its id.
    pub(crate) fn of_commit(
        root: &Root,
        revision: Revision<'_>,
        exclude: &Globs,
        notices: &mut Vec<Notice>,
    ) -> Result<(String, Self), OpenError> {
        let store = store::open(root, revision.trusted)?;
        let id = store.commit(revision.name)?;
        let folder = || -> gix::Result<_> {
            let mut tree = store.repository.find_commit(id)?.tree()?;
            if store.prefix.is_empty() {
                return Ok(Some(tree.id));
            }
            let entry = tree.peel_to_entry_by_path(&store.prefix)?;
            Ok(entry.filter(|entry| entry.mode().is_tree()).map(|entry| entry.object_id()))
        };
        // A folder that the commit doesn't have yet holds no files.
        let folder = folder().map_err(|error| store.unknown(revision.name, error))?;
        let trees = Vec::from_iter(folder.map(|tree| (String::new(), tree)));
        let blobs = listing::list(&store.repository, trees, HashMap::new(), exclude, notices);
        let blobs = blobs.ok_or_else(|| OpenError::TooManyFiles(root.path().to_owned()))?;
        Ok((id.to_string(), Self::new(store.repository, blobs)))
    }

    /// Those that a sparse checkout leaves out.
    pub(crate) fn of_skipped(
        root: &Root,
        skipped: Vec<Skipped>,
        trusted: bool,
        exclude: &Globs,
        notices: &mut Vec<Notice>,
    ) -> Result<Self, OpenError> {
        let store = store::open(root, trusted)?;
        let (folders, files): (Vec<_>, Vec<_>) =
            skipped.into_iter().partition(|one| one.path.is_empty() || one.path.ends_with('/'));
        let trees = folders.into_iter().map(|one| (one.path, one.id)).collect();
        let files = files.into_iter().map(|one| (one.path, Blob { id: one.id, is_link: one.is_link })).collect();
        let blobs = listing::list(&store.repository, trees, files, exclude, notices);
        let blobs = blobs.ok_or_else(|| OpenError::TooManyFiles(root.path().to_owned()))?;
        Ok(Self::new(store.repository, blobs))
    }

    fn new(repository: gix::Repository, blobs: HashMap<String, Blob>) -> Self {
        Self { repository: Mutex::new(repository), blobs, lacked_any: AtomicBool::new(false) }
    }

    pub(crate) fn lacked_any(&self) -> bool {
        self.lacked_any.load(Ordering::Relaxed)
    }

    fn lack(&self) -> ReadError {
        self.lacked_any.store(true, Ordering::Relaxed);
        ReadError::ObjectMissing
    }

    pub(crate) fn forget<'a>(&mut self, paths: impl Iterator<Item = &'a String>) {
        for path in paths {
            self.blobs.remove(path);
        }
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.blobs.contains_key(path)
    }

    pub(crate) fn listing(&self) -> Listing {
        let mut paths: Vec<String> = self.blobs.keys().cloned().collect();
        paths.sort_unstable();
        let (set_aside, files) =
            paths.into_iter().partition(|path| path.split('/').any(|name| SET_ASIDE.contains(&name)));
        Listing { files, set_aside }
    }

    pub(crate) fn object_id(&self, path: &str) -> Option<String> {
        self.blobs.get(path).filter(|blob| !blob.is_link).map(|blob| blob.id.to_string())
    }

    pub(crate) fn open(&self, path: &str, max_bytes: u64) -> Result<Found, ReadError> {
        let Blob { id, is_link } = *self.blobs.get(path).ok_or(ReadError::NotFound)?;
        let repository = self.repository.lock().unwrap_or_else(PoisonError::into_inner);
        let size = repository.find_header(id).map_err(|_| self.lack())?.size();
        ReadError::check_size(size, if is_link { crate::path::MAX_LENGTH as u64 } else { max_bytes })?;
        let bytes = repository.find_blob(id).map_err(|_| self.lack())?.take_data();
        Ok(if is_link { Found::Link(OsStr::from_bytes(&bytes).into()) } else { Found::File(bytes) })
    }
}
