//! Keeps each component's native code and manifest, so that it is compiled once.
//!
//! Native code runs unchecked. So it lives in a folder that only the user can enter, and never in
//! the result cache, which people share between CI jobs. Any failure here means compiling again.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use codegenie_base::files::{create_private, list};
use codegenie_document::Digest;
use codegenie_sandbox::Precompiled;

/// An author's every build adds an entry, and one for Python is tens of megabytes.
const KEPT_BYTES: u64 = 2 << 30;

pub(crate) struct Store {
    folder: PathBuf,
    /// Of the engine, which can't load another's code.
    compatibility: u64,
}

impl Store {
    /// None unless the folder is, or can be made, the user's alone.
    pub(crate) fn open(folder: PathBuf, compatibility: u64) -> Option<Self> {
        let found = create_private(&folder).and_then(|()| folder.symlink_metadata()).ok()?;
        let is_private =
            found.is_dir() && found.uid() == rustix::process::geteuid().as_raw() && found.mode() & 0o077 == 0;
        is_private.then_some(Self { folder, compatibility })
    }

    pub(crate) fn manifest(&self, digest: &Digest) -> Option<String> {
        String::from_utf8(self.read(&self.name(digest, "manifest"))?).ok()
    }

    #[allow(unsafe_code)]
    pub(crate) fn code(&self, digest: &Digest) -> Option<Precompiled> {
        // SAFETY: only the user can write here, and the checksum shows that `keep_code` wrote these bytes.
        self.read(&self.name(digest, "code")).map(|code| unsafe { Precompiled::restored(code) })
    }

    pub(crate) fn keep_manifest(&self, digest: &Digest, manifest: &str) {
        self.keep(&self.name(digest, "manifest"), manifest.as_bytes());
    }

    pub(crate) fn keep_code(&self, digest: &Digest, code: &Precompiled) {
        self.keep(&self.name(digest, "code"), code.bytes());
    }

    fn name(&self, digest: &Digest, kind: &str) -> String {
        format!("{}-{:016x}.{kind}", digest.hex(), self.compatibility)
    }

    fn read(&self, name: &str) -> Option<Vec<u8>> {
        let path = self.folder.join(name);
        let mut bytes = fs::read(&path).ok()?;
        let written = bytes.split_off(bytes.len().checked_sub(blake3::OUT_LEN)?);
        // The time says which entries go first, and needs no write on every run.
        if path.metadata().ok()?.modified().ok()?.elapsed().is_ok_and(|idle| idle > Duration::from_secs(3600)) {
            let _ = File::open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        }
        (checksum(name, &bytes).as_slice() == written).then_some(bytes)
    }

    fn keep(&self, name: &str, bytes: &[u8]) {
        let write = || -> io::Result<()> {
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            file.write_all(bytes)?;
            file.write_all(checksum(name, bytes).as_slice())?;
            file.persist(self.folder.join(name))?;
            let mut total = 0;
            list(&self.folder, |_| true)?.iter().try_for_each(|entry| {
                total += entry.bytes;
                if total > KEPT_BYTES { fs::remove_file(&entry.path) } else { Ok(()) }
            })
        };
        if let Err(error) = write() {
            tracing::warn!(event = "cache.write_failed", cause = %error.kind());
        }
    }
}

/// Covers the name, so that one entry can't pass for another.
fn checksum(name: &str, bytes: &[u8]) -> blake3::Hash {
    blake3::keyed_hash(blake3::hash(name.as_bytes()).as_bytes(), bytes)
}
