//! What a change is an instance of: one of the host's rules, or a kind of finding.

use std::borrow::Cow;

use codegenie_document::{FindingKind, ProbeName, Severity};
use serde::Serialize;

/// A name with a severity. One name may have several, for its milder cases. The most alarming sorts first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Kind {
    /// Which `--fail-on` stops it.
    pub severity: Severity,
    #[serde(rename = "kind")]
    pub(crate) name: Cow<'static, str>,
    /// What it means.
    #[serde(skip)]
    pub description: Cow<'static, str>,
    /// What a reviewer should check.
    #[serde(skip)]
    pub help: Cow<'static, str>,
    /// Whether those two are a stranger's text.
    #[serde(skip)]
    pub(crate) is_outside: bool,
}

impl Kind {
    pub(crate) const fn own(
        severity: Severity,
        name: &'static str,
        description: &'static str,
        help: &'static str,
    ) -> Self {
        Self {
            severity,
            name: Cow::Borrowed(name),
            description: Cow::Borrowed(description),
            help: Cow::Borrowed(help),
            is_outside: false,
        }
    }

    pub(crate) fn of_finding(probe: &ProbeName, id: &str, kind: &FindingKind) -> Self {
        Self {
            severity: kind.severity,
            name: id.to_owned().into(),
            description: kind.description.clone().into(),
            help: kind.help.as_ref().unwrap_or(&kind.description).clone().into(),
            is_outside: !probe.is_built_in(),
        }
    }

    /// The same, but no more severe than `severity`.
    pub(crate) fn at_most(self, severity: Severity) -> Self {
        Self { severity: self.severity.max(severity), ..self }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }
}
