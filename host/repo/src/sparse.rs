//! What a sparse checkout tracks, and leaves out of the folder.

use cap_std::fs::Dir;

use crate::git::{Skipped, WorkTree};
use crate::walk::NEVER_ENTERED;
use crate::{Globs, Notice, RepoPath};

pub(crate) const LEFT_OUT: &str = "git.sparse_checkout";

/// The files that are not in `dir`, and the folders that the index doesn't look into.
pub(crate) fn absent(tree: &WorkTree, dir: &Dir, exclude: &Globs) -> Vec<Skipped> {
    let would_be_listed = |path: &str| {
        !path.split('/').any(|name| NEVER_ENTERED.contains(&name))
            && RepoPath::new(path).is_ok_and(|path| !path.prefixes().any(|prefix| exclude.is_match(prefix)))
    };
    let is_absent = |one: &Skipped| match one.path.strip_suffix('/') {
        Some(folder) => would_be_listed(folder),
        None => one.path.is_empty() || (would_be_listed(&one.path) && dir.symlink_metadata(&one.path).is_err()),
    };
    tree.index.skipped_below(&tree.prefix).filter(is_absent).collect()
}

pub(crate) fn notice(absent: &[Skipped]) -> Option<Notice> {
    let message = format!("what this sparse checkout lacks is left out, such as `{}`", absent.first()?.path);
    Some(Notice { path: ".".to_owned(), id: LEFT_OUT, message })
}
