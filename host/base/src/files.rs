//! The folders that codegenie keeps for the user.

use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Starts the name of a file that is still being written.
pub const TEMPORARY_PREFIX: &str = ".incomplete-";

/// One entry of a folder.
pub struct Entry {
    /// Its path.
    pub path: PathBuf,
    /// Whether it is a regular file.
    pub is_file: bool,
    /// Whether it is a folder.
    pub is_folder: bool,
    /// Its size.
    pub bytes: u64,
    /// When it was last written or touched.
    pub used: SystemTime,
}

/// What a folder holds under the wanted names, most recently used first. Links are not followed.
pub fn list(folder: &Path, wanted: impl Fn(&str) -> bool) -> io::Result<Vec<Entry>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let describe = |entry: fs::DirEntry| {
        let found = entry.metadata().ok()?;
        Some(Entry {
            path: entry.path(),
            is_file: found.is_file(),
            is_folder: found.is_dir(),
            bytes: found.len(),
            used: found.modified().ok()?,
        })
    };
    let mut listed: Vec<_> = entries
        .flatten()
        .filter(|entry| entry.file_name().to_str().is_some_and(&wanted))
        .filter_map(describe)
        .collect();
    listed.sort_by_key(|entry| std::cmp::Reverse(entry.used));
    Ok(listed)
}

/// Makes a folder, and any above it, for the user alone.
pub fn create_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}
