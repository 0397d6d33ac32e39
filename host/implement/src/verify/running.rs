//! Installs, and runs single checks: on the change, and once on the base.

use std::path::PathBuf;

use codegenie_base::{Error, Result};
use serde_json::json;

use super::Verifier;
use super::tally::Tally;
use crate::install::Installer;
use crate::plan::{Check, Scope, Step};
use crate::process::Deadline;
use crate::report::Checked;
use crate::sandbox::Network;

/// What came of running a check once.
#[derive(Clone)]
pub(crate) struct Ran {
    pub(super) checked: Checked,
    pub(super) tally: Tally,
}

impl Ran {
    pub(super) fn passed(&self) -> bool {
        self.checked.failure.is_none()
    }
}

impl Verifier<'_> {
    /// It runs nothing if that is done and nobody has touched it. Gives what it ran, and the files that it
    /// removed since they are in no commit, such as build output. It leaves the files as the index has them.
    pub(super) fn install(&self, scope: &Scope) -> Result<(Vec<Checked>, Vec<PathBuf>)> {
        let Self { inputs, worktree, files, sandbox, audit, plan, base, .. } = *self;
        let installer = Installer { inputs, worktree, files, sandbox, audit, projects: &plan.projects, base };
        installer.install(&plan.projects_in(scope), &mut self.installed.borrow_mut())
    }

    pub(super) fn run(&self, check: &Check) -> Result<Ran> {
        let command = check.command();
        self.audit.log("command", &json!({"command": command, "network": false}))?;
        let finished = self.sandbox.run(&command, Network::Closed, Deadline::after(self.inputs.options.timeout))?;
        self.audit.log("command_result", &json!({"exit_code": finished.code, "output": finished.output}))?;
        let failure = (!finished.succeeded())
            .then(|| self.audit.redacted(&format!("It {}.\n{}", finished.ending(), finished.output)));
        // The summary is at the end, which only the excerpt has of an output that was cut.
        let tally = self.runners.tally(if finished.is_cut { &finished.output } else { &finished.full_output });
        let tests = tally.passed().filter(|_| failure.is_none() && tally.is_counted());
        Ok(Ran { checked: Checked { tests, ..Checked::new(self.audit.redacted(&command), failure) }, tally })
    }

    /// No model can mend a check whose program is not there.
    pub(super) fn find_programs(&self, checks: &[Check]) -> Result<()> {
        let is_name = |word: &&str| word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
        for check in checks.iter().filter(|check| !check.is_optional()) {
            let Some(program) = check.planned.run.split_whitespace().next().filter(is_name) else { continue };
            let search = crate::shell::within(&check.planned.cwd, &format!("command -v {program}"));
            let found = self.sandbox.run(&search, Network::Closed, Deadline::after(self.inputs.options.timeout))?;
            if found.code.is_some_and(|code| code != 0) {
                let error = Error::failed(format!("a check needs `{program}`, which is not found where it would run"));
                return Err(error.hint(
                    "install it outside the repository, add its folder to `implement.readable`, or pass `--verify`",
                ));
            }
        }
        Ok(())
    }

    /// How each check goes on the base. It runs and reports those that it has not met before.
    pub(super) fn on_base(&self, checks: &[Check]) -> Result<Vec<Ran>> {
        let mut known = self.baseline.borrow_mut();
        let new: Vec<&Check> = checks.iter().filter(|check| !known.contains_key(&check.command())).collect();
        for check in checks {
            let is_new = !known.contains_key(&check.command());
            // The new ones may need what it builds.
            let is_needed = check.step == Step::Build && new.iter().any(|new| new.project == check.project);
            if !is_new && !is_needed {
                continue;
            }
            let ran = self.worktree.with_files_of(self.base, || self.run(check))?;
            if is_new {
                let what = format!("{}, on the base", ran.checked.what);
                Checked { what, ..ran.checked.clone() }.lines().iter().for_each(|line| (self.say)(line));
                known.insert(check.command(), ran);
            }
        }
        self.sweep()?;
        Ok(checks.iter().filter_map(|check| known.get(&check.command()).cloned()).collect())
    }

    /// Removes what checks have built, so that the next can't test that. A cache knows when it is out of date.
    pub(super) fn sweep(&self) -> Result<()> {
        let installed = self.worktree.installed();
        let is_kept = |path: &PathBuf| {
            installed.contains(path)
                || path.ends_with(".codegenie")
                || self.worktree.path.join(path).join("CACHEDIR.TAG").is_file()
        };
        let remove =
            |path: PathBuf| self.files.replace(&path, None).map_err(|error| Error::cannot("remove", &path, error));
        self.worktree.strays()?.into_iter().filter(|path| !is_kept(path)).try_for_each(remove)
    }
}
