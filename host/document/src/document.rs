//! The document that gather writes. `schema/envelope.schema.json` describes each field.
//!
//! These types also read documents of later releases, so none of them refuses an unknown field.

use std::collections::BTreeMap;

use codegenie_base::{Error, Result};
use codegenie_facts::findings::{self, Kind, Severity};
use codegenie_facts::not_read::UnreadFile;
use codegenie_facts::slices::Slice;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::names::{DiagnosticId, Digest, FindingId, ProbeName};

/// The version of the document's format.
pub const SCHEMA_VERSION: &str = "1.1.0";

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
    /// What a reviewer should look at, the worst first.
    #[serde(default)]
    pub findings: Vec<ReportedFinding>,
    /// The manifests and lockfiles that no graph accounts for.
    #[serde(default)]
    pub not_read: Vec<UnreadFile>,
    /// Every warning and error.
    pub diagnostics: Vec<Diagnostic>,
}

impl Document {
    /// The slice of a built-in probe, if it gave one.
    pub fn slice<T: Slice>(&self) -> Result<Option<T>> {
        let unreadable =
            |error| Error::failed(format!("the document's `probes.{}` is not valid", T::PROBE)).because(error);
        self.untyped_slice(T::PROBE).map(|slice| T::deserialize(slice).map_err(unreadable)).transpose()
    }

    /// The slice of any probe, if it gave one.
    pub fn untyped_slice(&self, probe: &str) -> Option<&Value> {
        self.probes.get(probe)?.values().next()
    }

    /// How a probe ended; none if the run had no such probe.
    pub fn status(&self, probe: &str) -> Option<Status> {
        self.probe_status.get(probe).map(|probe| probe.status)
    }

    /// The probes that give a graph, each with its purl type, whether or not it ran.
    pub fn graph_probes(&self) -> impl Iterator<Item = (&ProbeName, &str)> {
        self.probe_status.iter().filter_map(|(name, probe)| Some((name, probe.ecosystem.as_deref()?)))
    }

    /// Every kind of finding that a probe declares.
    pub fn finding_kinds(&self) -> BTreeMap<FindingId, Kind> {
        self.probe_status.values().flat_map(|probe| probe.findings.clone()).collect()
    }

    /// The kind that a finding's probe declares for it.
    pub fn kind_of(&self, reported: &ReportedFinding) -> Option<&Kind> {
        self.probe_status.get(&reported.probe)?.findings.get(reported.finding.id.as_str())
    }

    /// The findings that matter even if they are not new.
    pub fn risks(&self) -> impl Iterator<Item = &ReportedFinding> {
        self.findings.iter().filter(|reported| self.kind_of(reported).is_none_or(|kind| !kind.only_when_new))
    }

    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Level::Error)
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
    /// The purl type of its graph, if it gives one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ecosystem: Option<String>,
    /// The SHA-256 of each file that its graph accounts for. The built-in probes of Node, Python, CI and Dockerfiles give none.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, Option<String>>,
    /// The kinds of finding that it looks for.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub findings: BTreeMap<FindingId, Kind>,
}

/// A finding, with whose it is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub struct ReportedFinding {
    /// That of its kind.
    pub severity: Severity,
    /// The probe that found it.
    pub probe: ProbeName,
    /// Its fields stand among these.
    #[serde(flatten)]
    pub finding: findings::Finding,
}

/// A probe's end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It gave its facts.
    Ok,
    /// It gave none, or they broke a schema.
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
    pub severity: Level,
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
pub enum Level {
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
