//! One file of the cache: a checksum, then texts that each end in a NUL, which JSON can't hold.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use codegenie_base::files::{TEMPORARY_PREFIX, create_private};

/// `identity` keys the checksum, so that an entry in the wrong place is a miss.
pub(crate) fn write(folder: &Path, name: &str, identity: &blake3::Hash, texts: &[&str]) -> io::Result<()> {
    let pieces = texts.iter().flat_map(|text| [text.as_bytes(), b"\0"]);
    let mut checksum = blake3::Hasher::new_keyed(identity.as_bytes());
    for piece in pieces.clone() {
        checksum.update(piece);
    }
    let create = || tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempfile_in(folder);
    let mut file =
        io::BufWriter::with_capacity(64 << 10, create().or_else(|_| create_private(folder).and_then(|()| create()))?);
    file.write_all(checksum.finalize().as_bytes())?;
    pieces.into_iter().try_for_each(|piece| file.write_all(piece))?;
    file.into_inner()?.persist(folder.join(name))?;
    Ok(())
}

/// Its texts, unless it is missing or damaged. The last may be large, and so keeps the buffer that was read into.
pub(crate) fn read<const N: usize>(file: &Path, identity: &blake3::Hash) -> Option<[String; N]> {
    let mut bytes = fs::read(file).ok()?;
    let (checksum, body) = bytes.split_first_chunk::<32>()?;
    if blake3::keyed_hash(identity.as_bytes(), body) != *checksum {
        return None;
    }
    let mut texts: Vec<Vec<u8>> = body.split(|byte| *byte == 0).take(N - 1).map(Vec::from).collect();
    let taken = checksum.len() + texts.iter().map(|text| text.len() + 1).sum::<usize>();
    if bytes.pop() != Some(0) || taken > bytes.len() {
        return None;
    }
    bytes.drain(..taken);
    texts.push(bytes);
    texts.into_iter().map(String::from_utf8).collect::<Result<Vec<_>, _>>().ok()?.try_into().ok()
}

pub(crate) fn note_failure(written: io::Result<()>) {
    if let Err(error) = written {
        tracing::warn!(event = "cache.write_failed", cause = %error.kind());
    }
}
