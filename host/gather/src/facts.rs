//! What every consumer starts from: a document with its raw artifacts, fresh or read back.

use std::collections::BTreeMap;

use crate::{Document, Gathered, sha256};

/// All that one run found.
#[derive(Clone, Debug)]
pub struct Facts {
    /// The document.
    pub document: Document,
    /// Of the file that the document was read from, if it was.
    pub file_sha256: Option<String>,
    /// By probe: its raw artifact, as JSON.
    pub raw: BTreeMap<String, String>,
}

impl Facts {
    /// Of the document as it is, or would be, in its file.
    pub fn yaml_sha256(&self) -> String {
        self.file_sha256.clone().unwrap_or_else(|| sha256(self.document.to_yaml().as_bytes()))
    }
}

impl From<&Gathered> for Facts {
    fn from(gathered: &Gathered) -> Self {
        let raw = gathered.runs.iter().filter_map(|run| Some((run.manifest().name.to_string(), run.raw()?.to_owned())));

        Self { document: gathered.document.clone(), file_sha256: None, raw: raw.collect() }
    }
}
