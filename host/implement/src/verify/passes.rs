//! Runs the checks on a change: with the base's tests and definitions in place of its own, and then as it is.

use std::path::PathBuf;

use codegenie_base::Result;

use super::Verifier;
use super::originals::Originals;
use super::running::Ran;
use crate::plan::{Check, Kind, Step};
use crate::report::{Checked, Excuse};

/// All the runs of one check.
pub(super) struct Trial<'a> {
    pub(super) check: &'a Check,
    pub(super) on_base: Ran,
    /// With the base's tests and definitions, if the change alters tests.
    pub(super) with_old_tests: Option<Ran>,
    /// With the base's definitions and the change's tests, if that tells anything more.
    pub(super) with_old_definitions: Option<Ran>,
    /// None if it is left out, or has failed already.
    pub(super) as_it_is: Option<Ran>,
}

pub(super) struct Passes<'a> {
    pub(super) trials: Vec<Trial<'a>>,
    /// The tests that the change alters, or if there are none, those that it adds.
    pub(super) changed_tests: Vec<PathBuf>,
}

fn has_failed(run: Option<&Ran>) -> bool {
    run.is_some_and(|ran| !ran.passed())
}

impl Verifier<'_> {
    /// The change's own definitions come last, since they could tamper with what the others run.
    pub(super) fn passes<'c>(&self, checks: &'c [Check], changed: &[PathBuf]) -> Result<Passes<'c>> {
        let trial = |(check, on_base)| Trial {
            check,
            on_base,
            with_old_tests: None,
            with_old_definitions: None,
            as_it_is: None,
        };
        let mut trials: Vec<Trial<'c>> = checks.iter().zip(self.on_base(checks)?).map(trial).collect();
        let definitions = self.originals(&[Kind::Definition], changed, checks)?;
        let everything = self.originals(&[Kind::Definition, Kind::Test], changed, checks)?;
        let mut changed_tests: Vec<PathBuf> = everything.beyond(&definitions).into_iter().cloned().collect();
        let mut active: Vec<&mut Trial<'c>> = trials.iter_mut().filter(|trial| !trial.is_left_out()).collect();
        let run = |check: &Check, originals: &Originals| self.with_originals(originals, || self.run(check)).map(Some);

        if !changed_tests.is_empty() && active.iter().any(|trial| trial.check.step == Step::Test) {
            for trial in active.iter_mut().filter(|trial| trial.check.step != Step::Lint) {
                trial.with_old_tests = run(trial.check, &everything)?;
            }
            self.sweep()?;
        }
        if !definitions.is_empty() {
            let is_settled = |trial: &Trial<'_>| trial.with_old_tests.as_ref().is_some_and(Ran::passed);
            let is_any_open = active.iter().any(|trial| !is_settled(trial));
            for trial in &mut active {
                if !is_settled(trial) || (is_any_open && trial.check.step == Step::Build) {
                    let ran = run(trial.check, &definitions)?;
                    trial.with_old_definitions = ran.filter(|_| !is_settled(trial));
                }
            }
            self.sweep()?;
        }
        if !active.iter().any(|trial| has_failed(trial.with_old_definitions.as_ref())) {
            for trial in &mut active {
                trial.as_it_is = run(trial.check, &Originals::default())?;
            }
        }

        let is_old = |path: &PathBuf| self.worktree.blob(self.base, path).is_some();
        if changed_tests.iter().any(is_old) {
            changed_tests.retain(is_old);
        }
        Ok(Passes { trials, changed_tests })
    }
}

impl Trial<'_> {
    fn is_left_out(&self) -> bool {
        self.check.is_optional() && !self.on_base.passed()
    }

    /// The run that the model had the least say in.
    pub(super) fn strictest(&self) -> Option<&Ran> {
        self.with_old_tests.as_ref().or(self.with_old_definitions.as_ref()).or(self.as_it_is.as_ref())
    }

    /// Whether it takes the change's own tests to pass.
    pub(super) fn needs_changed_tests(&self) -> bool {
        has_failed(self.with_old_tests.as_ref()) && self.as_it_is.as_ref().is_some_and(Ran::passed)
    }

    /// Its runs, for a reader.
    pub(super) fn results(&self) -> Vec<Checked> {
        if self.is_left_out() {
            return vec![Checked { excuse: Some(Excuse::LeftOut), ..self.on_base.checked.clone() }];
        }
        let result = |ran: &Ran, manner: &str, excuse| {
            let what = format!("{}{manner}", ran.checked.what);
            Checked { what, excuse, ..ran.checked.clone() }
        };
        let as_on_base = (!self.on_base.passed()).then_some(Excuse::AsOnBase);
        // If it fails with any tests, once is enough to say so.
        let with_old_tests = self.with_old_tests.iter().filter(|ran| ran.passed() || self.needs_changed_tests());
        let own = if self.with_old_definitions.is_some() { ", with the change's own scripts" } else { "" };
        with_old_tests
            .map(|ran| result(ran, ", with the base's tests", Some(Excuse::ChangedTests)))
            .chain(self.with_old_definitions.iter().map(|ran| result(ran, "", as_on_base)))
            .chain(self.as_it_is.iter().map(|ran| result(ran, own, as_on_base)))
            .map(|checked| Checked { excuse: checked.excuse.filter(|_| checked.failure.is_some()), ..checked })
            .collect()
    }
}
