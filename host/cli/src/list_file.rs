//! The list that `--from` names.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use codegenie_base::{Error, Result};

/// One entry a line.
pub(crate) struct ListFile(String);

impl ListFile {
    /// `-` is stdin.
    pub(crate) fn read(file: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = if file == "-" {
            io::stdin().read_to_end(&mut bytes)
        } else {
            fs::File::open(file).and_then(|mut file| file.read_to_end(&mut bytes))
        };
        read.map_err(|error| Error::cannot("read the list", file, error))?;
        Ok(Self(codegenie_sdk::text::decode(bytes)))
    }

    /// Each with the number of its line. Blank lines, and those that start with `#`, are passed over.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (&str, usize)> {
        self.0.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty() && !line.starts_with('#'))
    }
}
