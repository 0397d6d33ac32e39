//! Lists the file set: what git tracks or doesn't ignore, or every file where there is no git.

use std::io;

use cap_std::fs::{Dir, FileType};

use crate::git::WorkTree;
use crate::ignores::Ignores;
use crate::{Globs, Notice, path};

/// The most files and folders that a repository may hold.
pub const MAX_FILES: usize = 2_000_000;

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
pub(crate) type IgnoreFiles<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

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
    let mut walk =
        Walk { root, git, exclude, distrust, notices, prefix_length, pending: vec![top], found: Listing::default() };
    let mut folders = 0;
    while let Some(folder) = walk.pending.pop() {
        walk.visit(folder);
        folders += 1;
        if walk.found.files.len() + walk.found.set_aside.len() > MAX_FILES || folders > MAX_FILES {
            return None;
        }
    }
    walk.found.files.sort_unstable();
    walk.found.set_aside.sort_unstable();
    Some(walk.found)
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
    notices: &'a mut Vec<Notice>,
    prefix_length: usize,
    pending: Vec<Folder>,
    found: Listing,
}

impl Walk<'_> {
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
                folder.ignores = folder.ignores.with_file(self.root, &file(), folder.path.len(), self.notices);
            }
        }
        for (name, kind) in entries {
            if !NEVER_ENTERED.iter().any(|never| name == *never) {
                self.consider(&folder, &name, kind);
            }
        }
    }

    fn entries(&self, relative: &str) -> io::Result<Vec<(std::ffi::OsString, FileType)>> {
        let entries = self.root.read_dir(if relative.is_empty() { "." } else { relative })?;
        let named = entries.take(MAX_FILES + 1).map(|entry| {
            let entry = entry?;
            // Some file systems leave the type out of a listing.
            let kind = entry.file_type()?;
            let kind = if kind == FileType::unknown() { entry.metadata()?.file_type() } else { kind };
            Ok((entry.file_name(), kind))
        });
        named.collect()
    }

    fn consider(&mut self, folder: &Folder, name: &std::ffi::OsStr, kind: FileType) {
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
            self.pending.push(Folder { path, ignores: folder.ignores.clone(), hidden, set_aside });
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
