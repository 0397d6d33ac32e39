//! What every consumer starts from: a document with its raw artifacts, fresh or read back.

use std::collections::BTreeMap;

use crate::{Document, Gathered, sha256};

/// All that one run found.
#[derive(Clone, Debug)]
pub struct Facts {
    /// The document.
    pub document: Document,
    /// Of the document as it is written to its file.
    pub yaml_sha256: String,
    /// By probe: its raw artifact, as JSON.
    pub raw: BTreeMap<String, String>,
}

impl From<&Gathered> for Facts {
    fn from(gathered: &Gathered) -> Self {
        let raw = gathered.runs.iter().filter_map(|run| Some((run.manifest().name.to_string(), run.raw()?.to_owned())));
        let yaml_sha256 = sha256(gathered.document.to_yaml().as_bytes());
        Self { document: gathered.document.clone(), yaml_sha256, raw: raw.collect() }
    }
}
