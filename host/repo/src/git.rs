//! What git knows of a folder: the commit, the tracked paths and the ignore rules above it.
//!
//! Git's files are read through [`confined`] and handed to gitoxide as bytes. Opening them as a
//! repository would obey the configuration in them, and hang on a pipe in place of one.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use cap_std::fs::Dir;
use gix_hash::Kind;
use gix_ref::{FullName, Target};

use crate::ignores::Ignores;
use crate::{Notice, ReadError, confined, path};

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
    /// The index, and the shared one where it is split.
    indexes: Vec<gix_index::State>,
}

impl WorkTree {
    /// The work tree that `root` is part of.
    pub(crate) fn discover(root: &Path, notices: &mut Vec<Notice>) -> Option<Self> {
        // Like git, take no word from a stranger's repository further up, such as one in /tmp.
        let owner = |path: &Path| path.metadata().map(|metadata| metadata.uid()).ok();
        let (top, git) = root.ancestors().find_map(|top| Some((top, GitDir::at(top, notices)?)))?;
        if owner(top) != owner(root) {
            return None;
        }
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
        let indexes = git.indexes(commit.map(|id| id.kind())).unwrap_or_else(|cause| {
            note("git.index_unreadable", format!("tracked files that match an ignore rule are left out: {cause}"));
            Vec::new()
        });
        let tree =
            Self { commit: commit.map(|id| id.to_string()), prefix, ignores, hidden, git_dirs: git.paths, indexes };
        // A download in an ignored folder is no part of the repository around it.
        (!tree.hidden || tree.tracks_below(&tree.prefix)).then_some(tree)
    }

    pub(crate) fn tracks(&self, path: &str) -> bool {
        self.next_tracked(path).any(|next| next == path.as_bytes())
    }

    /// Whether a tracked path starts with `folder`, which ends in `/`.
    pub(crate) fn tracks_below(&self, folder: &str) -> bool {
        self.next_tracked(folder).any(|next| next.starts_with(folder.as_bytes()))
    }

    fn next_tracked(&self, from: &str) -> impl Iterator<Item = &[u8]> {
        self.indexes.iter().filter_map(move |index| {
            let at = index.entries().partition_point(|entry| entry.path(index) < from);
            Some(index.entries().get(at)?.path(index).as_ref())
        })
    }
}

struct GitDir {
    own: Dir,
    /// Where refs live: another folder for a linked work tree.
    common: Dir,
    paths: (PathBuf, PathBuf),
}

impl GitDir {
    fn at(top: &Path, notices: &mut Vec<Notice>) -> Option<Self> {
        let marker = top.join(".git");
        let found = marker.symlink_metadata().ok()?;
        let paths = if found.is_dir() { Some((marker.clone(), marker)) } else { linked(top) };
        let Some((own, common)) = paths else {
            let message = "it leads to no git directory that points back here, so git was not consulted".to_owned();
            notices.push(Notice { path: ".git".to_owned(), id: "git.link_refused", message });
            return None;
        };
        let git = Self { own: open(&own)?, common: open(&common)?, paths: (own, common) };
        git.own.symlink_metadata("HEAD").is_ok().then_some(git)
    }

    /// The commit of `HEAD`; none before the first commit.
    fn head(&self) -> Result<Option<gix_hash::ObjectId>, String> {
        if self.common.symlink_metadata("reftable").is_ok() {
            return Err("refs in the reftable format are not read".to_owned());
        }
        let mut name = FullName::try_from("HEAD").map_err(|error| error.to_string())?;
        for dir in [&self.own, &self.common, &self.common, &self.common] {
            let bytes = match confined::read(dir, &name.to_string(), MAX_SMALL_FILE) {
                Err(ReadError::NotFound) => return self.packed(&name),
                read => read.map_err(|error| format!("{name}: {error}"))?,
            };
            let decode = |&hash| gix_ref::file::loose::Reference::try_from_path(name.clone(), &bytes, hash).ok();
            match HASHES.iter().rev().find_map(decode).ok_or_else(|| format!("{name} is damaged"))?.target {
                Target::Object(id) => return Ok(Some(id)),
                Target::Symbolic(next) => name = next,
            }
        }
        Err("HEAD leads in a circle".to_owned())
    }

    fn packed(&self, name: &FullName) -> Result<Option<gix_hash::ObjectId>, String> {
        let bytes = match confined::read(&self.common, "packed-refs", MAX_LARGE_FILE) {
            Err(ReadError::NotFound) => return Ok(None),
            read => read.map_err(|error| format!("packed-refs: {error}"))?,
        };
        let find = |&hash| {
            let refs = gix_ref::packed::Buffer::from_bytes(&bytes, hash).ok()?;
            Some(refs.try_find(name.as_ref()).ok()?.map(|found| found.target()))
        };
        HASHES.iter().find_map(find).ok_or_else(|| "packed-refs is damaged".to_owned())
    }

    fn indexes(&self, hash: Option<Kind>) -> Result<Vec<gix_index::State>, String> {
        let Some(index) = self.index("index", hash)? else { return Ok(Vec::new()) };
        let shared = match index.link() {
            Some(link) => {
                self.index(&format!("sharedindex.{}", link.shared_index_checksum), Some(index.object_hash()))?
            }
            None => None,
        };
        Ok([Some(index), shared].into_iter().flatten().collect())
    }

    fn index(&self, name: &str, known: Option<Kind>) -> Result<Option<gix_index::State>, String> {
        let bytes = match confined::read(&self.own, name, MAX_LARGE_FILE) {
            Err(ReadError::NotFound) => return Ok(None),
            read => read.map_err(|error| format!("{name}: {error}"))?,
        };
        let options = gix_index::decode::Options {
            thread_limit: Some(1),
            alloc_limit_bytes: Some(MAX_LARGE_FILE as usize),
            ..Default::default()
        };
        let decode =
            |hash| gix_index::State::from_bytes(&bytes, gix_index::State::new(hash).timestamp(), hash, options).ok();
        let decoded = HASHES.into_iter().filter(|&hash| known.is_none_or(|known| known == hash)).find_map(decode);
        decoded.map(|(index, _)| Some(index)).ok_or_else(|| format!("{name} is damaged"))
    }
}

/// The own and common git directories that a `gitdir:` file names, if they claim `top` in return.
fn linked(top: &Path) -> Option<(PathBuf, PathBuf)> {
    let text = |folder: &Path, name| String::from_utf8(confined::read(&open(folder)?, name, MAX_SMALL_FILE).ok()?).ok();
    let own = path::resolve(&top.join(text(top, ".git")?.strip_prefix("gitdir:")?.trim()));
    let leads_to = |written: &str| path::resolve(&own.join(written.trim().trim_matches('"')));

    if text(&own, "gitdir").is_some_and(|back| leads_to(&back) == top.join(".git")) {
        // A linked work tree's directory is `<common>/worktrees/<name>`.
        let common = own.parent().filter(|parent| parent.ends_with("worktrees"))?.parent()?.to_owned();
        return Some((own, common));
    }
    // A submodule's points back with `core.worktree`.
    let config = text(&own, "config")?;
    let mut settings = config.lines().filter_map(|line| line.split_once('='));
    settings.any(|(key, value)| key.trim() == "worktree" && leads_to(value) == top).then(|| (own.clone(), own.clone()))
}

fn open(folder: &Path) -> Option<Dir> {
    Dir::open_ambient_dir(folder, cap_std::ambient_authority()).ok()
}
