//! The files of a scanned repository. No other code opens them.
//!
//! A repository may be hostile. So nothing here runs a program, leaves the root, opens anything
//! but a regular file, or follows a path that the repository's own git configuration names.

mod confined;
mod git;
mod globs;
mod ignores;
mod path;
mod pins;
mod revision;
mod walk;

use std::io;
use std::path::{Path, PathBuf};

use cap_std::fs::Dir;

pub use globs::{GlobError, Globs};
pub use path::{PathError, RepoPath};
pub use pins::{Content, ReadError};
pub use revision::Revision;
pub use walk::MAX_FILES;

use pins::{Pinned, Pins};

/// Links that one read follows before it gives up.
const MAX_LINKS: usize = 8;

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

/// Something that listing had to pass over.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Notice {
    /// The file or folder.
    pub path: String,
    /// A diagnostic id.
    pub id: &'static str,
    /// The cause, and what was done about it.
    pub message: String,
}

/// What a reader may do with a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Nothing.
    Denied,
    /// Read it, if it is in the file set.
    IfListed,
    /// Read it, even if git ignores it.
    ByName,
}

/// A folder to scan, found but not yet listed.
#[derive(Clone, Debug)]
pub struct Root {
    path: PathBuf,
}

impl Root {
    /// Opens a folder.
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        let found = path.canonicalize().and_then(|path| path.read_dir().map(|_| Self { path }));
        found.map_err(|source| OpenError::Folder { path: path.to_owned(), source })
    }

    fn dir(&self) -> Result<Dir, OpenError> {
        Dir::open_ambient_dir(&self.path, cap_std::ambient_authority())
            .map_err(|source| OpenError::Folder { path: self.path.clone(), source })
    }

    /// Its absolute path, free of links.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its own name.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or(self.path.as_os_str()).to_string_lossy().into_owned()
    }

    /// Whether one of its first entries matches. It is a quick guess at what a listing will hold.
    pub fn shows(&self, globs: &Globs) -> bool {
        let entries = self.path.read_dir().into_iter().flatten().flatten().take(1000);
        entries.filter_map(|entry| entry.file_name().into_string().ok()).any(|name| globs.is_match(&name))
    }

    /// Where `path` lies in this folder, if it does. It need not exist yet.
    pub fn relative(&self, path: &Path) -> Option<PathBuf> {
        path::resolve(path).strip_prefix(&self.path).ok().map(Path::to_owned)
    }

    /// Whether the way to `path` leads through a link that the repository supplied.
    pub fn redirects(&self, path: &Path) -> bool {
        path::links_on_the_way(path).any(|link| link.starts_with(&self.path))
    }

    /// Whether the repository decides what is found at `path`.
    pub fn controls(&self, path: &Path) -> bool {
        self.relative(path).is_some() || self.redirects(path)
    }
}

#[derive(Debug)]
enum Storage {
    Folder(Dir),
    Commit(Box<revision::Commit>),
}

/// The file set of a repository, and its content as first seen.
#[derive(Debug)]
pub struct Repo {
    root: Root,
    storage: Storage,
    files: Vec<String>,
    exclude: Globs,
    git_commit: Option<String>,
    notices: Vec<Notice>,
    pins: Pins,
}

impl Repo {
    /// Lists a folder, as it is or as a commit has it. What `exclude` matches, and all below it, is
    /// neither listed nor read.
    pub fn list(root: Root, revision: Option<Revision<'_>>, exclude: Globs) -> Result<Self, OpenError> {
        let mut notices = Vec::new();
        let (files, git_commit, storage) = if let Some(revision) = revision {
            let commit = revision::Commit::list(&root, revision, &exclude, &mut notices)?;
            (commit.files(), Some(commit.id.clone()), Storage::Commit(Box::new(commit)))
        } else {
            let (dir, work_tree) = (root.dir()?, git::WorkTree::discover(&root.path, &mut notices));
            let files = walk::list(&dir, work_tree.as_ref(), &exclude, &mut notices);
            (
                files.ok_or_else(|| OpenError::TooManyFiles(root.path.clone()))?,
                work_tree.and_then(|tree| tree.commit),
                Storage::Folder(dir),
            )
        };
        notices.sort();
        Ok(Self { root, storage, files, exclude, git_commit, notices, pins: Pins::default() })
    }

    /// The folder that was listed.
    pub fn root(&self) -> &Root {
        &self.root
    }

    /// The commit that is checked out, or was asked for.
    pub fn git_commit(&self) -> Option<&str> {
        self.git_commit.as_deref()
    }

    /// What listing passed over.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// Every file, sorted.
    pub fn files(&self) -> &[String] {
        &self.files
    }

    /// The files that `globs` match, sorted.
    pub fn matching<'a>(&'a self, globs: &Globs) -> impl Iterator<Item = &'a str> {
        self.files.iter().map(String::as_str).filter(|path| globs.is_match(path))
    }

    /// Reads a file. Every later read of it gives the same bytes or an error, never others.
    ///
    /// A link is followed only to a listed file that `access` allows as well.
    pub fn read(&self, path: &RepoPath, max_bytes: u64, access: impl Fn(&str) -> Access) -> Result<Content, ReadError> {
        match access(path.as_str()) {
            Access::Denied => return Err(ReadError::NotGranted),
            _ if self.lists(path) => {}
            Access::ByName if !path.prefixes().any(|prefix| self.exclude.is_match(prefix)) => {}
            _ => return Err(ReadError::NotFound),
        }
        let mut path = path.clone();
        for _ in 0..MAX_LINKS {
            let open = || match &self.storage {
                Storage::Folder(dir) => confined::open(dir, path.as_str(), max_bytes),
                Storage::Commit(commit) => commit.open(path.as_str(), max_bytes),
            };
            match self.pins.read(&path, max_bytes, open)? {
                Pinned::File(content) => return Ok(content),
                Pinned::Link(target) => {
                    path = path
                        .follow(&target, &self.root.path)
                        .filter(|target| self.lists(target) && access(target.as_str()) != Access::Denied)
                        .ok_or(ReadError::SymlinkRefused)?;
                }
            }
        }
        Err(ReadError::SymlinkRefused)
    }

    fn lists(&self, path: &RepoPath) -> bool {
        self.files.binary_search_by(|file| file.as_str().cmp(path.as_str())).is_ok()
    }
}
