//! What a command sees of the repository's git directory.

use std::fs;
use std::path::PathBuf;

use crate::git::{Repository, Worktree};

/// Its `config` may hold credentials.
const COMMON_PARTS: [&str; 6] = ["HEAD", "objects", "refs", "packed-refs", "reftable", "shallow"];
const OWN_PARTS: [&str; 4] = ["HEAD", "index", "commondir", "reftable"];
/// The settings without which git would misread the objects or the refs.
const FORMAT_KEYS: [&str; 3] = ["objectformat", "compatobjectformat", "refstorage"];

pub(super) fn readable(repository: &Repository, worktree: &Worktree<'_>) -> Vec<PathBuf> {
    let objects = repository.common_dir.join("objects");
    let alternates = fs::read_to_string(objects.join("info/alternates")).unwrap_or_default();
    let borrowed = alternates.lines().filter_map(|line| objects.join(line).canonicalize().ok());
    let mut readable: Vec<_> = borrowed.filter(|path| path.ends_with("objects")).collect();
    readable.extend(COMMON_PARTS.map(|part| repository.common_dir.join(part)));
    readable.extend(OWN_PARTS.map(|part| worktree.git_dir.join(part)));
    readable
}

/// A `config` that tells only the repository's formats. None if they are git's first ones.
pub(super) fn config(repository: &Repository) -> Option<String> {
    let line = |key: &&str| {
        let value = repository.read(["config", "--local", "--get", &format!("extensions.{key}")]).ok()?;
        Some(format!("{key} = {value}\n"))
    };
    let lines: String = FORMAT_KEYS.iter().filter_map(line).collect();
    (!lines.is_empty()).then(|| format!("[core]\nrepositoryformatversion = 1\n[extensions]\n{lines}"))
}
