//! What the server needs of the code that gathers.

use std::path::{Path, PathBuf};

use codegenie_base::Result;
use codegenie_diff::WellKnown;
use codegenie_document::Snapshot;

/// Gathers afresh on each call, and writes nothing into a served folder.
///
/// Every path that it is given is absolute, free of links, and in a served folder. It is called off the async
/// threads, so it may block.
pub trait Scanner: Send + Sync + 'static {
    /// The facts of a folder as it is.
    fn snapshot(&self, folder: &Path) -> Result<Snapshot>;

    /// The base and the head. `repo` has the revisions, and the work tree that stands in for a missing head.
    fn sides(&self, repo: &Path, base: &Side, head: Option<&Side>) -> Result<[Snapshot; 2]>;

    /// The top of the git work tree whose history a revision of `repo` would be read from.
    fn work_tree(&self, repo: &Path) -> Result<Option<PathBuf>>;

    /// The `well_known_packages` catalog.
    fn well_known(&self) -> Result<Vec<WellKnown>>;
}

/// One of the states that `diff` compares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Side {
    /// A commit as git names it or, for a base with no head, a range.
    Revision(String),
    /// A folder as it is.
    Folder(PathBuf),
    /// The output of an earlier gather.
    Stored(PathBuf),
}
