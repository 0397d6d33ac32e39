//! Finds why checks that all passed may still say too little about a change.

use std::path::PathBuf;

use codegenie_base::Result;
use codegenie_base::words::counted;

use super::Verifier;
use super::passes::{Passes, Trial};
use crate::plan::{Check, Kind, Step, lies_in};

const MAX_NAMED: usize = 10;
const OWN_COMMAND: &str = "name a command with `--verify`";

/// The first few, each in backticks.
pub(super) fn named<T: AsRef<std::path::Path>>(items: &[T]) -> String {
    let names: Vec<String> =
        items.iter().take(MAX_NAMED).map(|one| format!("`{:.200}`", one.as_ref().to_string_lossy())).collect();
    match items.len() - names.len() {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}

impl Verifier<'_> {
    /// Each as a clause.
    pub(super) fn doubts(&self, passes: &Passes<'_>, changed: &[PathBuf]) -> Result<Vec<String>> {
        let mut doubts = Vec::new();
        let tests: Vec<&Trial<'_>> = passes.trials.iter().filter(|trial| trial.check.step == Step::Test).collect();
        if passes.trials.iter().any(Trial::needs_changed_tests) {
            doubts.push(format!("it passes only with its changes to the tests: {}", named(&passes.changed_tests)));
        } else {
            doubts.extend(tests.iter().filter_map(|trial| self.shortfall(trial, passes, changed)));
        }

        let tested = self.tested(&tests)?;
        let uncovered = self.plan.uncovered(changed, &tested);
        if tests.is_empty() {
            doubts.push(format!("no test command covers the change; {OWN_COMMAND}"));
        } else if tested.is_empty() {
            doubts.push(if doubts.is_empty() {
                format!("no test ran; {OWN_COMMAND}")
            } else {
                "no test ran".to_owned()
            });
        } else if !uncovered.is_empty() {
            doubts.push(format!("no test command covers {}; {OWN_COMMAND}", named(&uncovered)));
        }
        Ok(doubts)
    }

    /// How it ran fewer tests than it does on the base.
    fn shortfall(&self, trial: &Trial<'_>, passes: &Passes<'_>, changed: &[PathBuf]) -> Option<String> {
        let (before, strictest, last) = (&trial.on_base.tally, trial.strictest()?, trial.as_it_is.as_ref()?);
        let what = &last.checked.what;
        let files = Some(&passes.changed_tests).filter(|files| !files.is_empty());
        let files = files.map_or(String::new(), |files| format!("; see {}", named(files)));
        let lost = before.lost(&strictest.tally);
        if !lost.is_empty() {
            return Some(format!("`{what}` ran tests on the base that no longer run and pass: {}", named(&lost)));
        }
        if let Some((count, now)) = [strictest, last].iter().find_map(|now| Some((before.more_than(&now.tally)?, now)))
        {
            let passed = now.tally.passed().unwrap_or(0);
            return Some(format!("`{what}` passes {passed} of the {count} tests that it ran on the base{files}"));
        }
        let old_tests = trial.with_old_tests.iter().chain([&trial.on_base]).find(|ran| ran.passed());
        let more = old_tests.map_or(0, |old| last.tally.skipped.saturating_sub(old.tally.skipped));
        if more > 0 {
            return Some(format!("`{what}` skips {} than it did{files}", counted(more, "more test")));
        }
        let is_mixed = |path: &&PathBuf| lies_in(path, &trial.check.folder) && self.plan.kinds.is(Kind::Mixed, path);
        let mixed: Vec<&PathBuf> = changed.iter().filter(is_mixed).collect();
        (!mixed.is_empty() && !last.tally.is_counted())
            .then(|| format!("it changes {}, which can turn tests off, and `{what}` doesn't count them", named(&mixed)))
    }

    /// The checks in which a test ran. Where the output doesn't say, there must be a test that could have.
    fn tested<'c>(&self, tests: &[&Trial<'c>]) -> Result<Vec<&'c Check>> {
        let files = self.worktree.files_of(&self.worktree.tree()?)?;
        let passed = |trial: &Trial<'_>| trial.as_it_is.as_ref().and_then(|ran| ran.tally.passed());
        // Of the user's own commands, the others may be a build or a linter.
        let is_any_known = tests.iter().any(|trial| passed(trial).is_some());
        let could_have = |check: &Check| match check.project {
            None => !is_any_known,
            Some(_) => {
                files.iter().any(|path| lies_in(path, &check.folder) && self.plan.kinds.is(Kind::Test, path))
                    || self.plan.runs_own_program(check)
            }
        };
        let has_tested = |trial: &&&Trial<'c>| passed(trial).map_or_else(|| could_have(trial.check), |count| count > 0);
        Ok(tests.iter().filter(has_tested).map(|trial| trial.check).collect())
    }
}
