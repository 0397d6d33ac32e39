//! Judges the staged change, by commands that the model had no say in.

mod doubts;
mod guard;
mod originals;
mod passes;
mod running;
pub(crate) mod secrets;
mod splice;
mod tally;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;

use codegenie_base::{Error, Result};

use crate::audit::Audit;
use crate::git::Worktree;
use crate::inputs::Inputs;
use crate::install::Installed;
use crate::plan::{Plan, Scope, Step};
use crate::report::{Checked, Report, Verdict};
use crate::sandbox::Sandbox;
use crate::tools::Files;
use passes::Trial;
use running::Ran;
pub(crate) use tally::Runners;

pub(crate) struct Verifier<'a> {
    pub(crate) inputs: &'a Inputs<'a>,
    pub(crate) worktree: &'a Worktree<'a>,
    pub(crate) files: &'a Files,
    pub(crate) sandbox: &'a Sandbox<'a>,
    pub(crate) audit: &'a Audit<'a>,
    pub(crate) plan: &'a Plan<'a>,
    pub(crate) runners: &'a Runners,
    pub(crate) base: &'a str,
    /// Tells the user a line, which has no secret.
    pub(crate) say: &'a dyn Fn(&str),
    pub(crate) installed: RefCell<Installed>,
    /// By command.
    pub(crate) baseline: RefCell<BTreeMap<String, Ran>>,
}

impl Verifier<'_> {
    /// Before a model is paid: installs, and runs the checks on the base. It leaves files to be restored.
    pub(crate) fn prepare(&self) -> Result<()> {
        let changed = self.worktree.changed(self.base)?;
        let (scope, _) = self.runnable(self.plan.scope(&changed));
        let (mut wider, _) = self.runnable(self.plan.likely_scope());
        wider.projects.extend(&scope.projects);
        let (mut installs, _) = self.install(&wider)?;
        if wider.projects != scope.projects && installs.iter().any(Checked::fails) {
            (self.say)("the install of all main projects failed, so each other waits until the change touches it");
            (installs, _) = self.install(&scope)?;
        }
        installs.iter().for_each(|checked| (self.say)(&checked.headline()));
        match installs.iter().find(|checked| checked.fails()) {
            // If the repository as it was can't be installed, no model can mend that.
            Some(checked) if changed.is_empty() => Err(Error::failed(checked.lines().join("\n")).hint(
                "the install gets no credentials, and sees only the toolchain; see `implement` in the configuration",
            )),
            Some(_) => Ok(()),
            None => {
                self.find_programs(&self.plan.scope(&[]).checks)?;
                let results = self.on_base(&scope.checks)?;
                if scope.checks.iter().zip(&results).any(|(check, ran)| !check.is_optional() && !ran.passed()) {
                    (self.say)(
                        "a check fails on the base; if it needs a network, which checks lack, name another with `--verify`",
                    );
                }
                if !wider.checks.iter().chain(&scope.checks).any(|check| check.step == Step::Test) {
                    (self.say)("no test command was found, so the change can't pass; name one with `--verify`");
                }
                Ok(())
            }
        }
    }

    /// It leaves files to be restored. `unfinished` says why the model's last turn did not finish.
    pub(crate) fn verify(&self, spec: Option<&Path>, unfinished: Option<&str>) -> Result<Report> {
        let (scope, mut doubts) = self.runnable(self.plan.scope(&self.worktree.changed(self.base)?));
        doubts.extend(unfinished.map(|why| format!("the work was not finished: {why}")));
        let (mut checks, strays) = self.install(&scope)?;
        // The install may have updated a lockfile.
        let changed = self.worktree.changed(self.base)?;
        if changed.iter().all(|path| Some(path.as_path()) == spec) {
            let failure = if changed.is_empty() { "No file was changed." } else { "No file but the spec was changed." };
            checks.push(Checked::new("the change", Some(failure.to_owned())));
        }
        if !checks.iter().any(Checked::fails) {
            let passes = self.passes(&scope.checks, &changed)?;
            checks.extend(passes.trials.iter().flat_map(Trial::results));
            if !checks.iter().any(Checked::fails) {
                doubts.extend(self.doubts(&passes, &changed)?);
            }
        }
        let places: Vec<String> =
            secrets::scan(self.inputs, self.worktree, self.base)?.iter().flat_map(secrets::Found::places).collect();
        let has_secrets = !places.is_empty();
        checks.push(Checked::new("the scan for secrets", has_secrets.then(|| self.audit.redacted(&places.join("\n")))));

        let withheld = self.withheld(&changed)?;
        let verdict = match checks.iter().any(Checked::fails) {
            true => Verdict::Failed,
            false if doubts.is_empty() && withheld.is_empty() => Verdict::Passed,
            false => Verdict::Unverified,
        };
        let strays = strays.iter().map(|path| path.to_string_lossy().into_owned()).collect();
        let [strays, doubts, withheld] = [strays, doubts, withheld]
            .map(|texts: Vec<String>| texts.iter().map(|text| self.audit.redacted(text)).collect());
        Ok(Report { verdict, checks, has_secrets, strays, doubts, withheld })
    }

    /// Without the projects that can't be installed here, and with a clause for each of those.
    fn runnable(&self, mut scope: Scope) -> (Scope, Vec<String>) {
        let mut unchecked = Vec::new();
        // The main project's missing program is an error, before the model begins.
        for index in scope.projects.clone().into_iter().filter(|index| *index > 0) {
            let project = &self.plan.projects[index];
            let program = project.install.as_ref().and_then(|install| install.run.split(' ').next());
            let Some(program) = program.filter(|name| !name.contains('/') && !self.sandbox.has(name)) else { continue };
            if scope.checks.iter().any(|check| check.project == Some(index)) {
                unchecked.push(format!("`{}` was not checked, since `{program}` is not installed", project.path));
            }
            scope.projects.remove(&index);
            scope.checks.retain(|check| check.project != Some(index));
        }
        (scope, unchecked)
    }
}
