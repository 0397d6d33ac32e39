//! What git knows of a folder: the commit, the tracked paths and the ignore rules above it.
//!
//! Git's files are read through [`crate::confined`] and handed to gitoxide as bytes. Opening them as a
//! repository would obey the configuration in them, and hang on a pipe in place of one.

mod directory;
mod index;
mod reftable;

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use cap_std::fs::Dir;
use directory::GitDir;
use gix_hash::Kind;
pub(crate) use index::{Index, Skipped};
pub(crate) use reftable::Reftables;

use crate::Notice;
use crate::ignores::Ignores;

pub(crate) const LINK_REFUSED: &str = "git.link_refused";

const MAX_SMALL_FILE: u64 = 1 << 20;
const MAX_LARGE_FILE: u64 = 512 << 20;
const HASHES: [Kind; 2] = [Kind::Sha1, Kind::Sha256];

#[derive(Debug)]
pub(crate) struct WorkTree {
    pub(crate) commit: Option<String>,
    /// The scanned folder's path from the top of the work tree: empty, or ending in `/`.
    pub(crate) prefix: String,
    /// The rules in force at the scanned folder, before its own `.gitignore`.
    pub(crate) ignores: Ignores,
    /// Whether a folder above is ignored, so that only tracked files count.
    pub(crate) hidden: bool,
    /// Its own git directory, and the one that holds its objects.
    pub(crate) git_dirs: (PathBuf, PathBuf),
    pub(crate) index: Index,
}

impl WorkTree {
    /// The work tree that `root` is part of.
    pub(crate) fn discover(root: &Path, notices: &mut Vec<Notice>) -> Option<Self> {
        // Like git, take no word from a stranger's repository further up, such as one in /tmp.
        let owner = |path: &Path| path.metadata().map(|metadata| metadata.uid()).ok();
        let (top, git) = root.ancestors().find_map(|top| Some((top, GitDir::at(top)?)))?;
        if owner(top) != owner(root) {
            return None;
        }
        // A repository further up is not this one, so its commit would be a wrong answer.
        let Ok(git) = git else {
            let message = "it leads to no git directory that points back here, so git was not consulted".to_owned();
            notices.push(Notice { path: ".git".to_owned(), id: LINK_REFUSED, message });
            return None;
        };
        let top_dir = open(top)?;

        let global = ignore::gitignore::gitconfig_excludes_path().and_then(|path| std::fs::read(path).ok());
        let mut ignores = Ignores::default().with(&global.unwrap_or_default(), 0).unwrap_or_default();
        ignores = ignores.with_file(&git.common, "info/exclude", 0, notices);
        let (mut prefix, mut hidden) = (String::new(), false);
        for name in root.strip_prefix(top).ok()? {
            ignores = ignores.with_file(&top_dir, &format!("{prefix}.gitignore"), prefix.len(), notices);
            prefix.push_str(name.to_str()?);
            hidden |= ignores.hide(&prefix, true);
            prefix.push('/');
        }

        let mut note = |id, message| notices.push(Notice { path: ".git".to_owned(), id, message });
        let commit = git.head().unwrap_or_else(|cause| {
            note("git.head_unreadable", format!("the commit is unknown: {cause}"));
            None
        });
        let index = Index::read(&git.own, commit.map(|id| id.kind())).unwrap_or_else(|cause| {
            note("git.index_unreadable", format!("tracked files that match an ignore rule are left out: {cause}"));
            Index::default()
        });
        let tree =
            Self { commit: commit.map(|id| id.to_string()), prefix, ignores, hidden, git_dirs: git.paths, index };
        // A download in an ignored folder is no part of the repository around it.
        (!tree.hidden || tree.index.tracks_below(&tree.prefix)).then_some(tree)
    }
}

fn open(folder: &Path) -> Option<Dir> {
    Dir::open_ambient_dir(folder, cap_std::ambient_authority()).ok()
}
