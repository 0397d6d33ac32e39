//! Reads a component's file once, so that the bytes that were checked are the bytes that run.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use codegenie_base::{Cause, Error, Result};
use codegenie_document::{Digest, ProbeName};
use rustix::fs::{Mode, OFlags};

const MAX_BYTES: u64 = 64 << 20;

/// Where a probe is, and what the user expects to find there.
#[derive(Clone, Debug)]
pub struct Source {
    /// The component.
    pub file: PathBuf,
    /// The digest that it must have.
    pub pin: Option<Digest>,
    /// The name that it must have.
    pub name: Option<ProbeName>,
}

/// Parses `FILE` or `FILE@sha256:…`.
impl FromStr for Source {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (file, pin) = match text.rsplit_once('@').filter(|(_, pin)| pin.starts_with("sha256:")) {
            Some((file, pin)) => (file, Some(pin.parse()?)),
            None => (text, None),
        };
        Ok(Self { file: file.into(), pin, name: None })
    }
}

/// The bytes of a component that match their pin.
#[derive(Clone)]
pub struct ComponentFile {
    pub(crate) path: PathBuf,
    pub(crate) wasm: Arc<Vec<u8>>,
    digest: Digest,
}

impl ComponentFile {
    /// Reads the file, and holds it to its pin.
    pub fn read(source: &Source) -> Result<Self> {
        let wasm = read_capped(&source.file).map_err(|error| Error::cannot("read the probe", &source.file, error))?;
        let file = Self { path: source.file.clone(), digest: Digest::of(&wasm), wasm: Arc::new(wasm) };
        file.check_pin(source.pin.as_ref()).map(|()| file)
    }

    /// The digest of its bytes.
    pub fn digest(&self) -> &Digest {
        &self.digest
    }

    pub(crate) fn check_pin(&self, pin: Option<&Digest>) -> Result<()> {
        let Some(pin) = pin.filter(|pin| **pin != self.digest) else { return Ok(()) };
        let error = self.error(format!("it has the digest {}, and is pinned to {pin}", self.digest));
        Err(error.hint("if you expected the change, inspect the file, then pin or add it again"))
    }

    pub(crate) fn error(&self, cause: impl Into<Cause>) -> Error {
        Error::cannot("use the probe", &self.path, cause)
    }
}

fn read_capped(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::from(rustix::fs::open(path, OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty())?);
    let found = file.metadata()?;
    if !found.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if found.len() > MAX_BYTES {
        return Err(io::Error::other(format!("it has {} bytes, and the limit is {MAX_BYTES}", found.len())));
    }
    let mut wasm = Vec::with_capacity(found.len() as usize + 1);
    file.take(MAX_BYTES).read_to_end(&mut wasm)?;
    Ok(wasm)
}
