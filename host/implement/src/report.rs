//! What came of one verification.

use codegenie_base::words::counted;
use serde::{Deserialize, Serialize};

/// Of a failed command's output, for the terminal.
const LAST_LINES: usize = 40;

/// How verification ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The work was finished, tests that the model could not weaken ran on it, and nothing failed.
    Passed,
    /// Nothing failed, but a person must look.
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
    /// Why it can't pass even if nothing failed, each as a clause.
    #[serde(default)]
    pub(crate) doubts: Vec<String>,
    /// Why it may not be pushed, in the same way.
    #[serde(default)]
    pub(crate) withheld: Vec<String>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Checked {
    pub(crate) what: String,
    /// Without secrets. None if it passed.
    pub(crate) failure: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) excuse: Option<Excuse>,
    /// How many passed, if all did and the runner counts them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) tests: Option<u64>,
}

/// Why a failure is not simply the model's to mend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Excuse {
    /// It fails on the base too.
    AsOnBase,
    /// The same, and nobody asked for it, so it was not run again.
    LeftOut,
    /// It passes with the change's own tests, which the spec may have called for.
    ChangedTests,
}

impl Report {
    /// The failures that a round of fixes is for.
    pub(crate) fn to_mend(&self, includes_base: bool) -> impl Iterator<Item = &Checked> {
        self.checks.iter().filter(move |check| check.fails() && (includes_base || check.excuse.is_none()))
    }

    pub(crate) fn reasons(&self) -> impl Iterator<Item = &String> {
        self.withheld.iter().chain(&self.doubts)
    }
}

impl Checked {
    pub(crate) fn new(what: impl Into<String>, failure: Option<String>) -> Self {
        Self { what: what.into(), failure, excuse: None, tests: None }
    }

    /// Whether it fails the run.
    pub(crate) fn fails(&self) -> bool {
        self.failure.is_some() && matches!(self.excuse, None | Some(Excuse::AsOnBase))
    }

    pub(crate) fn word(&self) -> &'static str {
        match (&self.failure, self.excuse) {
            (None, _) => "passed",
            (_, None | Some(Excuse::ChangedTests)) => "failed",
            (_, Some(Excuse::AsOnBase)) => "failed, as it does on the base",
            (_, Some(Excuse::LeftOut)) => "left out, since it fails on the base",
        }
    }

    pub(crate) fn headline(&self) -> String {
        let tests = self.tests.map_or(String::new(), |count| format!(" ({})", counted(count, "test")));
        format!("{}: {}{tests}", self.what, self.word())
    }

    /// How it went, and then the end of a failure's output.
    pub(crate) fn lines(&self) -> Vec<String> {
        let shown = self.failure.as_deref().filter(|_| self.excuse != Some(Excuse::LeftOut)).unwrap_or_default();
        let mut output = shown.lines().filter(|line| !line.trim().is_empty());
        let cause = output.next().map_or(String::new(), |line| format!(". {line}"));
        let mut lines: Vec<String> = output.rev().take(LAST_LINES).map(|line| format!("  | {line:.300}")).collect();
        lines.push(self.headline() + &cause);
        lines.reverse();
        lines
    }
}
