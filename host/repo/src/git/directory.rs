//! Finds a work tree's git directory, and the commit in it.

use std::path::{Path, PathBuf};

use cap_std::fs::Dir;
use gix_ref::{FullName, Target};

use super::{HASHES, Index, MAX_LARGE_FILE, MAX_SMALL_FILE, Reftables, open};
use crate::{ReadError, confined, path};

pub(super) struct GitDir {
    pub(super) own: Dir,
    /// Where refs live: another folder for a linked work tree.
    pub(super) common: Dir,
    pub(super) paths: (PathBuf, PathBuf),
}

/// A `.git` that names a git directory which may be another work tree's.
pub(super) struct RefusedLink;

impl GitDir {
    /// None if `top` is not the top of a work tree.
    pub(super) fn at(top: &Path) -> Option<Result<Self, RefusedLink>> {
        let marker = top.join(".git");
        let found = marker.symlink_metadata().ok()?;
        let paths = if found.is_dir() { Some((marker.clone(), marker)) } else { linked(top) };
        let Some((own, common)) = paths else { return Some(Err(RefusedLink)) };
        let git = Self { own: open(&own)?, common: open(&common)?, paths: (own, common) };
        git.own.symlink_metadata("HEAD").is_ok().then_some(Ok(git))
    }

    /// The commit of `HEAD`; none before the first commit.
    pub(super) fn head(&self) -> Result<Option<gix_hash::ObjectId>, String> {
        if let Some(tables) = Reftables::open(&self.paths.0, &self.paths.1)? {
            return tables.resolve("HEAD");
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
    // A submodule's points back with `core.worktree`, which a sparse checkout moves to the second file.
    let configs = ["config", "config.worktree"].map(|name| text(&own, name).unwrap_or_default());
    let mut settings = configs.iter().flat_map(|config| config.lines()).filter_map(|line| line.split_once('='));
    let points_back = settings.any(|(key, value)| key.trim() == "worktree" && leads_to(value) == top);
    // `--separate-git-dir` leaves no path back.
    let has_its_files = || Some(Index::read(&open(&own)?, None).ok()?.was_made_in(&open(top)?));
    (points_back || has_its_files()?).then(|| (own.clone(), own.clone()))
}
