//! Leaves the worktree as a fresh checkout of the change would be after an install, and with nothing else.
//!
//! The base's files are the user's own, so their install may go anywhere. That of a change may go only where
//! the base's went and to the user's registries, and none of the change's code runs while it can.

mod declared;
mod fetch;
mod recipe;
pub(crate) mod settings;
mod stamp;

use std::collections::BTreeMap;
use std::path::PathBuf;

use codegenie_base::{Error, Result};
use codegenie_document::slices::build_plan::{Command, Plan};

use crate::audit::Audit;
use crate::git::Worktree;
use crate::inputs::Inputs;
use crate::report::Checked;
use crate::sandbox::Sandbox;
use crate::tools::Files;
use declared::{Declared, in_project};
use fetch::Learnt;
use recipe::{Manner, Recipe};
use stamp::Stamp;

/// What a run's installs have done so far.
#[derive(Default)]
pub(crate) struct Installed {
    learnt: Learnt,
    present: Present,
}

/// What lies in the worktree.
#[derive(Default)]
struct Present {
    /// By project: what it was installed for.
    fetched: BTreeMap<String, String>,
    /// By project: the tree from which its own packages were built.
    rebuilt: BTreeMap<String, String>,
    /// The tree whose code has had a hand in it.
    shaped_by: Option<String>,
    stamp: Stamp,
}

pub(crate) struct Installer<'a> {
    pub(crate) inputs: &'a Inputs<'a>,
    pub(crate) worktree: &'a Worktree<'a>,
    pub(crate) files: &'a Files,
    pub(crate) sandbox: &'a Sandbox<'a>,
    pub(crate) audit: &'a Audit<'a>,
    /// All that the base has.
    pub(crate) projects: &'a [Plan],
    pub(crate) base: &'a str,
}

/// The install of one project, for the staged change.
struct Job<'a> {
    project: &'a Plan,
    planned: &'a Command,
    recipe: &'static Recipe,
    declared: Declared,
    /// Stands for all of the change that the install depends on. Empty if the base's install serves.
    wanted: String,
}

impl Job<'_> {
    fn key(&self) -> String {
        format!("{} {}", self.project.manager, self.project.path)
    }
}

/// Whether the project has nothing to install at `base`.
fn is_idle(inputs: &Inputs<'_>, project: &Plan, base: &str) -> bool {
    let recipe = Recipe::of(&project.manager);
    let has_dependencies = || {
        let path = in_project(project, "package.json").to_string_lossy().into_owned();
        let manifest = recipe.manifest(&path)?;
        let all = manifest
            .fields(inputs.repository.read(["cat-file", "blob", &format!("{base}:{path}")]).ok()?.as_bytes())?;
        Some(!crate::fields::strings(&crate::fields::only(&all, &manifest.keys)).is_empty())
    };
    recipe.is_idle_without_dependencies && has_dependencies() == Some(false)
}

/// The commands that would install these projects at `base`.
pub(crate) fn commands(inputs: &Inputs<'_>, projects: &[&Plan], base: &str) -> Vec<String> {
    let manner = Manner { updates: false, runs_scripts: inputs.options.install_scripts, is_guarded: false };
    let command = |project: &&Plan| {
        let planned = project.install.as_ref().filter(|_| !is_idle(inputs, project, base))?;
        Some(Recipe::of(&project.manager).install(&planned.cwd, &planned.run, manner).shown)
    };
    projects.iter().filter_map(command).collect()
}

