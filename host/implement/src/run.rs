//! One spec, from its branch to its pull request. The state is saved at each step, so any stop can be resumed.

mod carry_over;
mod publish;
mod turns;

use std::path::PathBuf;

use codegenie_base::{Error, Result};
use codegenie_document::Snapshot;
use codegenie_report::brief;
use serde_json::{Value, json};

use crate::audit::Audit;
use crate::budget::{Budget, Meter, Tokens};
use crate::engine::{Engine, Selected};
use crate::forge::Forge;
use crate::git::Worktree;
use crate::guidance::Guidance;
use crate::inputs::Inputs;
use crate::plan::Plan;
use crate::process::not_interrupted;
use crate::report::{Checked, Report, Verdict};
use crate::sandbox::{self, Sandbox};
use crate::spec::Spec;
use crate::state::{BRIEF, Folder, Phase, Resumed, State};
use crate::tools::Files;
use crate::verify::{Runners, Verifier};
use crate::{prompts, starting_point};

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
    /// Why it can't pass or be pushed even if every check passes, each as a clause.
    pub reasons: Vec<String>,
    /// The pull request's address.
    pub pull_request: Option<String>,
    /// What the model used in this command.
    pub tokens: Tokens,
    /// The log of every tool call and command.
    pub audit_log: PathBuf,
    /// The worktree, which a stopped run keeps.
    pub worktree: Option<PathBuf>,
}

struct Run<'a> {
    spec: &'a Spec,
    engine: &'a dyn Engine,
    forge: Option<&'a Forge<'a>>,
    folder: &'a Folder,
    meter: Meter<'a>,
    state: State,
    /// What gather found at the base.
    before: &'a Snapshot,
    instructions: String,
    /// Also has all that the phases share.
    verifier: Verifier<'a>,
    pull_request: Option<String>,
}

/// An error here is from before any work. A later one is in the outcome, with the way to resume.
/// `below` is the branch that the spec is stacked on.
pub(crate) fn run(
    inputs: &Inputs<'_>,
    spec: &Spec,
    selected: &Selected,
    sandbox: &sandbox::Kind,
    forge: Option<&Forge<'_>>,
    budget: &Budget,
    below: Option<&str>,
) -> Result<Option<Outcome>> {
    let Inputs { repository, options, .. } = *inputs;
    let mut folder = Folder::of(repository, &spec.branch)?;
    let _lock = folder.lock()?;
    let earlier = folder.load()?;
    if forge.is_some() {
        repository.fetch(&spec.branch)?;
    }
    let Some(base) = starting_point::find(inputs, spec, earlier.as_ref(), below)? else { return Ok(None) };
    budget.check().map_err(|error| error.context("it was not started"))?;
    if let Some(forge) = forge {
        forge.check_login()?;
    }
    let base = if below.is_some() { repository.restack(&spec.branch, base)? } else { base };
    let git_dir = earlier.as_ref().and_then(|state| state.git_dir.clone());
    let progress = carry_over::progress(inputs, spec, &folder, earlier, &selected.choice);
    let before = inputs.snapshot_at(&base.commit)?;
    let plan = Plan::new(inputs, &base.commit, &before)?;
    let runners = Runners::load(inputs.catalogs)?;
    let worktree = Worktree::open(repository, folder.worktree(), &spec.branch, &base.commit, git_dir)?;

    let files = Files::open(&worktree.path).map_err(|error| Error::cannot("open", &worktree.path, error))?;
    let commands = plan.commands();
    let commands: Vec<&str> = commands.iter().map(String::as_str).collect();
    let sandbox = Sandbox::new(sandbox, inputs, &folder, &worktree, &commands, &plan.projects)?;
    let audit = Audit::open(folder.path.join("audit.jsonl"), inputs.sanitizer, selected.choice.api_key_env.as_deref())?;
    let guidance = Guidance::at(repository, &base.commit, &before)?;
    let instructions = prompts::instructions(&brief::render(&before)?, &plan.scope(&[]).checks, &guidance);
    folder.write(BRIEF, &audit.redacted(&instructions))?;

    let origin = Resumed {
        repository: inputs.root().path().to_owned(),
        spec: spec.path.clone(),
        engine: selected.choice.clone(),
        verify: options.verify.clone(),
    };
    let verifier = Verifier {
        inputs,
        worktree: &worktree,
        files: &files,
        sandbox: &sandbox,
        audit: &audit,
        plan: &plan,
        runners: &runners,
        base: &base.commit,
        say: &|what| (inputs.say)(&spec.name, what),
        installed: Default::default(),
        baseline: Default::default(),
    };
    let state = State::new(origin, base.clone(), Some(worktree.git_dir.clone()), progress);
    let mut run = Run {
        spec,
        engine: &*selected.engine,
        forge,
        folder: &folder,
        meter: Meter::new(budget),
        state,
        before: &before,
        instructions,
        verifier,
        pull_request: None,
    };

    let verdict = run.work().map_err(|error| {
        let error = error.redacted(|text| audit.redacted(text));
        run.state.progress.stopped_by = Some(error.to_string());
        if let Err(also) = run.commit("It is unfinished.").and_then(|()| run.save()) {
            run.say(&format!("the work stays in `{}`, since {also}", worktree.path.display()));
        }
        error
    });
    let tokens = run.meter.used();
    let error = verdict.as_ref().err().map(ToString::to_string);
    let _ = audit.log("end", &json!({"verdict": verdict.as_ref().ok(), "error": error, "tokens": tokens}));
    let checks = run.state.progress.report.iter().flat_map(|report| &report.checks);
    let checks = checks.map(Checked::headline).collect();
    Ok(Some(Outcome {
        id: folder.id.clone(),
        branch: spec.branch.clone(),
        verdict,
        checks,
        reasons: run.state.progress.report.iter().flat_map(Report::reasons).cloned().collect(),
        pull_request: run.pull_request,
        tokens,
        audit_log: audit.path.clone(),
        worktree: Some(worktree.path.clone()).filter(|path| path.exists()),
    }))
}

