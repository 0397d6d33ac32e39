//! What a reviewer should look at. The doc comments become `schema/findings.schema.json`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a probe's `output.extra` holds.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[schemars(extend("additionalProperties" = true))]
pub struct Findings {
    /// In any order.
    #[serde(default)]
    pub findings: Vec<Finding>,
}

/// Something that a reviewer should look at. It is known by its `id`, `path` and `subject`, never by its line.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Finding {
    /// Its kind, which the manifest declares.
    pub id: String,
    /// The file, from the repository's root.
    pub path: String,
    /// The line, counted from 1.
    pub line: Option<u32>,
    /// What tells it from others of its kind in that file.
    #[serde(default)]
    pub subject: String,
    /// What was found, for a person.
    pub message: String,
    /// Something whose change under this subject matters, such as the hash of one version.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// The words of its subject that only say where in the file it is, such as a job's name. If they alone
    /// differ from the base's, it has moved, and is at most `medium`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    /// What makes `diff` report it. By default that is `changed` if it has a value, and else `new`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reported_when: Vec<Event>,
}

/// What can become of a finding from the base to the head.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// The base lacks it.
    New,
    /// The base has it with another value.
    Changed,
    /// The base has it too, and its file has other bytes. The probe need not be able to read that file.
    Edited,
    /// The head lacks it, as when a safeguard is taken away.
    Gone,
}

/// A kind of finding, as a manifest declares it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Kind {
    /// Which `--fail-on` stops it.
    pub severity: Severity,
    /// One line on what it is.
    pub description: String,
    /// What a reviewer should check.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// Whether it is normal to have, so that only `diff` shows it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub only_when_new: bool,
}

/// How much a finding or a change matters. The worst sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// It should stop a pull request.
    High,
    /// It needs a look.
    Medium,
    /// It is ordinary work.
    Low,
}

impl Finding {
    /// A finding about a whole file.
    pub fn new(
        id: impl Into<String>,
        path: impl Into<String>,
        subject: impl Into<String>,
        message: impl Into<String>,
    ) -> Self {
        Self {
            id: id.into(),
            path: path.into(),
            line: None,
            subject: subject.into(),
            message: message.into(),
            value: None,
            place: None,
            reported_when: Vec::new(),
        }
    }

    /// Gives it a line.
    pub fn at_line(self, line: u32) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Gives it a value, whose change is what `diff` reports.
    pub fn with_value(self, value: impl Into<String>) -> Self {
        Self { value: Some(value.into()), ..self }
    }

    /// Says what makes `diff` report it.
    pub fn reported_when(self, events: &[Event]) -> Self {
        Self { reported_when: events.to_vec(), ..self }
    }

    /// Whether `diff` reports it on this event.
    pub fn is_reported(&self, event: Event) -> bool {
        let usual = if self.value.is_some() { Event::Changed } else { Event::New };
        if self.reported_when.is_empty() { event == usual } else { self.reported_when.contains(&event) }
    }
}

impl Kind {
    /// A kind that every report shows.
    pub fn new(severity: Severity, description: impl Into<String>) -> Self {
        Self { severity, description: description.into(), help: None, only_when_new: false }
    }

    /// Says what a reviewer should check.
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Marks it as normal to have.
    pub fn only_when_new(self) -> Self {
        Self { only_when_new: true, ..self }
    }
}

impl Severity {
    /// The worst first.
    pub const ALL: [Self; 3] = [Self::High, Self::Medium, Self::Low];

    /// Its name, as documents and `--fail-on` spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::High => "high",
            Self::Medium => "medium",
            Self::Low => "low",
        }
    }
}