impl<'a> Installer<'a> {
    /// Installs `needed` as the index has them, unless that is done and nobody has touched it. Gives what it ran,
    /// of which only the last can have failed, and the files that it removed since they are in no commit.
    pub(crate) fn install(
        &self,
        needed: &[&'a Plan],
        installed: &mut Installed,
    ) -> Result<(Vec<Checked>, Vec<PathBuf>)> {
        let Installed { learnt, present } = installed;
        let jobs = self.jobs(needed)?;
        let strays = self.clear(&jobs, present)?;
        let mut checks = Vec::new();
        let done = self.run_jobs(&jobs, learnt, present, &mut checks);
        if done.is_err() || checks.iter().any(|check| check.failure.is_some()) {
            *present = Present::default();
        }
        self.worktree.revert()?;
        let made = self.worktree.strays()?;
        self.worktree.set_installed(&made)?;
        present.stamp = Stamp::of(&self.worktree.path, &made);
        done.map(|()| (checks, strays))
    }

    fn jobs(&self, needed: &[&'a Plan]) -> Result<Vec<Job<'a>>> {
        let changed = self.worktree.changed(self.base)?;
        let tree = if changed.is_empty() { String::new() } else { self.worktree.tree()? };
        let job = |project: &&'a Plan| {
            let planned = project.install.as_ref()?;
            let recipe = Recipe::of(&project.manager);
            let declared = Declared::of(project, self.projects, self.worktree, self.base, &changed);
            let has_copies = || recipe.copies.as_ref().is_some_and(|(text, files)| self.worktree.mentions(text, files));
            let reads_all = self.inputs.options.install_scripts || has_copies();
            let wanted = if reads_all { tree.clone() } else { declared.digest.clone() };
            // The user's own commands may have no use for a manager that is not there.
            let program = planned.run.split(' ').next().filter(|program| !program.contains('/'));
            let is_dispensable =
                !self.inputs.options.verify.is_empty() && program.is_some_and(|name| !self.sandbox.has(name));
            let is_idle = declared.files.is_empty() && is_idle(self.inputs, project, self.base);
            (!is_idle && !is_dispensable).then_some(Job { project, planned, recipe, declared, wanted })
        };
        Ok(needed.iter().filter_map(job).collect())
    }

    /// Removes all that is neither staged nor an intact install.
    fn clear(&self, jobs: &[Job<'_>], present: &mut Present) -> Result<Vec<PathBuf>> {
        let made = self.worktree.installed();
        let tree = self.worktree.tree()?;
        let is_wanted = |(key, fetched): (&String, &String)| match jobs.iter().find(|job| job.key() == *key) {
            Some(job) => job.wanted == *fetched,
            None => fetched.is_empty(),
        };
        // The base's install of one more project must not meet what the change has installed.
        let holds_change = present.shaped_by.is_some() || present.fetched.values().any(|fetched| !fetched.is_empty());
        let is_complete = jobs.iter().all(|job| present.fetched.contains_key(&job.key()));
        let is_intact = !present.fetched.is_empty()
            && (is_complete || !holds_change)
            && present.fetched.iter().all(is_wanted)
            && present.shaped_by.as_ref().is_none_or(|shaped_by| *shaped_by == tree)
            && present.stamp == Stamp::of(&self.worktree.path, &made);
        let (theirs, strays): (Vec<_>, Vec<_>) =
            self.worktree.strays()?.into_iter().partition(|path| made.contains(path));
        self.remove(&strays)?;
        if is_intact {
            self.remove(&stamp::caches(&theirs).collect::<Vec<_>>())?;
        } else {
            self.remove(&theirs)?;
            *present = Present::default();
        }
        Ok(strays.into_iter().filter(|path| !path.ends_with(".codegenie")).collect())
    }

    fn remove(&self, paths: &[PathBuf]) -> Result<()> {
        paths
            .iter()
            .try_for_each(|path| self.files.replace(path, None).map_err(|error| Error::cannot("remove", path, error)))
    }

    fn run_jobs(
        &self,
        jobs: &[Job<'a>],
        learnt: &mut Learnt,
        present: &mut Present,
        checks: &mut Vec<Checked>,
    ) -> Result<()> {
        // The base's installs may go anywhere, so they come before anything of the change has been installed.
        let due: Vec<_> = jobs.iter().filter(|job| !present.fetched.contains_key(&job.key())).collect();
        let (of_base, of_change): (Vec<&Job<'_>>, Vec<_>) = due.iter().partition(|job| job.wanted.is_empty());
        for job in &of_change {
            self.learn_from_base(job, learnt)?;
        }
        for job in of_base.iter().chain(&of_change) {
            let checked =
                if job.wanted.is_empty() { self.fetch_base(job, learnt)? } else { self.fetch_change(job, learnt)? };
            let has_failed = checked.failure.is_some();
            checks.push(checked);
            if has_failed {
                return Ok(());
            }
        }
        // A lockfile that was updated is part of the change from now on.
        let projects: Vec<_> = jobs.iter().map(|job| job.project).collect();
        present.fetched.extend(self.jobs(&projects)?.into_iter().map(|job| (job.key(), job.wanted)));
        if self.worktree.changed(self.base)?.is_empty() {
            return Ok(());
        }
        let tree = self.worktree.tree()?;
        for job in jobs {
            let Some(script) = job.recipe.rebuild(&job.planned.cwd, &job.planned.run) else { continue };
            if present.rebuilt.insert(job.key(), tree.clone()).as_ref() == Some(&tree) {
                continue;
            }
            let stamp = || Ok::<_, Error>(Stamp::of(&self.worktree.path, &self.worktree.strays()?));
            let before = stamp()?;
            let checked = self.rebuild(&script)?;
            if checked.failure.is_some() {
                checks.push(checked);
                return Ok(());
            }
            if stamp()? != before {
                present.shaped_by = Some(tree.clone());
            }
        }
        Ok(())
    }
}
