//! The files of one commit, straight from git's objects. Nothing is checked out, filtered or fetched.

mod listing;
mod store;

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::sync::{Mutex, PoisonError};

use gix::ObjectId;

use crate::confined::Found;
use crate::{Globs, Notice, OpenError, ReadError, Root};

/// A commit, as the user names it.
#[derive(Clone, Copy, Debug)]
pub struct Revision<'a> {
    /// Anything that `git rev-parse` takes for one commit.
    pub name: &'a str,
    /// Whether the git directory is the user's own, so that its links and alternates may be followed.
    pub trusted: bool,
}

#[derive(Clone, Copy, Debug)]
struct Blob {
    id: ObjectId,
    is_link: bool,
}

#[derive(Debug)]
pub(crate) struct Commit {
    pub(crate) id: String,
    repository: Mutex<gix::Repository>,
    blobs: HashMap<String, Blob>,
}

impl Commit {
    pub(crate) fn list(
        root: &Root,
        revision: Revision<'_>,
        exclude: &Globs,
        notices: &mut Vec<Notice>,
    ) -> Result<Self, OpenError> {
        let (repository, prefix) = store::open(root, revision.trusted)?;
        let unknown = |cause: String| OpenError::UnknownRevision {
            name: revision.name.to_owned(),
            path: root.path().to_owned(),
            cause,
        };
        let resolve = || -> gix::Result<_> {
            let commit = repository.rev_parse_single(revision.name)?.object()?.peel_to_commit()?;
            let mut tree = commit.tree()?;
            let folder = if prefix.is_empty() {
                Some(tree.id)
            } else {
                tree.peel_to_entry_by_path(&prefix)?
                    .filter(|entry| entry.mode().is_tree())
                    .map(|entry| entry.object_id())
            };
            Ok((commit.id.to_string(), folder))
        };
        let (id, folder) = resolve().map_err(|error| unknown(error.to_string()))?;
        // A folder that the commit doesn't have yet holds no files.
        let blobs = folder.map_or(Some(HashMap::new()), |tree| listing::list(&repository, tree, exclude, notices));
        let blobs = blobs.ok_or_else(|| OpenError::TooManyFiles(root.path().to_owned()))?;
        Ok(Self { id, repository: Mutex::new(repository), blobs })
    }

    pub(crate) fn files(&self) -> Vec<String> {
        let mut files: Vec<String> = self.blobs.keys().cloned().collect();
        files.sort_unstable();
        files
    }

    pub(crate) fn open(&self, path: &str, max_bytes: u64) -> Result<Found, ReadError> {
        let Blob { id, is_link } = *self.blobs.get(path).ok_or(ReadError::NotFound)?;
        let repository = self.repository.lock().unwrap_or_else(PoisonError::into_inner);
        let size = repository.find_header(id).map_err(|_| ReadError::ObjectMissing)?.size();
        ReadError::check_size(size, if is_link { crate::path::MAX_LENGTH as u64 } else { max_bytes })?;
        let bytes = repository.find_blob(id).map_err(|_| ReadError::ObjectMissing)?.take_data();
        Ok(if is_link { Found::Link(OsStr::from_bytes(&bytes).into()) } else { Found::File(bytes) })
    }
}
