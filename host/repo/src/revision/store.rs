//! Opens a git directory with gitoxide, once it is known to hold nothing that leads out of it or blocks.

use std::fs;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};

use gix::ObjectId;

use crate::git::{LINK_REFUSED, Reftables, WorkTree};
use crate::{OpenError, Root, path};

/// These win over the repository's own settings, which could otherwise spend any amount of memory.
const SETTINGS: [&str; 4] = [
    "core.useReplaceRefs=false",
    "core.deltaBaseCacheLimit=16m",
    "gitoxide.objects.cacheLimit=0",
    "gitoxide.objects.allocLimit=256m",
];
/// Folders of a git directory that reading a commit never enters.
const UNUSED: [&str; 4] = ["hooks", "lfs", "modules", "worktrees"];

pub(super) struct Store {
    pub(super) repository: gix::Repository,
    /// The root's path from the top of its tree.
    pub(super) prefix: String,
    root: PathBuf,
    reftables: Option<Reftables>,
}

impl Store {
    /// The commit that `git rev-parse` would take `name` for.
    pub(super) fn commit(&self, name: &str) -> Result<ObjectId, OpenError> {
        let spelt = self.reftables.as_ref().map_or_else(|| Ok(name.to_owned()), |tables| tables.without_ref(name));
        let spelt = spelt.map_err(|cause| OpenError::UnreadableRefs { path: self.root.clone(), cause })?;
        let resolve = || -> gix::Result<_> {
            Ok(self.repository.rev_parse_single(spelt.as_str())?.object()?.peel_to_commit()?.id)
        };
        resolve().map_err(|error| self.unknown(name, error))
    }

    pub(super) fn unknown(&self, name: &str, cause: impl ToString) -> OpenError {
        OpenError::UnknownRevision { name: name.to_owned(), path: self.root.clone(), cause: cause.to_string() }
    }
}

pub(super) fn open(root: &Root, trusted: bool) -> Result<Store, OpenError> {
    let root = root.path();
    let looks_bare = ["HEAD", "objects", "refs"].iter().all(|name| root.join(name).exists());
    // A folder that a commit put there is no repository, whatever it looks like.
    let is_checked_out =
        |tree: &WorkTree| !looks_bare || tree.prefix.is_empty() || tree.index.tracks_below(&tree.prefix);
    let mut notices = Vec::new();
    let (own, common, prefix) = match WorkTree::discover(root, &mut notices).filter(is_checked_out) {
        Some(tree) => (tree.git_dirs.0, tree.git_dirs.1, tree.prefix),
        None if looks_bare => (root.to_owned(), root.to_owned(), String::new()),
        None if notices.iter().any(|one| one.id == LINK_REFUSED) => {
            return Err(OpenError::RefusedLink(root.to_owned()));
        }
        None => return Err(OpenError::NotGit(root.to_owned())),
    };
    if !trusted && let Some((file, cause)) = hazard(&own, &common) {
        return Err(OpenError::UnsafeGitDir { file, cause });
    }
    let reftables =
        Reftables::open(&own, &common).map_err(|cause| OpenError::UnreadableRefs { path: root.to_owned(), cause })?;
    let options = gix::open::Options::isolated().open_path_as_is(true).config_overrides(SETTINGS);
    let mut repository = gix::open_opts(&own, options)
        .map_err(|error| OpenError::DamagedGitDir { path: own, cause: error.to_string() })?;
    // Or else each object that a partial clone lacks would mean another look at the disk.
    repository.objects.refresh_never();
    Ok(Store { repository, prefix, root: root.to_owned(), reftables })
}

type Hazard = (PathBuf, &'static str);

fn hazard(own: &Path, common: &Path) -> Option<Hazard> {
    let naming = |file: PathBuf, elsewhere: &dyn Fn(&str) -> bool| {
        let small = file.metadata().ok()?.len() < 1 << 20;
        let is_harmless = small && fs::read_to_string(&file).is_ok_and(|text| !elsewhere(text.trim()));
        (!is_harmless).then_some((file, "it names another git directory"))
    };
    odd_file(common, &UNUSED)
        .or_else(|| if own == common { None } else { odd_file(own, &UNUSED) })
        .or_else(|| naming(common.join("objects/info/alternates"), &|text| !text.is_empty()))
        .or_else(|| naming(own.join("commondir"), &|text| path::resolve(&own.join(text)) != common))
}

fn odd_file(top: &Path, skipped: &[&str]) -> Option<Hazard> {
    let mut pending = vec![top.to_owned()];
    while let Some(folder) = pending.pop() {
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        for entry in entries.filter(|entry| folder != top || !skipped.iter().any(|name| entry.file_name() == *name)) {
            match entry.file_type() {
                Ok(kind) if kind.is_dir() => pending.push(entry.path()),
                // Opening a socket, such as fsmonitor's, fails at once.
                Ok(kind) if kind.is_file() || kind.is_socket() => {}
                _ => return Some((entry.path(), "it is a link, a pipe or a device")),
            }
        }
    }
    None
}
