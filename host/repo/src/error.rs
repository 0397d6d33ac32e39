//! What stops a scan before any file is listed.

use std::io;
use std::path::PathBuf;

use crate::MAX_FILES;

/// Why a repository can't be scanned at all.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    /// The folder is missing, or is none.
    #[error("cannot open `{}` as a folder: {source}", path.display())]
    Folder {
        /// The path as it was given.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// It holds more than [`MAX_FILES`].
    #[error("`{}` holds more than {MAX_FILES} files", .0.display())]
    TooManyFiles(PathBuf),
    /// A revision was asked for where there is no git.
    #[error("`{}` is not in a git repository", .0.display())]
    NotGit(PathBuf),
    /// Its `.git` file names a git directory that may be another work tree's.
    #[error("the `.git` of `{}` is not followed: it leads to no git directory that points back", .0.display())]
    RefusedLink(PathBuf),
    /// Reading the git directory could hang, or lead out of it.
    #[error("`{}` is not read: {cause}", file.display())]
    UnsafeGitDir {
        /// The file in it.
        file: PathBuf,
        /// What is wrong with that.
        cause: &'static str,
    },
    /// The git directory can't be opened.
    #[error("cannot open the git directory `{}`: {cause}", path.display())]
    DamagedGitDir {
        /// The directory.
        path: PathBuf,
        /// What gitoxide said.
        cause: String,
    },
    /// Its refs are stored as a reftable, which gives no answer.
    #[error("cannot read the refs of `{}`: {cause}", path.display())]
    UnreadableRefs {
        /// The repository.
        path: PathBuf,
        /// What stands in the way.
        cause: String,
    },
    /// The name leads to no commit.
    #[error("`{name}` is no commit in `{}`: {cause}", path.display())]
    UnknownRevision {
        /// The name.
        name: String,
        /// The repository.
        path: PathBuf,
        /// What gitoxide said.
        cause: String,
    },
}

impl OpenError {
    /// The way out, where one is known.
    pub fn hint(&self) -> Option<&'static str> {
        match self {
            Self::TooManyFiles(_) => Some("leave some out with `--exclude`"),
            Self::UnsafeGitDir { .. } => Some("pass `--trust-repo` if you made this clone yourself"),
            Self::RefusedLink(_) => Some("if that is its own, run `git status` or `git worktree repair` there"),
            Self::UnknownRevision { .. } => Some("nothing is fetched, so a shallow clone may need `git fetch` first"),
            _ => None,
        }
    }
}

impl From<OpenError> for codegenie_base::Error {
    fn from(error: OpenError) -> Self {
        let hint = error.hint().map(str::to_owned);
        let mut error = Self::failed(&error).because(error);
        error.hint = hint;
        error
    }
}
