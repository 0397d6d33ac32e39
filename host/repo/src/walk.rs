//! Lists the file set: what git tracks or doesn't ignore, or every file where there is no git.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{io, panic, thread};

use cap_std::fs::{Dir, OpenOptions, OpenOptionsExt};
use rustix::fs::{AtFlags, FileType, OFlags};

use crate::git::WorkTree;
use crate::ignores::Ignores;
use crate::{Globs, Notice, path};

/// The most files and folders that a repository may hold.
pub const MAX_FILES: usize = 2_000_000;

/// After so many folders, a second thread is worth its start.
const FOLDERS_ALONE: usize = 24;

/// Never the repository's own work, whatever git says.
pub(crate) const NEVER_ENTERED: [&str; 2] = [".git", "node_modules"];
/// Tools fill these, so their files are set aside. But a package manager would take a member from one.
pub(crate) const SET_ASIDE: [&str; 3] = [".codegenie", ".venv", "__pycache__"];

/// The files of a folder, each list sorted.
#[derive(Default)]
pub(crate) struct Listing {
    pub(crate) files: Vec<String>,
    pub(crate) set_aside: Vec<String>,
}

/// Gives the ignore file at a path, in place of the folder's own.
pub(crate) type IgnoreFiles<'a> = &'a (dyn Fn(&str) -> Option<Vec<u8>> + Sync);

/// How far a folder is trusted to say which of its files count.
#[derive(Clone, Copy, Default)]
pub(crate) struct Distrust<'a> {
    /// Whether files are set aside even if git doesn't track them.
    pub(crate) enters_untracked: bool,
    pub(crate) ignore_files: Option<IgnoreFiles<'a>>,
}

#[derive(Default)]
struct Folder {
    /// From the top of the work tree: empty, or ending in `/`.
    path: String,
    ignores: Ignores,
    /// Whether it is ignored, so that only tracked files count.
    hidden: bool,
    set_aside: bool,
}

/// `None` if there are too many files.
pub(crate) fn list(
    root: &Dir,
    git: Option<&WorkTree>,
    exclude: &Globs,
    distrust: Distrust<'_>,
    notices: &mut Vec<Notice>,
) -> Option<Listing> {
    let top = match git {
        Some(tree) => {
            Folder { path: tree.prefix.clone(), ignores: tree.ignores.clone(), hidden: tree.hidden, set_aside: false }
        }
        None => Folder::default(),
    };
    let prefix_length = top.path.len();
    let progress = Progress { pending: Mutex::new(vec![top]), ..Progress::default() };
    let start = || Walk {
        root,
        git,
        exclude,
        distrust,
        prefix_length,
        progress: &progress,
        notices: Vec::new(),
        found: Listing::default(),
    };
    let first = start().go_on(FOLDERS_ALONE);
    let others = thread::scope(|scope| {
        let has_more = progress.pending().len() > 1;
        let helper = has_more.then(|| thread::Builder::new().spawn_scoped(scope, || start().go_on(usize::MAX)));
        let own = start().go_on(usize::MAX);
        let helped =
            helper.and_then(Result::ok).map(|helper| helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        [Some(own), helped]
    });

    let mut all = Listing::default();
    for mut walk in others.into_iter().flatten().chain([first]) {
        all.files.append(&mut walk.found.files);
        all.set_aside.append(&mut walk.found.set_aside);
        notices.append(&mut walk.notices);
    }
    all.files.sort_unstable();
    all.set_aside.sort_unstable();
    (!progress.is_too_much()).then_some(all)
}

/// What the threads of one listing share.
#[derive(Default)]
struct Progress {
    pending: Mutex<Vec<Folder>>,
    files: AtomicUsize,
    folders: AtomicUsize,
}

impl Progress {
    fn pending(&self) -> MutexGuard<'_, Vec<Folder>> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_too_much(&self) -> bool {
        [&self.files, &self.folders].iter().any(|count| count.load(Ordering::Relaxed) > MAX_FILES)
    }
}

/// The id and message for a path that can't be listed.
pub(crate) fn unusable_name(is_text: bool, path: &str) -> Option<(&'static str, String)> {
    if !is_text {
        return Some(("repo.name_not_utf8", "it is left out, because its name is not UTF-8".to_owned()));
    }
    let too_long = || format!("it is left out, because its path is longer than {} bytes", path::MAX_LENGTH);
    (path.len() > path::MAX_LENGTH).then(|| ("repo.path_too_long", too_long()))
}

struct Walk<'a> {
    root: &'a Dir,
    git: Option<&'a WorkTree>,
    exclude: &'a Globs,
    distrust: Distrust<'a>,
    prefix_length: usize,
    progress: &'a Progress,
    notices: Vec<Notice>,
    found: Listing,
}

