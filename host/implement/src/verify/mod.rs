//! Judges the staged change, by commands that the model had no say in.

mod pin;
pub(crate) mod secrets;

use std::cell::RefCell;

use codegenie_gather::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::audit::Audit;
use crate::git::Worktree;
use crate::plan::Plan;
use crate::process::Deadline;
use crate::sandbox::{Network, Sandbox};
use crate::tools::Files;
use crate::{Verdict, Workshop};

#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct Report {
    pub(crate) verdict: Verdict,
    pub(crate) checks: Vec<Checked>,
    pub(crate) has_secrets: bool,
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

pub(crate) struct Verifier<'a> {
    pub(crate) workshop: &'a Workshop<'a>,
    pub(crate) worktree: &'a Worktree<'a>,
    pub(crate) files: &'a Files,
    pub(crate) sandbox: &'a Sandbox<'a>,
    pub(crate) audit: &'a Audit<'a>,
    pub(crate) plan: &'a Plan,
    pub(crate) base: &'a str,
    /// The changes to dependencies that the last install was for.
    pub(crate) installed: RefCell<Option<String>>,
}

impl Verifier<'_> {
    fn run(&self, command: &str, network: Network) -> Result<Checked> {
        self.audit.log("command", &json!({"command": command, "network": network == Network::Open}))?;
        let finished = self.sandbox.run(command, network, Deadline::after(self.workshop.options.timeout))?;
        self.audit.log("command_result", &json!({"exit_code": finished.code, "output": finished.output}))?;
        let failure = (!finished.succeeded())
            .then(|| self.audit.redacted(&format!("It {}.\n{}", finished.ending(), finished.output)));
        Ok(Checked { what: self.audit.redacted(command), failure })
    }

    /// Installs what the staged manifests ask for, unless that is done. It leaves files to be restored.
    pub(crate) fn install(&self) -> Result<Option<Checked>> {
        let changed = self.worktree.changed(self.base)?;
        pin::settings(self.worktree, self.files, self.base, &changed)?;
        let wanted = pin::changed_dependencies(self.worktree, self.base, &changed);
        let is_done = self.installed.borrow().as_ref() == Some(&wanted);
        let Some(install) =
            self.plan.install.as_ref().filter(|install| !is_done && (install.is_needed || !wanted.is_empty()))
        else {
            return Ok(None);
        };
        let checked = self.run(if wanted.is_empty() { &install.locked } else { &install.updating }, Network::Open)?;
        if checked.failure.is_none() {
            install
                .lockfile
                .iter()
                .filter(|_| !wanted.is_empty())
                .try_for_each(|lockfile| self.worktree.stage_tracked(lockfile))?;
            self.installed.replace(Some(wanted));
        }
        Ok(Some(checked))
    }

    /// It leaves files to be restored.
    pub(crate) fn verify(&self) -> Result<Report> {
        let mut checks = Vec::from_iter(self.install()?);
        let changed = self.worktree.changed(self.base)?;
        if changed.is_empty() {
            checks.push(Checked { what: "the change".to_owned(), failure: Some("No file was changed.".to_owned()) });
        }
        if checks.iter().all(|check| check.failure.is_none()) {
            pin::scripts(self.worktree, self.files, self.base, &changed)?;
            for check in &self.plan.checks {
                checks.push(self.run(&check.command, Network::Closed)?);
            }
        }
        let found = secrets::scan(self.worktree, self.workshop.redactor, self.base)?;
        let places: Vec<String> = found.iter().flat_map(secrets::Found::places).collect();
        checks.push(Checked {
            what: "the scan for secrets".to_owned(),
            failure: (!found.is_empty()).then(|| self.audit.redacted(&places.join("\n"))),
        });
        let verdict = match (checks.iter().any(|check| check.failure.is_some()), self.plan.has_tests()) {
            (true, _) => Verdict::Failed,
            (false, true) => Verdict::Passed,
            (false, false) => Verdict::Unverified,
        };
        Ok(Report { verdict, checks, has_secrets: !found.is_empty() })
    }
}
