//! Goes through a workflow's jobs and steps, into the local workflows and actions that they call, with
//! what their expressions stand for at each place.

use std::cell::Cell;
use std::collections::BTreeMap;

use codegenie_probe_common::{has_marker, sorted};
use codegenie_sdk::{Confidence, Node, Report};

use super::caches::{self, Caches};
use super::checkout::{self, Run};
use super::evaluate::Evaluator;
use super::file::{File, Part};
use super::scope::{Budget, Scope};
use super::sightings::{Sightings, clipped};
use super::step::Step;
use super::value::{Caller, Path, Value, path};
use super::variables::Variables;
use super::{injection, runners};
use crate::catalog::{Catalog, NameRole, action_name};
use crate::pipeline::{MAX_DEPTH, TOO_LARGE};
use crate::steps;

/// What one workflow may cost, with all that it calls.
const BUDGET: usize = 16 << 20;
/// What a job or a step costs apart from its text.
const STEP_WEIGHT: usize = 256;

pub(super) struct Walk<'w, 'a> {
    files: &'a BTreeMap<&'a str, File<'a>>,
    catalog: &'a Catalog,
    evaluator: &'w Evaluator,
    sightings: &'w mut Sightings,
    report: &'w mut Report,
    /// The privileged triggers of the entry file.
    triggers: Vec<String>,
    /// Why the entry file counts as a release.
    occasion: Option<String>,
    /// The calls that led here, each with the file that it is in.
    calls: Vec<(&'a str, Caller)>,
    /// Those of the job at hand.
    caches: Caches<'a>,
}

impl<'a> Walk<'_, 'a> {
    /// Checks a workflow as its triggers start it, or an action as anyone may call it.
    pub(super) fn from_entry(
        file: &'a File<'a>,
        files: &'a BTreeMap<&'a str, File<'a>>,
        catalog: &'a Catalog,
        sightings: &mut Sightings,
        report: &mut Report,
    ) {
        let events = file.documents.iter().flat_map(steps::triggers).map(|(event, _)| event.to_ascii_lowercase());
        let evaluator = Evaluator { budget: Budget::new(BUDGET), met_bad_syntax: Cell::new(false) };
        let mut walk = Walk {
            files,
            catalog,
            evaluator: &evaluator,
            sightings,
            report,
            triggers: sorted(events.filter(|event| catalog.has(NameRole::PrivilegedTrigger, event))),
            occasion: file.documents.iter().find_map(|root| caches::occasion(root, catalog)),
            calls: Vec::new(),
            caches: Caches::default(),
        };
        for root in &file.documents {
            walk.workflow(file, root, Scope::default(), None);
            walk.action(file, root, Scope::default(), None);
        }
        if !evaluator.budget.spend(0) {
            report.warn("ci.depth_cap_exceeded", file.path, TOO_LARGE).lower(Confidence::Low);
        }
    }

    fn workflow(&mut self, file: &'a File<'a>, root: &'a Node<'a>, mut scope: Scope<'_>, given: Option<&Scope<'_>>) {
        for (_, settings) in steps::triggers(root) {
            self.evaluator.bind_inputs(&mut scope, &settings["inputs"], given);
        }
        self.evaluator.bind(&mut scope, "env", &root["env"]);
        self.report_bad_syntax(file, root.get("env").unwrap_or(root), "the workflow's settings");
        for (id, definition) in steps::in_order_of_need(&root["jobs"]) {
            if !self.evaluator.budget.spend(STEP_WEIGHT) {
                return;
            }
            for (name, value) in self.job(file, id, definition, &scope) {
                scope.bind(name, value);
            }
        }
    }

    /// Gives its outputs.
    fn job(&mut self, file: &'a File<'a>, id: &str, definition: &'a Node<'a>, outer: &Scope<'_>) -> Vec<(Path, Value)> {
        let job = Part::job(id, definition);
        let mut scope = outer.inner();
        self.evaluator.bind_matrix(&mut scope, &definition["strategy"]["matrix"]);
        self.evaluator.bind(&mut scope, "env", &definition["env"]);
        runners::check(file, &job, &scope, self.evaluator, self.catalog, self.sightings);

        let called = definition["uses"].as_str().and_then(steps::local).and_then(|path| self.files.get(path.as_str()));
        let mut given = Scope::default();
        given.names.extend(self.evaluator.members(&scope, path(&["inputs"]), &definition["with"]));
        self.report_bad_syntax(file, definition, &job.name);
        if let Some(called) = called {
            self.call(file, &job.name, &format!(" {}", job.name), called, |walk, root, caller| {
                walk.workflow(called, root, given.called_by(caller), Some(&given));
            });
        }

        self.steps(file, &job, &mut scope);
        let caches = std::mem::take(&mut self.caches);
        caches.check(file.path, &job.name, self.occasion.as_deref(), self.catalog, self.sightings);
        let outputs = self.evaluator.members(&scope, path(&["needs", id, "outputs"]), &definition["outputs"]);
        self.report_bad_syntax(file, &definition["outputs"], &job.name);
        outputs
    }

