//! What one run hands over to be written.

use codegenie_document::{Digest, Document, ProbeName, Status};
use serde::Serialize;

/// All that goes into the output folder.
pub struct RunOutput<'a> {
    /// Names the run in logs and in its audit record.
    pub run_id: &'a str,
    /// The document.
    pub document: &'a Document,
    /// The document with the slices that broke their schema, if any did.
    pub invalid: Option<&'a Document>,
    /// Every probe, by name.
    pub probes: Vec<ProbeRecord<'a>>,
}

/// One probe in the audit record. `schema/audit.schema.json` describes each field.
#[derive(Serialize)]
#[allow(missing_docs)]
pub struct ProbeRecord<'a> {
    pub name: &'a ProbeName,
    pub version: &'a str,
    pub digest: &'a Digest,
    pub cache_hit: bool,
    pub exit_status: ExitStatus,
    pub wall_clock_ms: u64,
    pub fuel: u64,
    pub peak_memory: u64,
    pub cache_key: Option<&'a str>,
    pub raw_sha256: Option<&'a str>,
    pub files_read: &'a [String],
    /// Goes into a file of its own.
    #[serde(skip)]
    pub raw: Option<&'a str>,
}

/// A probe's end, in the audit record's words.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each is called what it is")]
pub enum ExitStatus {
    Ok,
    Error,
    Skipped,
}

impl From<Status> for ExitStatus {
    fn from(status: Status) -> Self {
        match status {
            Status::Ok => Self::Ok,
            Status::Failed => Self::Error,
            Status::Skipped | Status::NotApplicable => Self::Skipped,
        }
    }
}
