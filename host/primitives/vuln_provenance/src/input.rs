//! Reads a user's JSON, within a limit, however it was saved.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Of an SBOM, and of one file of advisories.
pub(crate) const MAX_BYTES: u64 = 256 << 20;

/// A pipe will do, as in `--sbom <(syft …)`.
pub(crate) fn read_file(path: &Path) -> io::Result<String> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    read(file, size)
}

/// `claimed` lets a large input be refused unread. It need not be true.
pub(crate) fn read(input: impl Read, claimed: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    if claimed > MAX_BYTES || input.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", MAX_BYTES >> 20)));
    }
    Ok(codegenie_sdk::text::decode(bytes))
}
