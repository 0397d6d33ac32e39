//! The files of a scanned repository. No other code opens them.
//!
//! A repository may be hostile. So nothing here runs a program, leaves the root, opens anything
//! but a regular file, or follows a path that the repository's own git configuration names.

mod confined;
mod error;
mod git;
mod globs;
mod ignores;
mod path;
mod pins;
mod revision;
mod root;
mod sparse;
mod walk;

use std::sync::{Arc, OnceLock};

use cap_std::fs::Dir;

pub use error::OpenError;
pub use globs::{GlobError, Globs};
pub use path::{PathError, RepoPath};
pub use pins::{Content, ReadError};
pub use revision::Revision;
pub use root::Root;
pub use walk::MAX_FILES;

use git::{Skipped, WorkTree};
use globs::Pairs;
use pins::{Pinned, Pins};
use revision::Objects;
use walk::{Distrust, Listing};

/// Links that one read follows before it gives up.
const MAX_LINKS: usize = 8;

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

/// A file is read from git's objects if they have it, and else from the folder.
#[derive(Debug, Default)]
struct Storage {
    folder: Option<Dir>,
    objects: Option<Box<Objects>>,
    /// What is in neither, since the checkout is sparse.
    absent: Vec<Skipped>,
}

/// The file set of a repository, and its content as first seen.
#[derive(Debug)]
pub struct Repo {
    root: Root,
    storage: Storage,
    files: Vec<String>,
    /// Those of each of `files`.
    pairs: OnceLock<Vec<Pairs>>,
    set_aside: Vec<String>,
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
        let Some(revision) = revision else {
            let work_tree = WorkTree::discover(&root.path, &mut notices);
            return Self::walk(root, work_tree, exclude, Distrust::default(), notices);
        };
        let (commit, objects) = Objects::of_commit(&root, revision, &exclude, &mut notices)?;
        let listing = objects.listing();
        let storage = Storage { objects: Some(Box::new(objects)), ..Storage::default() };
        Ok(Self { git_commit: Some(commit), ..Self::new(root, storage, listing, exclude, notices) })
    }

    /// Adds what a sparse checkout leaves out, as its index has it. `trusted` is as for a [`Revision`].
    pub fn completed(mut self, trusted: bool) -> Result<Self, OpenError> {
        if self.storage.absent.is_empty() {
            return Ok(self);
        }
        self.notices.retain(|notice| notice.id != sparse::LEFT_OUT);
        let absent = std::mem::take(&mut self.storage.absent);
        let mut objects = Objects::of_skipped(&self.root, absent, trusted, &self.exclude, &mut self.notices)?;
        objects.forget(self.files.iter().chain(&self.set_aside));
        let more = objects.listing();
        for (own, more) in [(&mut self.files, more.files), (&mut self.set_aside, more.set_aside)] {
            own.extend(more);
            own.sort();
        }
        self.pairs.take();
        self.notices.sort();
        self.storage.objects = Some(Box::new(objects));
        Ok(self)
    }

    /// Adds a notice if any file is excluded. `revision` must be the one that was listed.
    pub fn noting_exclusions(mut self, revision: Option<Revision<'_>>) -> Result<Self, OpenError> {
        let whole = Self::list(self.root.clone(), revision, Globs::default())?;
        let mut excluded = whole.files.into_iter().filter(|file| self.files.binary_search(file).is_err());
        if let Some(path) = excluded.next() {
            let message = match excluded.count() {
                0 => "it is excluded".to_owned(),
                others => format!("it is excluded, with {others} more"),
            };
            self.notices.push(Notice { path, id: "repo.files_excluded", message });
            self.notices.sort();
        }
        Ok(self)
    }

    /// Lists a folder that may have been unpacked from a stranger's change, and so can't be let hide its own files.
    /// Ignore rules apply only where git tracks the folder, and are then those of `base`, if there is one.
    pub fn list_unpacked(root: Root, base: Option<&Self>, exclude: Globs) -> Result<Self, OpenError> {
        let mut notices = Vec::new();
        let work_tree =
            WorkTree::discover(&root.path, &mut notices).filter(|tree| tree.index.tracks_below(&tree.prefix));
        let of_base = |path: &str| Some(base?.any_bytes(path, ignores::MAX_FILE_BYTES).ok()?.to_vec());
        let distrust = Distrust { enters_untracked: true, ignore_files: base.map(|_| &of_base as _) };
        Self::walk(root, work_tree, exclude, distrust, notices)
    }

    fn walk(
        root: Root,
        work_tree: Option<WorkTree>,
        exclude: Globs,
        distrust: Distrust<'_>,
        mut notices: Vec<Notice>,
    ) -> Result<Self, OpenError> {
        let dir = root.dir()?;
        let listing = walk::list(&dir, work_tree.as_ref(), &exclude, distrust, &mut notices);
        let listing = listing.ok_or_else(|| OpenError::TooManyFiles(root.path.clone()))?;
        let absent = work_tree.as_ref().map_or_else(Vec::new, |tree| sparse::absent(tree, &dir, &exclude));
        notices.extend(sparse::notice(&absent));
        let storage = Storage { folder: Some(dir), objects: None, absent };
        let git_commit = work_tree.and_then(|tree| tree.commit);
        Ok(Self { git_commit, ..Self::new(root, storage, listing, exclude, notices) })
    }

    fn new(root: Root, storage: Storage, listing: Listing, exclude: Globs, mut notices: Vec<Notice>) -> Self {
        let Listing { files, set_aside } = listing;
        notices.sort();
        let (pairs, pins) = Default::default();
        Self { root, storage, files, pairs, set_aside, exclude, git_commit: None, notices, pins }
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

    /// The files that belong to it, but lie in a folder such as `.venv`, and so are not in the file set. Sorted.
    pub fn set_aside(&self) -> &[String] {
        &self.set_aside
    }

    /// The files that `globs` match, sorted.
    pub fn matching<'a>(&'a self, globs: &Globs) -> impl Iterator<Item = &'a str> {
        let pairs = self.pairs.get_or_init(|| self.files.iter().map(|file| Pairs::of(file)).collect());
        let files = self.files.iter().map(String::as_str).zip(pairs);
        files.filter(|(file, pairs)| globs.is_match_given(file, **pairs)).map(|(file, _)| file)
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
            match self.pinned(&path, max_bytes)? {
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

    /// For the host alone: the bytes of any file that is listed or set aside, or the target of a link that leads to none.
    pub fn any_bytes(&self, path: &str, max_bytes: u64) -> Result<Arc<Vec<u8>>, ReadError> {
        let is_set_aside = self.set_aside.binary_search_by(|file| file.as_str().cmp(path)).is_ok();
        let path = RepoPath::new(path).ok().filter(|path| is_set_aside || self.lists(path));
        let path = path.ok_or(ReadError::NotFound)?;
        let target = match self.pinned(&path, max_bytes)? {
            Pinned::File(content) => return Ok(content.bytes),
            Pinned::Link(target) => target,
        };
        match self.read(&path, max_bytes, |_| Access::ByName) {
            Err(ReadError::SymlinkRefused) => Ok(Arc::new(target.into_os_string().into_encoded_bytes())),
            read => read.map(|content| content.bytes),
        }
    }

    /// Whether git's objects lacked a folder or a file so far, as a partial or damaged clone's do.
    pub fn lacks_objects(&self) -> bool {
        self.notices.iter().any(|notice| notice.id == revision::OBJECT_MISSING)
            || self.storage.objects.as_ref().is_some_and(|objects| objects.lacked_any())
    }

    /// Git's name for a regular file's content, if that is read from its objects.
    pub fn object_id(&self, path: &str) -> Option<String> {
        self.storage.objects.as_ref()?.object_id(path)
    }

    fn pinned(&self, path: &RepoPath, max_bytes: u64) -> Result<Pinned, ReadError> {
        self.pins.read(path, max_bytes, || match &self.storage {
            Storage { objects: Some(objects), .. } if objects.has(path.as_str()) => {
                objects.open(path.as_str(), max_bytes)
            }
            Storage { folder: Some(dir), .. } => confined::open(dir, path.as_str(), max_bytes),
            _ => Err(ReadError::NotFound),
        })
    }

    fn lists(&self, path: &RepoPath) -> bool {
        self.files.binary_search_by(|file| file.as_str().cmp(path.as_str())).is_ok()
    }
}
