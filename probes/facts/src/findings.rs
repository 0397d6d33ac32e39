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
    /// Something that should never change under this subject, such as the hash of one version. `diff`
    /// reports a finding that has a value when the base has another value, and not when the base lacks the finding.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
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
