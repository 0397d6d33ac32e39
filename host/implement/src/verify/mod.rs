//! Judges the staged change, by commands that the model had no say in.

mod install;
mod pin;
pub(crate) mod secrets;

use std::cell::RefCell;
use std::path::PathBuf;

use codegenie_base::{Error, Result};
use serde_json::json;

use crate::audit::Audit;
use crate::git::Worktree;
use crate::inputs::Inputs;
use crate::plan::Plan;
use crate::process::Deadline;
use crate::report::{Checked, Report, Verdict};
use crate::sandbox::{Network, Sandbox};
use crate::tools::Files;

pub(crate) struct Verifier<'a> {
    pub(crate) inputs: &'a Inputs<'a>,
    pub(crate) worktree: &'a Worktree<'a>,
    pub(crate) files: &'a Files,
    pub(crate) sandbox: &'a Sandbox<'a>,
    pub(crate) audit: &'a Audit<'a>,
    pub(crate) plan: &'a Plan,
    pub(crate) base: &'a str,
    pub(crate) installed: RefCell<Option<install::Installed>>,
}

impl Verifier<'_> {
    fn run(&self, command: &str, network: Network) -> Result<Checked> {
        self.audit.log("command", &json!({"command": command, "network": network == Network::Open}))?;
        let finished = self.sandbox.run(command, network, Deadline::after(self.inputs.options.timeout))?;
        self.audit.log("command_result", &json!({"exit_code": finished.code, "output": finished.output}))?;
        let failure = (!finished.succeeded())
            .then(|| self.audit.redacted(&format!("It {}.\n{}", finished.ending(), finished.output)));
        Ok(Checked { what: self.audit.redacted(command), failure })
    }

    /// No model can mend a check whose program is not there.
    pub(crate) fn find_programs(&self) -> Result<()> {
        let is_name = |word: &&str| word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
        for program in
            self.plan.checks.iter().filter_map(|check| check.command.split_whitespace().next()).filter(is_name)
        {
            let deadline = Deadline::after(self.inputs.options.timeout);
            if self
                .sandbox
                .run(&format!("command -v {program}"), Network::Closed, deadline)?
                .code
                .is_some_and(|code| code != 0)
            {
                let error = Error::failed(format!("a check needs `{program}`, which is not found where it would run"));
                return Err(error.hint(
                    "install it outside the repository, add its folder to `implement.readable`, or pass `--verify`",
                ));
            }
        }
        Ok(())
    }

    /// Each check sees the files as they are staged, whatever the one before it rewrote.
    fn check(&self, pinned: &[PathBuf], checks: &mut Vec<Checked>) -> Result<bool> {
        let mut has_pins = false;
        for check in &self.plan.checks {
            self.worktree.revert()?;
            has_pins = pin::settings(self.worktree, self.files, self.base, pinned)?
                | pin::scripts(self.worktree, self.files, self.base, pinned)?;
            checks.push(self.run(&check.command, Network::Closed)?);
        }
        Ok(has_pins)
    }

    /// It leaves files to be restored.
    pub(crate) fn verify(&self) -> Result<Report> {
        let (installed, strays) = self.install()?;
        let (mut checks, changed) = (Vec::from_iter(installed), self.worktree.changed(self.base)?);
        if changed.is_empty() {
            checks.push(Checked { what: "the change".to_owned(), failure: Some("No file was changed.".to_owned()) });
        }
        let all_pass = |checks: &[Checked]| checks.iter().all(|check| check.failure.is_none());
        // If the model changed what the commands mean, they must pass in both meanings.
        if all_pass(&checks) && self.check(&changed, &mut checks)? && all_pass(&checks) {
            let count = checks.len();
            self.check(&[], &mut checks)?;
            for check in &mut checks[count..] {
                check.what += ", with the change's own scripts";
            }
        }
        let places: Vec<String> =
            secrets::scan(self.inputs, self.worktree, self.base)?.iter().flat_map(secrets::Found::places).collect();
        let has_secrets = !places.is_empty();
        checks.push(Checked {
            what: "the scan for secrets".to_owned(),
            failure: has_secrets.then(|| self.audit.redacted(&places.join("\n"))),
        });
        let verdict = match (all_pass(&checks), self.plan.tests(&changed)) {
            (false, _) => Verdict::Failed,
            (true, true) => Verdict::Passed,
            (true, false) => Verdict::Unverified,
        };
        let strays = strays.iter().map(|path| self.audit.redacted(&path.to_string_lossy())).collect();
        Ok(Report { verdict, checks, has_secrets, strays })
    }
}