    /// Gives what it adds to the environment, and its outputs under `outputs`.
    fn action(
        &mut self,
        file: &'a File<'a>,
        root: &'a Node<'a>,
        mut scope: Scope<'_>,
        given: Option<&Scope<'_>>,
    ) -> Vec<(Path, Value)> {
        self.evaluator.bind_inputs(&mut scope, &root["inputs"], given);
        self.report_bad_syntax(file, &root["inputs"], "the action's inputs");
        self.steps(file, &Part::action(root), &mut scope);
        let output = |(name, output): (&str, &Node<'_>)| {
            (path(&["outputs", name]), self.evaluator.scalar(&scope, &output["value"]))
        };
        let mut results: Vec<_> = root["outputs"].entries().map(output).collect();
        self.report_bad_syntax(file, &root["outputs"], "the action's outputs");
        results.extend(scope.names.into_iter().filter(|(name, _)| name[0] == "env"));
        results
    }

    fn steps(&mut self, file: &'a File<'a>, part: &Part<'a, 'a>, scope: &mut Scope<'_>) {
        for (index, node) in steps::all(&part.definition["steps"]).into_iter().enumerate() {
            let mut own = scope.inner();
            self.evaluator.bind(&mut own, "env", &node["env"]);
            let uses = node["uses"].as_str().unwrap_or_default();
            let step = Step {
                file,
                part: &part.name,
                node,
                site: &format!(" {}:{index}", part.definition.line()),
                action: if steps::is_local(uses) { String::new() } else { action_name(uses) },
                scope: &own,
                evaluator: self.evaluator,
                catalog: self.catalog,
            };
            let length: usize = step.scripts().into_iter().filter_map(Node::text).map(str::len).sum();
            if !self.evaluator.budget.spend(STEP_WEIGHT + uses.len() + length) {
                return;
            }
            for (name, value) in self.step(&step) {
                scope.bind(name, value);
            }
        }
    }

    /// Gives what later steps can refer to.
    fn step(&mut self, step: &Step<'_, 'a>) -> Vec<(Path, Value)> {
        let site: String = self.calls.iter().map(|(_, call)| call.site.as_str()).collect();
        let run =
            Run { triggers: &self.triggers, caller: self.calls.first().map(|(_, call)| &*call.name), site: &site };
        injection::check(step, run.caller.is_some(), self.sightings);
        checkout::check(step, &run, self.sightings);
        self.caches.note(step);

        let script = step.node["run"].text().filter(|script| has_marker(script, "GITHUB_") && has_marker(script, ">>"));
        let mut results = script.map(|script| Variables::of(step, script).exported).unwrap_or_default();
        let candidates = steps::action_files(step.node["uses"].as_str().unwrap_or_default());
        let called = candidates.iter().find_map(|path| self.files.get(path.as_str()));
        let mut given = step.scope.for_action();
        given.names.extend(
            called.into_iter().flat_map(|_| self.evaluator.members(step.scope, path(&["inputs"]), &step.node["with"])),
        );
        self.report_bad_syntax(step.file, step.node, &format!("a step of {}", step.part));
        if let Some(called) = called {
            let own_outputs = path(&["steps", clipped(step.node["id"].text().unwrap_or_default())]);
            self.call(step.file, step.part, step.site, called, |walk, root, caller| {
                for (name, value) in walk.action(called, root, given.called_by(caller), Some(&given)) {
                    results.push((if name[0] == "env" { name } else { [own_outputs.clone(), name].concat() }, value));
                }
            });
        }
        results
    }

    /// Hands each document of a called file to `visit`. A circle adds nothing that its first round did not show.
    fn call(
        &mut self,
        from: &'a File<'a>,
        part: &str,
        site: &str,
        called: &'a File<'a>,
        mut visit: impl FnMut(&mut Self, &'a Node<'a>, Caller),
    ) {
        if called.path == from.path || self.calls.iter().any(|(file, _)| *file == called.path) {
            return;
        }
        let cost = if self.calls.len() < MAX_DEPTH { called.text.len() } else { BUDGET };
        if !self.evaluator.budget.spend(cost) {
            return;
        }
        let caller = Caller { name: format!("{part} of `{}`", from.path).into(), site: site.to_owned() };
        self.calls.push((from.path, caller.clone()));
        for root in &called.documents {
            visit(self, root, caller.clone());
        }
        self.calls.pop();
    }

    fn report_bad_syntax(&mut self, file: &File<'_>, node: &Node<'_>, what: &str) {
        if self.evaluator.met_bad_syntax.take() {
            let message = format!("an expression in {what} could not be read, so what it expands to is not checked");
            self.report.warn("ci.expression_unparsed", (file.path, node.line()), message).lower(Confidence::Medium);
        }
    }
}
