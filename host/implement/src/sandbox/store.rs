//! The folders that the sandbox keeps for one run, outside the worktree.

use std::fs;
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use codegenie_base::{Error, Result};

use crate::fields::Patterns;

/// It goes, with all that is in it, when this is dropped.
pub(super) struct Scratch(pub(super) PathBuf);

impl Scratch {
    /// Empty, whatever a run that was killed left there.
    pub(super) fn new(path: PathBuf) -> Result<Self> {
        remove(&path).and_then(|()| fs::create_dir(&path)).map_err(|error| Error::cannot("make", &path, error))?;
        Ok(Self(path))
    }

    /// Only for a folder that no command has been able to write yet.
    pub(super) fn write(&self, name: impl AsRef<Path>, content: &str) -> Result<PathBuf> {
        let path = self.0.join(name);
        let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, content));
        written.map_err(|error| Error::cannot("write", &path, error)).map(|()| path)
    }

    pub(super) fn write_program(&self, name: &str, script: &str) -> Result<()> {
        let path = self.write(name, &format!("#!/bin/sh\n{script}\n"))?;
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755))
            .map_err(|error| Error::cannot("write", &path, error))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = remove(&self.0);
    }
}

fn remove(path: &Path) -> io::Result<()> {
    if !path.exists() || fs::remove_dir_all(path).is_ok() {
        return Ok(());
    }
    // Go makes its folders read-only.
    let mut pending = vec![path.to_owned()];
    while let Some(folder) = pending.pop() {
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o700))?;
        let entries = fs::read_dir(folder)?.flatten();
        pending.extend(
            entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|entry| entry.path()),
        );
    }
    fs::remove_dir_all(path)
}

/// Copies a folder of the store, with links in place of the files that are `linked`. It follows none.
pub(super) fn copy(from: &Path, to: &Path, linked: &Patterns) -> io::Result<()> {
    if !from.symlink_metadata().is_ok_and(|found| found.is_dir()) {
        return Ok(());
    }
    let mut pending = vec![PathBuf::new()];
    while let Some(folder) = pending.pop() {
        fs::create_dir_all(to.join(&folder))?;
        for entry in fs::read_dir(from.join(&folder))? {
            let entry = entry?;
            let path = folder.join(entry.file_name());
            let kind = entry.file_type()?;
            if kind.is_symlink() || (kind.is_file() && linked.is_match(&path.to_string_lossy())) {
                symlink(entry.path(), to.join(path))?;
            } else if kind.is_dir() {
                pending.push(path);
            } else if kind.is_file() {
                fs::copy(entry.path(), to.join(path))?;
            }
        }
    }
    Ok(())
}
