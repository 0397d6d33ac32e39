//! What came of one verification.

use serde::{Deserialize, Serialize};

/// How verification ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The tests ran, and nothing failed.
    Passed,
    /// Nothing failed, but no test command covers the change.
    Unverified,
    /// Something failed.
    Failed,
}

#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct Report {
    pub(crate) verdict: Verdict,
    pub(crate) checks: Vec<Checked>,
    pub(crate) has_secrets: bool,
    /// What was removed before the checks, since no commit would have it.
    pub(crate) strays: Vec<String>,
}

#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct Checked {
    pub(crate) what: String,
    /// Without secrets. None if it passed.
    pub(crate) failure: Option<String>,
}

impl Checked {
    pub(crate) fn word(&self) -> &'static str {
        if self.failure.is_some() { "failed" } else { "passed" }
    }
}
