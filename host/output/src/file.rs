//! Writes a consumer's file beside gather's output, by the same rules: private, atomic, and never through a link.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cap_std::fs::{Dir, OpenOptions, OpenOptionsExt};
use codegenie_base::files::{TEMPORARY_PREFIX, create_private};
use codegenie_base::{Error, Result};
use codegenie_repo::Root;

use crate::folder::{OutputFolder, ambient, not_a_folder, subfolder, write_error};

/// The place of one file. It is opened before the work starts, so that a refusal costs nothing.
#[derive(Debug)]
pub struct OutputFile {
    path: PathBuf,
    dir: Dir,
}

impl OutputFile {
    /// `.codegenie/<name>` in the repository, which the user called `shown`.
    pub fn in_repository(root: &Root, shown: &Path, name: &str) -> Result<Self> {
        let path = shown.join(".codegenie").join(name);
        let open = || {
            let dir = subfolder(&ambient(root.path())?, ".codegenie")?;
            replace(&dir, Path::new(".gitignore"), "*\n").map(|()| dir)
        };
        Ok(Self { dir: open().map_err(|error| refused(&path, error))?, path })
    }

    /// The file that the user named. No link in `root` may lead there.
    pub fn named(path: &Path, root: Option<&Root>) -> Result<Self> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let open = || {
            if root.is_some_and(|root| root.redirects(folder)) {
                return Err(not_a_folder());
            }
            // A rename would replace a device such as /dev/null.
            if path.file_name().is_none() || path.metadata().is_ok_and(|found| !found.is_file()) {
                return Err(io::Error::new(io::ErrorKind::AlreadyExists, "it is not a regular file"));
            }
            create_private(folder).and_then(|()| ambient(folder))
        };
        Ok(Self { dir: open().map_err(|error| refused(path, error))?, path: path.to_owned() })
    }

    /// Its path, as the user would write it.
    pub fn path(&self) -> &Path {
        self.path.strip_prefix(".").unwrap_or(&self.path)
    }

    /// Replaces it.
    pub fn write(&self, content: &str) -> Result<()> {
        let name = Path::new(self.path.file_name().unwrap_or_default());
        replace(&self.dir, name, content).map_err(|error| refused(self.path(), error))
    }
}

impl OutputFolder {
    /// The place of one more file in it.
    pub fn file(&self, name: &str) -> Result<OutputFile> {
        let path = self.path.join(name);
        Ok(OutputFile { dir: self.dir.try_clone().map_err(|error| write_error(&path, error))?, path })
    }
}

fn replace(dir: &Dir, name: &Path, content: &str) -> io::Result<()> {
    let temporary = format!("{TEMPORARY_PREFIX}{}", std::process::id());
    let _ = dir.remove_file(&temporary);
    let mut file = dir.open_with(&temporary, OpenOptions::new().write(true).create_new(true).mode(0o600))?;
    let replaced = file.write_all(content.as_bytes()).and_then(|()| dir.rename(&temporary, dir, name));
    replaced.inspect_err(|_| _ = dir.remove_file(&temporary))
}

fn refused(path: &Path, error: io::Error) -> Error {
    let error = write_error(path, error);
    if error.hint.is_some() { error.hint("write somewhere else with `--out FILE`") } else { error }
}