impl Walk<'_> {
    /// Visits at most so many folders. A thread that finds none pending is done: whoever adds more will visit them.
    fn go_on(mut self, folders: usize) -> Self {
        let progress = self.progress;
        let next = || progress.pending().pop().filter(|_| !progress.is_too_much());
        for folder in std::iter::from_fn(next).take(folders) {
            let known = self.found.files.len() + self.found.set_aside.len();
            self.visit(folder);
            progress.files.fetch_add(self.found.files.len() + self.found.set_aside.len() - known, Ordering::Relaxed);
            progress.folders.fetch_add(1, Ordering::Relaxed);
        }
        self
    }

    fn visit(&mut self, mut folder: Folder) {
        let relative = &folder.path[self.prefix_length..];
        let entries = match self.entries(relative) {
            Ok(entries) => entries,
            Err(error) => {
                let message = format!("its files are left out: {}", error.kind());
                return self.note(relative.strip_suffix('/').unwrap_or("."), "repo.folder_unreadable", message);
            }
        };
        if let Some(git) = self.git {
            let holds = |wanted: &str| entries.iter().any(|(name, _)| name == wanted);
            // A submodule or a nested clone is another repository.
            if !relative.is_empty() && holds(".git") && !git.index.tracks_below(&folder.path) {
                return;
            }
            let file = || format!("{relative}.gitignore");
            if let Some(ignore_files) = self.distrust.ignore_files {
                let ignores = ignore_files(&file()).and_then(|rules| folder.ignores.with(&rules, folder.path.len()));
                folder.ignores = ignores.unwrap_or(folder.ignores);
            } else if !folder.hidden && holds(".gitignore") {
                folder.ignores = folder.ignores.with_file(self.root, &file(), folder.path.len(), &mut self.notices);
            }
        }
        for (name, kind) in entries {
            if !NEVER_ENTERED.iter().any(|never| name == *never) {
                self.consider(&folder, &name, kind);
            }
        }
    }

    fn entries(&self, relative: &str) -> io::Result<Vec<(OsString, FileType)>> {
        let mut options = OpenOptions::new();
        options.read(true).custom_flags((OFlags::DIRECTORY | OFlags::NOFOLLOW).bits().cast_signed());
        // `Dir::read_dir` would open each folder twice.
        let mut folder =
            rustix::fs::Dir::new(self.root.open_with(relative.strip_suffix('/').unwrap_or("."), &options)?)?;
        let mut entries = Vec::new();
        while let Some(entry) = folder.read().filter(|_| entries.len() <= MAX_FILES).transpose()? {
            let name = OsStr::from_bytes(entry.file_name().to_bytes());
            let kind = match entry.file_type() {
                _ if name == "." || name == ".." => continue,
                // Some file systems leave the type out of a listing.
                FileType::Unknown => {
                    FileType::from_raw_mode(rustix::fs::statat(folder.fd()?, name, AtFlags::SYMLINK_NOFOLLOW)?.st_mode)
                }
                kind => kind,
            };
            entries.push((name.to_owned(), kind));
        }
        Ok(entries)
    }

    fn consider(&mut self, folder: &Folder, name: &OsStr, kind: FileType) {
        let mut path = [folder.path.as_str(), &name.to_string_lossy()].concat();
        let special = !(kind.is_dir() || kind.is_file() || kind.is_symlink());
        let set_aside = folder.set_aside || SET_ASIDE.iter().any(|known| name == *known);
        let hidden = (set_aside && !self.distrust.enters_untracked)
            || (self.git.is_some() && (folder.hidden || special || folder.ignores.hide(&path, kind.is_dir())));
        let is_tracked = |git: &WorkTree| {
            if kind.is_dir() { git.index.tracks_below(&format!("{path}/")) } else { git.index.tracks(&path) }
        };
        if hidden && !self.git.is_some_and(is_tracked) {
            return;
        }
        let relative = &path[self.prefix_length..];
        if self.exclude.is_match(relative) {
            return;
        }
        if let Some((id, message)) = unusable_name(name.to_str().is_some(), relative) {
            self.note(relative, id, message);
        } else if kind.is_dir() {
            path.push('/');
            self.progress.pending().push(Folder { path, ignores: folder.ignores.clone(), hidden, set_aside });
        } else {
            path.drain(..self.prefix_length);
            let list = if set_aside { &mut self.found.set_aside } else { &mut self.found.files };
            list.push(path);
        }
    }

    fn note(&mut self, path: &str, id: &'static str, message: String) {
        self.notices.push(Notice { path: path.to_owned(), id, message });
    }
}
