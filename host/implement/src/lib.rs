//! Takes a Markdown spec to a verified branch, and on request to a pull request.
//!
//! A model works in a git worktree of its own. Whatever it writes is run only in the operating
//! system's sandbox, and the user's work tree, index and branch are never touched.

mod audit;
mod body;
mod engine;
mod forge;
mod git;
mod plan;
mod process;
mod prompts;
mod run;
mod sandbox;
mod spec;
mod state;
mod tools;
mod verify;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use codegenie_gather::programs::Programs;
use codegenie_gather::{Config, Error, Gatherer, Redactor, Result};
use codegenie_repo::Root;

pub use engine::{EngineChoice, EngineKind};
pub use forge::ForgeKind;
pub use git::Repository;
pub use process::{catch_signals, signal};
pub use state::{Resumed, resume};

use forge::Forge;
use spec::Spec;

/// Each spec's path, and what came of it.
pub type BySpec<T> = Vec<(PathBuf, Result<T>)>;

/// What the user asked for.
#[derive(Clone, Debug)]
pub struct Options {
    /// Who writes the code.
    pub engine: EngineChoice,
    /// Commands that replace the gathered ones.
    pub verify: Vec<String>,
    /// How many times the model may fix what verification found.
    pub verify_passes: u32,
    /// How many replies the model may give in one turn.
    pub max_iterations: u32,
    /// For one turn of the model, and for one command.
    pub timeout: Duration,
    /// Whether the model reviews its change.
    pub reflect: bool,
    /// Whether an unfinished run goes on from where it stopped.
    pub resume: bool,
    /// How many specs are worked on at once.
    pub parallel: usize,
    /// Whether to push, and open a pull request.
    pub push: bool,
    /// Where, if the remote's address doesn't tell.
    pub forge: Option<ForgeKind>,
    /// Whether commands run in the sandbox.
    pub sandbox: bool,
    /// Whether dependencies' install scripts run.
    pub install_scripts: bool,
}

/// What all the specs of one command share.
pub struct Workshop<'a> {
    /// The user's repository.
    pub repository: &'a Repository,
    /// What was asked for.
    pub options: &'a Options,
    /// The user's settings.
    pub config: &'a Config,
    /// Reads the repository before and after.
    pub gatherer: &'a Gatherer,
    /// For all that is logged or published.
    pub redactor: &'a Redactor,
    /// Is told a spec's name, and what is happening to it.
    pub say: &'a (dyn Fn(&str, &str) + Sync),
}

/// How verification ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The tests ran, and nothing failed.
    Passed,
    /// Nothing failed, but no test command covers the change.
    Unverified,
    /// Something failed.
    Failed,
}

/// What came of a spec that was worked on.
#[derive(Debug)]
pub struct Outcome {
    /// What `--resume` takes.
    pub id: String,
    /// The branch that has the work.
    pub branch: String,
    /// An error stopped the run, and `--resume` goes on from there.
    pub verdict: Result<Verdict>,
    /// One line for each check of the last verification.
    pub checks: Vec<String>,
    /// The pull request's address.
    pub pull_request: Option<String>,
    /// The log of every tool call and command.
    pub audit_log: PathBuf,
    /// The worktree, which a stopped run keeps.
    pub worktree: Option<PathBuf>,
}

impl Workshop<'_> {
    /// Works on each spec, or on those in `docs/specs`. One that fails costs no other, and one whose
    /// branch has been merged has no outcome.
    pub fn implement(&self, paths: &[PathBuf]) -> Result<BySpec<Option<Outcome>>> {
        let specs = spec::find(paths, self.root())?;
        // Whatever is missing is said before any model is paid.
        let engine = engine::Selected::choose(&self.options.engine, self.programs())?;
        let sandbox = sandbox::Kind::choose(self.options.sandbox, self.programs())?;
        let forge = self.options.push.then(|| Forge::find(self.repository, self.options.forge)).transpose()?;

        let pending = Mutex::new(specs.into_iter().enumerate());
        let work = || {
            let next = || pending.lock().ok()?.next().filter(|_| signal().is_none());
            let run = |spec: Spec| run::run(self, &spec, &engine, &sandbox, forge.as_ref());
            std::iter::from_fn(next)
                .map(|(index, (path, spec))| (index, (path, spec.and_then(run))))
                .collect::<Vec<_>>()
        };
        let done: BTreeMap<usize, _> = std::thread::scope(|scope| {
            let workers: Vec<_> = (0..self.options.parallel).map(|_| scope.spawn(work)).collect();
            workers
                .into_iter()
                .flat_map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        Ok(done.into_values().collect())
    }

    /// For each spec, what [`Self::implement`] would do, as labelled lines. It changes nothing.
    pub fn preview(&self, paths: &[PathBuf]) -> Result<BySpec<Vec<(&'static str, String)>>> {
        let specs = spec::find(paths, self.root())?;
        Ok(specs.into_iter().map(|(path, spec)| (path, spec.and_then(|spec| self.preview_one(&spec)))).collect())
    }

    fn preview_one(&self, spec: &Spec) -> Result<Vec<(&'static str, String)>> {
        let said = |found: Result<String>| found.unwrap_or_else(|error| format!("none: {error}"));
        let earlier = state::Folder::of(self.repository, &spec.branch)?.load()?;
        let base = self.repository.base_of(&spec.branch, earlier.as_ref().map(|state| &state.base))?;
        if self.repository.is_merged(spec, &base) {
            return Ok(vec![("branch", format!("{} is merged, so there is nothing to do", spec.branch))]);
        }
        let plan = plan::Plan::new(&self.facts_at(&base.commit)?, self.options)?;
        let verb = if self.repository.commit_of(&spec.branch).is_some() { "continues, from" } else { "starts at" };

        let mut lines = vec![
            ("title", spec.title.clone()),
            ("branch", format!("{} {verb} {:.12}", spec.branch, base.commit)),
            (
                "engine",
                said(engine::Selected::choose(&self.options.engine, self.programs()).map(|one| one.engine.to_string())),
            ),
            ("sandbox", said(sandbox::Kind::choose(self.options.sandbox, self.programs()).map(|one| one.to_string()))),
        ];
        lines.extend(
            plan.install.iter().filter(|install| install.is_needed).map(|install| ("install", install.locked.clone())),
        );
        lines.extend(plan.checks.iter().map(|check| ("verify", check.command.clone())));
        lines.extend(
            (!plan.tests(&[])).then(|| ("verify", "there is no test command, so it would be unverified".to_owned())),
        );
        let forge =
            || said(Forge::find(self.repository, self.options.forge).map(|forge| format!("to origin, then {forge}")));
        lines.push(("push", if self.options.push { forge() } else { "no".to_owned() }));
        Ok(lines)
    }

    fn root(&self) -> &Root {
        self.repository.root()
    }

    fn programs(&self) -> &Programs {
        &self.repository.programs
    }

    /// The user runs git in this repository, so its alternates and links are the user's own.
    fn facts_at(&self, commit: &str) -> Result<codegenie_gather::Facts> {
        let treatment =
            codegenie_gather::Treatment { trusted: true, revision: Some(commit.to_owned()), exclude: Vec::new() };
        Ok((&self.gatherer.gather(self.root().clone(), &treatment)?).into())
    }
}

fn cannot(verb: &str, path: &Path, error: impl std::fmt::Display) -> Error {
    Error::failed(format!("cannot {verb} `{}`: {error}", path.display()))
}
