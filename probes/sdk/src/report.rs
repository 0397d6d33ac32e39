//! Collects what a probe has to say besides its slice: diagnostics, confidence, findings, and a graph or other raw detail.

use std::collections::BTreeSet;

use codegenie_facts::findings::Finding;
use codegenie_facts::graph::{Graph, Project};

use crate::{Refusal, Result};

/// How far a reader can rely on a slice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    /// Something was broken, ambiguous or only skimmed.
    Low,
    /// Something minor could not be followed.
    Medium,
    /// Everything was read.
    #[default]
    High,
}

/// How bad a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Facts may mislead.
    Warning,
    /// Facts were lost.
    Error,
}

/// Where a diagnostic points. Made from a path, a `(path, line)` pair, or [`Place::NOWHERE`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// The file.
    pub path: Option<String>,
    /// The line, counted from 1.
    pub line: Option<u32>,
}

impl Place {
    /// For a diagnostic about no file in particular.
    pub const NOWHERE: Self = Self { path: None, line: None };
}

impl From<&str> for Place {
    fn from(path: &str) -> Self {
        Self { path: Some(path.to_owned()), line: None }
    }
}

impl From<&String> for Place {
    fn from(path: &String) -> Self {
        path.as_str().into()
    }
}

impl<P: AsRef<str>, L: Into<Option<u32>>> From<(P, L)> for Place {
    fn from((path, line): (P, L)) -> Self {
        Self { path: Some(path.as_ref().to_owned()), line: line.into() }
    }
}

/// One warning or error.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    /// Where it points.
    pub place: Place,
    /// `subject.problem`, in lower case.
    pub id: String,
    /// How bad it is.
    pub severity: Severity,
    /// The cause, for a person.
    pub message: String,
}

/// A probe's account of its run. Confidence starts high and only falls.
#[derive(Debug, Default)]
pub struct Report {
    confidence: Confidence,
    // A set, because several paths through a probe often meet the same bad file.
    diagnostics: BTreeSet<Diagnostic>,
    pub(crate) findings: BTreeSet<Finding>,
    graph: Option<Graph>,
    raw: Option<String>,
}

impl Report {
    /// Adds a warning, and leaves the confidence as it is.
    pub fn warn(&mut self, id: &str, place: impl Into<Place>, message: impl Into<String>) -> &mut Self {
        self.add(Severity::Warning, id, place.into(), message.into())
    }

    /// Adds an error, which makes the confidence low.
    pub fn error(&mut self, id: &str, place: impl Into<Place>, message: impl Into<String>) {
        self.add(Severity::Error, id, place.into(), message.into()).lower(Confidence::Low);
    }

    /// Unwraps the result of reading `path`. A refusal becomes the error `<subject>.<kind>`.
    pub fn accept<T>(&mut self, subject: &str, path: &str, result: std::result::Result<T, Refusal>) -> Option<T> {
        let mut refused = |refusal: Refusal| {
            self.error(&format!("{subject}.{}", refusal.kind.name()), (path, refusal.line), refusal.message);
        };
        result.map_err(&mut refused).ok()
    }

    /// Makes the confidence at most `confidence`.
    pub fn lower(&mut self, confidence: Confidence) {
        self.confidence = self.confidence.min(confidence);
    }

    /// Sets the detail that is saved as `raw/<probe>.json`.
    pub fn attach_raw(&mut self, raw: &impl serde::Serialize) -> Result<()> {
        self.raw = Some(serde_json::to_string(raw)?);
        Ok(())
    }

    /// Adds a project to the graph. The manifest must have [`Manifest::graph`](crate::Manifest::graph).
    pub fn add_project(&mut self, project: Project) {
        self.graph().projects.push(project);
    }

    /// The graph so far. It becomes the raw artifact.
    pub fn graph(&mut self) -> &mut Graph {
        self.graph.get_or_insert_default()
    }

    /// Adds a finding, of a kind that [`Manifest::finding`](crate::Manifest::finding) declares.
    pub fn add_finding(&mut self, finding: Finding) {
        self.findings.insert(finding);
    }

    /// The raw artifact, as JSON.
    pub(crate) fn take_raw(&mut self) -> Result<Option<String>> {
        match (&self.graph, self.raw.take()) {
            (Some(_), Some(_)) => Err("a graph is the raw artifact, so no other can be attached".into()),
            (Some(graph), None) => Ok(Some(serde_json::to_string(graph)?)),
            (None, raw) => Ok(raw),
        }
    }

    /// The confidence so far.
    pub fn confidence(&self) -> Confidence {
        self.confidence
    }

    /// The distinct diagnostics so far, ordered by place.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter()
    }

    fn add(&mut self, severity: Severity, id: &str, place: Place, message: String) -> &mut Self {
        self.diagnostics.insert(Diagnostic { place, id: id.to_owned(), severity, message });
        self
    }
}
