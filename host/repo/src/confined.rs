//! Opens a regular file below a folder without following any link.

use std::io::{self, Read};
use std::path::PathBuf;

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, OpenOptions};

use crate::ReadError;

/// What lies at a path.
pub(crate) enum Found {
    File(Vec<u8>),
    Link(PathBuf),
}

pub(crate) fn open(root: &Dir, path: &str, max_bytes: u64) -> Result<Found, ReadError> {
    let mut parts = path.split('/');
    let name = parts.next_back().unwrap_or(path);
    let mut folder = None;
    for part in parts {
        let parent = folder.as_ref().unwrap_or(root);
        folder = Some(parent.open_dir_nofollow(part).map_err(|error| match parent.symlink_metadata(part) {
            Ok(found) if found.is_symlink() => ReadError::SymlinkRefused,
            _ => error.into(),
        })?);
    }
    let folder = folder.as_ref().unwrap_or(root);

    // Look first, since opening a device can act on it. The flags and the second look cover a swap in between.
    match folder.symlink_metadata(name)? {
        found if found.is_symlink() => return Ok(Found::Link(folder.read_link_contents(name)?)),
        found if !found.is_file() => return Err(ReadError::NotAFile),
        _ => {}
    }
    let file = folder.open_with(name, OpenOptions::new().read(true).follow(FollowSymlinks::No).nonblock(true))?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(ReadError::NotAFile);
    }
    ReadError::check_size(metadata.len(), max_bytes)?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    // Unlike its wrapper, the standard library's file reads into memory that has not been zeroed first.
    file.into_std().take(max_bytes.saturating_add(1)).read_to_end(&mut bytes)?;
    ReadError::check_size(bytes.len() as u64, max_bytes)?;
    Ok(Found::File(bytes))
}

/// The bytes of a regular file. A link is refused.
pub(crate) fn read(root: &Dir, path: &str, max_bytes: u64) -> Result<Vec<u8>, ReadError> {
    match open(root, path, max_bytes)? {
        Found::File(bytes) => Ok(bytes),
        Found::Link(_) => Err(ReadError::SymlinkRefused),
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::NotFound,
            kind => Self::Unreadable(kind),
        }
    }
}
