//! Runs one project's install: with which files, and how far it may reach.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use codegenie_base::{Error, Result};
use serde_json::{Value, json};

use super::declared::in_project;
use super::recipe::{Manner, Script};
use super::{Installer, Job, is_idle, settings};
use crate::fields;
use crate::process::{Deadline, Finished};
use crate::report::Checked;
use crate::sandbox::Network;
use crate::sandbox::network::{Allowed, Place, Traffic, places_in};

/// The manifests of a project's own folder that may name registries.
const WITH_SOURCES: [&str; 3] = ["pyproject.toml", "Pipfile", "composer.json"];
const ASK_FOR_SCRIPTS: &str = "The user can allow that with `--allow-install-scripts`.";

/// The places that the base and the user's tools have been seen to use.
#[derive(Default)]
pub(super) struct Learnt {
    places: BTreeSet<Place>,
    /// By project whose base has been installed: whether that went anywhere.
    has_reached: BTreeMap<String, bool>,
    /// The projects whose manager has been asked for its registry.
    asked: BTreeSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    /// What it reaches is learnt.
    Anywhere,
    Known,
}

impl Installer<'_> {
    pub(super) fn fetch_base(&self, job: &Job<'_>, learnt: &mut Learnt) -> Result<Checked> {
        let manner = Manner { updates: false, runs_scripts: self.inputs.options.install_scripts, is_guarded: false };
        let script = job.recipe.install(&job.planned.cwd, &job.planned.run, manner);
        let (finished, traffic) =
            self.worktree.with_files_of(self.base, || self.online(job, &script, Reach::Anywhere, learnt))?;
        *learnt.has_reached.entry(job.key()).or_default() |= !traffic.reached.is_empty();
        if finished.succeeded() && !self.checks_that_fetch(job).is_empty() {
            self.ask_if_unknown(job, learnt)?;
            self.leaving_nothing(|| self.worktree.with_files_of(self.base, || self.warm(job, learnt)))?;
        }
        self.discard_output(job)?;
        Ok(self.checked(&script, &finished))
    }

    /// If the base can't be installed, the change may be what mends that.
    pub(super) fn learn_from_base(&self, job: &Job<'_>, learnt: &mut Learnt) -> Result<()> {
        if !learnt.has_reached.contains_key(&job.key()) && !is_idle(self.inputs, job.project, self.base) {
            self.leaving_nothing(|| self.fetch_base(job, learnt))?;
        }
        self.ask_if_unknown(job, learnt)
    }

    pub(super) fn fetch_change(&self, job: &Job<'_>, learnt: &mut Learnt) -> Result<Checked> {
        let runs_scripts = self.inputs.options.install_scripts;
        let manner = Manner { updates: !job.declared.files.is_empty(), runs_scripts, is_guarded: !runs_scripts };
        let script = job.recipe.install(&job.planned.cwd, &job.planned.run, manner);
        if manner.is_guarded && !job.declared.risks.is_empty() {
            let risks = job.declared.risks.join("\n");
            let failure = format!(
                "It was not run, since code of the change's choosing would have the network. {ASK_FOR_SCRIPTS}\n{risks}"
            );
            return Ok(Checked::new(self.audit.redacted(&script.shown), Some(self.audit.redacted(&failure))));
        }
        let before = self.worktree.strays()?;
        let (mut finished, mut traffic) = self.try_change(job, &script, manner, learnt)?;
        // The base may use only a part of the user's registry, such as its index without its files.
        if !finished.succeeded() && !traffic.refused.is_empty() && !learnt.asked.contains(&job.key()) {
            self.remove_all_but(&before)?;
            self.ask(job, learnt)?;
            if !traffic.refused.is_disjoint(&learnt.places) {
                (finished, traffic) = self.try_change(job, &script, manner, learnt)?;
            }
        }
        self.discard_output(job)?;
        if manner.is_guarded && job.recipe.runs_code && traffic.refused.is_empty() {
            finished.note(&format!("No package that the change adds is built from its source. {ASK_FOR_SCRIPTS}"));
        }
        let mut checked = self.checked(&script, &finished);
        if let Some(failure) = checked.failure.as_mut().filter(|_| !traffic.refused.is_empty()) {
            let places: Vec<_> = traffic.refused.iter().take(20).map(ToString::to_string).collect();
            let cause = format!("It may not fetch from {}, which the base doesn't use", places.join(", "));
            failure
                .insert_str(0, &self.audit.redacted(&format!("{cause}; `implement.install_hosts` can allow that.\n")));
        }
        Ok(checked)
    }

    fn try_change(
        &self,
        job: &Job<'_>,
        script: &Script,
        manner: Manner,
        learnt: &mut Learnt,
    ) -> Result<(Finished, Traffic)> {
        let mut install = || {
            let (finished, traffic) = self.online(job, script, Reach::Known, learnt)?;
            if finished.succeeded() && manner.updates {
                self.stage_lockfiles(job)?;
            }
            if finished.succeeded() && manner.updates && manner.runs_scripts {
                self.leaving_nothing(|| self.warm(job, learnt))?;
            }
            Ok((finished, traffic))
        };
        if manner.is_guarded && job.recipe.runs_code {
            return self.worktree.with_files_of(self.base, || {
                for (path, content) in &job.declared.files {
                    self.files
                        .replace(path, content.as_deref())
                        .map_err(|error| Error::cannot("write", path, error))?;
                }
                install()
            });
        }
        settings::pin(self.worktree, self.files, self.base, &self.worktree.changed(self.base)?)?;
        let done = install();
        self.worktree.revert()?;
        // The base's settings that the change has deleted were put back too.
        let strays = self.worktree.strays()?;
        let changed = self.worktree.changed(self.base)?;
        let deleted = changed.into_iter().filter(|path| strays.iter().any(|stray| path.starts_with(stray)));
        self.remove(&deleted.collect::<Vec<_>>()).and(done)
    }

    fn stage_lockfiles(&self, job: &Job<'_>) -> Result<()> {
        for name in &job.recipe.lockfiles {
            self.worktree.stage_tracked(&in_project(job.project, name).to_string_lossy())?;
        }
        let new = job.recipe.new_lockfile.iter().map(|name| in_project(job.project, name));
        self.worktree.add(&new.filter(|path| self.worktree.path.join(path).is_file()).collect::<Vec<_>>())
    }

    pub(super) fn rebuild(&self, script: &Script) -> Result<Checked> {
        let mut finished = self.run(script, Network::Closed)?;
        if !self.inputs.options.install_scripts {
            finished.note(&format!("It has no network, so it can't fetch a new build requirement. {ASK_FOR_SCRIPTS}"));
        }
        self.worktree.revert()?;
        Ok(self.checked(script, &finished))
    }

    fn checks_that_fetch(&self, job: &Job<'_>) -> Vec<Script> {
        let planned = [&job.project.build, &job.project.lint, &job.project.test];
        let planned = planned.into_iter().flatten().map(|command| (command.cwd.as_str(), &command.run));
        let own = &self.inputs.options.verify;
        let checks = planned.filter(|_| own.is_empty()).chain(own.iter().map(|command| (".", command)));
        let fetching =
            checks.filter(|(_, command)| job.recipe.warm.as_ref().is_some_and(|warm| warm.0.is_match(command)));
        fetching.map(|(folder, command)| Script::plain(folder, command)).collect()
    }

    /// Runs the checks that fetch their own tools, so that they find them later. How they end doesn't matter.
    fn warm(&self, job: &Job<'_>, learnt: &mut Learnt) -> Result<()> {
        for mut script in self.checks_that_fetch(job) {
            // pytest is fetched before it starts, and need run no test.
            script.text.insert_str(0, "export PYTEST_ADDOPTS=--version PYTHONDONTWRITEBYTECODE=1\n");
            self.online(job, &script, Reach::Known, learnt)?;
        }
        Ok(())
    }

    fn ask_if_unknown(&self, job: &Job<'_>, learnt: &mut Learnt) -> Result<()> {
        if learnt.has_reached.get(&job.key()) == Some(&true) { Ok(()) } else { self.ask(job, learnt) }
    }

    /// Learns the manager's default registry from the manager itself.
    fn ask(&self, job: &Job<'_>, learnt: &mut Learnt) -> Result<()> {
        let Some(command) = job.recipe.ask.as_ref().or(job.recipe.sample.as_ref()) else { return Ok(()) };
        if !learnt.asked.insert(job.key())
            || Allowed::configured(&self.inputs.config.implement.install_hosts)?.is_none()
        {
            return Ok(());
        }
        let script = Script::plain(&job.planned.cwd, command);
        let run = || self.worktree.with_files_of(self.base, || self.online(job, &script, Reach::Anywhere, learnt));
        let (finished, _) = self.leaving_nothing(run)?;
        if job.recipe.ask.is_some() && finished.succeeded() {
            let answers = finished.output.lines().map(str::trim).filter(|line| !line.contains(' '));
            learnt.places.extend(answers.flat_map(places_in));
        }
        Ok(())
    }

    fn leaving_nothing<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let before = self.worktree.strays()?;
        let done = work()?;
        self.remove_all_but(&before).map(|()| done)
    }

    fn remove_all_but(&self, kept: &[PathBuf]) -> Result<()> {
        self.remove(&self.worktree.strays()?.into_iter().filter(|path| !kept.contains(path)).collect::<Vec<_>>())
    }

    fn discard_output(&self, job: &Job<'_>) -> Result<()> {
        let is_output = |path: &PathBuf| job.recipe.discarded.iter().any(|name| path.ends_with(name));
        self.remove(&self.worktree.strays()?.into_iter().filter(is_output).collect::<Vec<_>>())
    }

    /// The registries that the base's manifest names, whether or not it takes anything from them.
    fn sources_of_base(&self, job: &Job<'_>) -> Vec<Place> {
        let sources = |name: &&str| {
            let manifest = job.recipe.manifest(name)?;
            let all = manifest.fields(&self.worktree.blob(self.base, &in_project(job.project, name))?)?;
            Some(places_in(&Value::from(fields::only(&all, &manifest.sources)).to_string()))
        };
        WITH_SOURCES.iter().filter_map(sources).flatten().collect()
    }

    fn online(&self, job: &Job<'_>, script: &Script, reach: Reach, learnt: &mut Learnt) -> Result<(Finished, Traffic)> {
        let Some(mut allowed) = Allowed::configured(&self.inputs.config.implement.install_hosts)? else {
            return Ok((self.run(script, Network::Open(None))?, Traffic::default()));
        };
        let files = settings::of_base(self.worktree, self.base, &in_project(job.project, ""))?;
        allowed.extend(learnt.places.iter().cloned());
        allowed.extend(self.sandbox.registries(&job.recipe.tools));
        allowed.extend(files.iter().flat_map(|(_, text)| places_in(text)));
        allowed.extend(self.sources_of_base(job));
        let gateway = self.sandbox.gateway(&job.recipe.tools, &files, allowed, reach == Reach::Anywhere)?;
        let mut finished = self.run(script, Network::Open(Some(&gateway)))?;
        let traffic = gateway.traffic().clone();
        let names = |places: &BTreeSet<Place>| places.iter().map(ToString::to_string).collect::<Vec<_>>();
        self.audit.log("network", &json!({"reached": names(&traffic.reached), "refused": names(&traffic.refused)}))?;
        for failure in traffic.failures.iter().take(20) {
            finished.note(failure);
        }
        if reach == Reach::Anywhere {
            learnt.places.extend(traffic.reached.iter().cloned());
        }
        Ok((finished, traffic))
    }

    fn run(&self, script: &Script, network: Network<'_>) -> Result<Finished> {
        self.audit.log("command", &json!({"command": script.shown, "network": matches!(network, Network::Open(_))}))?;
        let finished = self.sandbox.run(&script.text, network, Deadline::after(self.inputs.options.timeout))?;
        self.audit.log("command_result", &json!({"exit_code": finished.code, "output": finished.output}))?;
        Ok(finished)
    }

    fn checked(&self, script: &Script, finished: &Finished) -> Checked {
        let failure = (!finished.succeeded()).then(|| format!("It {}.\n{}", finished.ending(), finished.output));
        Checked::new(self.audit.redacted(&script.shown), failure.map(|text| self.audit.redacted(&text)))
    }
}
