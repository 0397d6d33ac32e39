//! The folder that a scan starts from, and what lies within its reach.

use std::path::{Path, PathBuf};

use cap_std::fs::Dir;

use crate::error::OpenError;
use crate::git::WorkTree;
use crate::path;

/// A folder to scan, found but not yet listed.
#[derive(Clone, Debug)]
pub struct Root {
    pub(crate) path: PathBuf,
}

impl Root {
    /// Opens a folder.
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        let found = path.canonicalize().and_then(|path| path.read_dir().map(|_| Self { path }));
        found.map_err(|source| OpenError::Folder { path: path.to_owned(), source })
    }

    pub(crate) fn dir(&self) -> Result<Dir, OpenError> {
        Dir::open_ambient_dir(&self.path, cap_std::ambient_authority())
            .map_err(|source| OpenError::Folder { path: self.path.clone(), source })
    }

    /// Its absolute path, free of links.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The top of the git work tree that it is part of.
    pub fn work_tree(&self) -> Option<Self> {
        let tree = WorkTree::discover(&self.path, &mut Vec::new())?;
        let top = self.path.ancestors().nth(tree.prefix.matches('/').count())?;
        Some(Self { path: top.to_owned() })
    }

    /// Its own name.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or(self.path.as_os_str()).to_string_lossy().into_owned()
    }

    /// The names of its first entries. They are a quick guess at what a listing will hold.
    pub fn first_names(&self) -> Vec<String> {
        let entries = self.path.read_dir().into_iter().flatten().flatten().take(1000);
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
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