impl Run<'_> {
    fn say(&self, what: &str) {
        (self.verifier.inputs.say)(&self.spec.name, &self.verifier.audit.redacted(what));
    }

    fn save(&mut self) -> Result<()> {
        let memory = self.verifier.audit.cleaned(&self.state.progress.memory, usize::MAX);
        let whole = std::mem::replace(&mut self.state.progress.memory, memory);
        let saved = self.folder.save(&self.state);
        self.state.progress.memory = whole;
        saved
    }

    fn verdict(&self) -> Verdict {
        self.state.progress.report.as_ref().map_or(Verdict::Failed, |report| report.verdict)
    }

    fn work(&mut self) -> Result<Verdict> {
        let options = self.verifier.inputs.options;
        self.say(&format!("run {}, on the branch {}", self.folder.id, self.spec.branch));
        self.verifier.audit.log(
            "start",
            &json!({"spec": self.spec.title, "base": self.verifier.base, "engine": self.engine.to_string()}),
        )?;
        self.unstage()?;
        self.pull_request_base()?;
        self.check_unpushed(self.verifier.base)?;
        match self.state.progress.phase {
            Phase::Build | Phase::Fix => self.with_staged(|run| run.verifier.prepare())?,
            // The branch may have been changed since it was verified.
            Phase::Review | Phase::Publish => self.state.progress.phase = Phase::Verify,
            Phase::Verify | Phase::Done => {}
        }
        while self.state.progress.phase != Phase::Done {
            self.save()?;
            not_interrupted()?;
            self.meter.budget.check()?;
            self.state.progress.phase = match self.state.progress.phase {
                Phase::Build | Phase::Fix => self.write_code().map(|()| Phase::Verify)?,
                Phase::Verify => match self.verify()? {
                    Verdict::Failed if self.state.progress.fixes < options.verify_passes && self.is_to_mend() => {
                        self.state.progress.fixes += 1;
                        Phase::Fix
                    }
                    Verdict::Passed | Verdict::Unverified
                        if options.reflect && self.state.progress.review.is_none() =>
                    {
                        Phase::Review
                    }
                    _ => Phase::Publish,
                },
                Phase::Review => self.review().map(|()| Phase::Publish)?,
                Phase::Publish => self.publish().map(|()| Phase::Done)?,
                Phase::Done => break,
            };
        }
        self.state.progress.memory = Value::Null;
        self.state.progress.final_commit = self.verifier.worktree.head().ok();
        self.save()?;
        self.verifier.worktree.remove().unwrap_or_else(|error| self.say(&error.to_string()));
        Ok(self.verdict())
    }

    /// Keeps the change in the index while `work` runs, and then throws away whatever that did to the files.
    fn with_staged<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.verifier.worktree.stage()?;
        self.state.progress.is_staged = true;
        self.save()?;
        let done = work(self);
        self.unstage().and(done)
    }

    fn unstage(&mut self) -> Result<()> {
        if self.state.progress.is_staged {
            self.verifier.worktree.restore()?;
            self.state.progress.is_staged = false;
        }
        self.save()
    }

    /// Whether a round of fixes is wanted for the last verification.
    fn is_to_mend(&self) -> bool {
        let includes_base = self.verifier.inputs.options.fix_failing_base;
        let is_wanted = self.state.progress.report.iter().any(|report| report.to_mend(includes_base).next().is_some());
        if !is_wanted {
            self.say("what fails also fails on the base, so it gets no round of fixes without `--fix-failing-base`");
        }
        is_wanted
    }

    fn verify(&mut self) -> Result<Verdict> {
        self.say("verifying");
        let spec = self.verifier.inputs.root().relative(&self.spec.path);
        let report =
            self.with_staged(|run| run.verifier.verify(spec.as_deref(), run.state.progress.unfinished.as_deref()))?;
        for line in report.checks.iter().flat_map(Checked::lines) {
            self.say(&format!("  {line}"));
        }
        self.verifier.audit.log("verify", &json!(report))?;
        Ok(self.state.progress.report.insert(report).verdict)
    }
}
