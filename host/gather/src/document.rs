//! The document that gather writes. `schema/envelope.schema.json` describes each field.
//!
//! These types also read documents of later releases, so none of them refuses an unknown field.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{DiagnosticId, Digest, ProbeName};

/// The version of the document's format.
pub const SCHEMA_VERSION: &str = "1.0.0";

/// All that is known about one repository.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Document {
    /// The version of its format.
    pub schema_version: String,
    /// When it was written, in UTC.
    pub generated_at: String,
    /// What was scanned.
    pub repo: RepoIdentity,
    /// By probe, then by slice: the facts.
    pub probes: BTreeMap<ProbeName, BTreeMap<String, Value>>,
    /// How each probe ended.
    pub probe_status: BTreeMap<ProbeName, ProbeStatus>,
    /// Every warning and error.
    pub diagnostics: Vec<Diagnostic>,
}

impl Document {
    /// The slice of a probe, or null where there is none.
    pub fn slice(&self, probe: &str) -> &Value {
        let slices = self.probes.iter().find(|(name, _)| name.as_str() == probe);
        slices.and_then(|(_, slices)| slices.values().next()).unwrap_or(&Value::Null)
    }

    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// It, as YAML that reads the same under versions 1.1 and 1.2.
    pub fn to_yaml(&self) -> String {
        crate::output::yaml::write(&serde_json::json!(self))
    }

    /// It, as JSON that is safe to print on a terminal.
    pub fn to_json(&self) -> String {
        crate::output::printable_json(&format!("{:#}\n", serde_json::json!(self)))
    }
}

/// What was scanned.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct RepoIdentity {
    /// The folder's name.
    pub root: String,
    /// The commit that was checked out.
    pub git_commit: Option<String>,
}

/// How one probe ended.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct ProbeStatus {
    /// Its end.
    pub status: Status,
    /// The version in its manifest.
    pub version: String,
    /// Its component.
    pub digest: Digest,
    /// Of `raw/<probe>.json`.
    pub raw_sha256: Option<String>,
}

/// A probe's end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It gave a slice.
    Ok,
    /// It gave none, or one that broke its schema.
    Failed,
    /// The user left it out.
    Skipped,
    /// No file calls for it.
    NotApplicable,
}

/// One warning or error, with its place.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Diagnostic {
    /// Whose it is; none for one from listing the files, or about a probe that never gave its name.
    pub probe: Option<ProbeName>,
    /// How bad it is.
    pub severity: Severity,
    /// What kind of problem it is.
    pub id: DiagnosticId,
    /// The file.
    pub path: Option<String>,
    /// The line, counted from 1.
    pub line: Option<u32>,
    /// The cause, for a person.
    pub message: String,
}

/// How bad a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// Facts were lost.
    Error,
    /// Facts may mislead.
    Warning,
}

/// How far a slice can be relied on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    /// Everything was read.
    High,
    /// Something minor could not be followed.
    Medium,
    /// Something was broken, ambiguous or only skimmed.
    #[default]
    Low,
}
