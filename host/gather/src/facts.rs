//! What every consumer starts from: a document with its raw artifacts, fresh or read back.

use std::collections::BTreeMap;

use crate::{Document, Gathered};

/// All that one run found.
#[derive(Clone, Debug)]
pub struct Facts {
    /// The document.
    pub document: Document,
    /// By probe: its raw artifact, as JSON.
    pub raw: BTreeMap<String, String>,
}

impl From<&Gathered> for Facts {
    fn from(gathered: &Gathered) -> Self {
        let raw = gathered.runs.iter().filter_map(|run| Some((run.manifest().name.to_string(), run.raw()?.to_owned())));
        Self { document: gathered.document.clone(), raw: raw.collect() }
    }
}
