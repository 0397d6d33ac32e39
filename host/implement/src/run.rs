//! One spec, from its branch to its pull request. The state is saved at each step, so any stop can be resumed.

use std::path::PathBuf;

use codegenie_base::{Error, Result};
use codegenie_diff::Diff;
use codegenie_document::Snapshot;
use codegenie_report::brief;
use serde_json::{Value, json};

use crate::audit::Audit;
use crate::engine::{Engine, Selected, Turn};
use crate::forge::{Forge, Proposal};
use crate::git::{SIGNATURE, Worktree};
use crate::inputs::Inputs;
use crate::plan::Plan;
use crate::process::{Deadline, not_interrupted};
use crate::report::Verdict;
use crate::sandbox::{self, Sandbox};
use crate::spec::Spec;
use crate::state::{Folder, Phase, Progress, Resumed, State};
use crate::tools::{Files, Toolbox};
use crate::verify::{Verifier, secrets};
use crate::{body, prompts};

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

struct Run<'a> {
    spec: &'a Spec,
    engine: &'a dyn Engine,
    forge: Option<&'a Forge<'a>>,
    folder: &'a Folder,
    state: State,
    /// What gather found at the base.
    before: &'a Snapshot,
    instructions: String,
    /// Also has all that the phases share.
    verifier: Verifier<'a>,
    pull_request: Option<String>,
}

/// An error here is from before any work. A later one is in the outcome, with the way to resume.
pub(crate) fn run(
    inputs: &Inputs<'_>,
    spec: &Spec,
    selected: &Selected,
    sandbox: &sandbox::Kind,
    forge: Option<&Forge<'_>>,
) -> Result<Option<Outcome>> {
    let Inputs { repository, options, .. } = *inputs;
    let mut folder = Folder::of(repository, &spec.branch)?;
    let _lock = folder.lock()?;
    let (earlier_base, earlier_engine, git_dir, mut progress) = folder.load()?.map_or_else(Default::default, |state| {
        (Some(state.base), state.origin.engine.kind, state.git_dir, state.progress)
    });
    if !options.resume {
        progress = Progress { is_staged: progress.is_staged, ..Progress::default() };
    }
    if earlier_engine != selected.choice.kind {
        progress.memory = Value::Null;
    }
    if forge.is_some() {
        repository.fetch(&spec.branch)?;
    }
    let base = repository.base_of(&spec.branch, earlier_base.as_ref())?;
    if repository.is_merged(spec, &base) {
        return Ok(None);
    }
    let before = inputs.snapshot_at(&base.commit)?;
    let plan = Plan::new(&before, options)?;
    let worktree = Worktree::open(repository, folder.path.join("worktree"), &spec.branch, &base.commit, git_dir)?;

    let files = Files::open(&worktree.path).map_err(|error| Error::cannot("open", &worktree.path, error))?;
    let commands: Vec<&str> = plan.checks.iter().map(|check| check.command.as_str()).collect();
    let sandbox = Sandbox::new(sandbox, inputs, &folder, &worktree, &commands)?;
    let audit = Audit::open(folder.path.join("audit.jsonl"), inputs.sanitizer)?;
    let instructions = prompts::instructions(&brief::render(&before)?, &plan);
    folder.write("brief.md", &audit.redacted(&instructions))?;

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
        base: &base.commit,
        installed: None.into(),
    };
    let state = State::new(origin, base.clone(), Some(worktree.git_dir.clone()), progress);
    let mut run = Run {
        spec,
        engine: &*selected.engine,
        forge,
        folder: &folder,
        state,
        before: &before,
        instructions,
        verifier,
        pull_request: None,
    };

    let verdict = run.work().map_err(|error| {
        if let Err(also) = run.commit("It is unfinished.").and_then(|()| run.save()) {
            run.say(&format!("the work stays in `{}`, since {also}", worktree.path.display()));
        }
        error.redacted(|text| audit.redacted(text))
    });
    let _ = audit.log(
        "end",
        &json!({"verdict": verdict.as_ref().ok(), "error": verdict.as_ref().err().map(ToString::to_string)}),
    );
    let checks = run.state.progress.report.iter().flat_map(|report| &report.checks);
    let checks = checks.map(|check| format!("{}: {}", check.what, check.word())).collect();
    Ok(Some(Outcome {
        id: folder.id.clone(),
        branch: spec.branch.clone(),
        verdict,
        checks,
        pull_request: run.pull_request,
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
        self.verifier.find_programs()?;
        self.check_unpushed(self.verifier.base)?;
        match self.state.progress.phase {
            Phase::Build | Phase::Fix => self.install()?,
            // The branch may have been changed since it was verified.
            Phase::Review | Phase::Publish => self.state.progress.phase = Phase::Verify,
            Phase::Verify | Phase::Done => {}
        }
        loop {
            self.save()?;
            not_interrupted()?;
            self.state.progress.phase = match self.state.progress.phase {
                Phase::Build | Phase::Fix => self.write_code().map(|()| Phase::Verify)?,
                Phase::Verify => match self.verify()? {
                    Verdict::Failed if self.state.progress.fixes < options.verify_passes => {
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
        self.save()?;
        self.verifier.worktree.remove().unwrap_or_else(|error| self.say(&error.to_string()));
        Ok(self.verdict())
    }

    /// A push also publishes the user's own commits below the branch.
    fn check_unpushed(&self, commit: &str) -> Result<()> {
        let added = self
            .forge
            .map(|_| self.verifier.inputs.repository.unpushed(commit))
            .transpose()?
            .flatten()
            .unwrap_or_default();
        if !added.is_empty() && commit == self.verifier.base {
            self.say("the branch starts from commits that origin doesn't have, so they will be pushed with it");
        }
        let pushed = self
            .state
            .base
            .branch
            .as_deref()
            .and_then(|branch| self.verifier.inputs.repository.pushed_commit_of(branch));
        let secrets = secrets::new_in(self.verifier.inputs, &added, pushed.as_deref());
        match secrets.iter().find(|secret| !secret.is_mark()).map(|secret| secret.kind) {
            Some(shape) => {
                Err(Error::failed(format!("a commit that would be pushed has what looks like a secret ({shape})"))
                    .hint(format!(
                        "see `git log -p {commit:.12} --not --remotes=origin`; `implement.allowed_secrets` can allow it"
                    )))
            }
            None => Ok(()),
        }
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

    /// If the repository as it was can't be installed, no model can mend that.
    fn install(&mut self) -> Result<()> {
        let (Some(checked), _) = self.with_staged(|run| run.verifier.install())? else { return Ok(()) };
        self.say(&format!("{}: {}", checked.what, checked.word()));
        match checked.failure {
            Some(output) if self.verifier.worktree.changed(self.verifier.base)?.is_empty() => {
                let error = Error::failed(format!("`{}` failed. {output:.1500}", checked.what));
                Err(error.hint("the install gets no credentials, and sees only the toolchain; see `implement` in the configuration"))
            }
            _ => Ok(()),
        }
    }

    fn ask(&mut self, instructions: &str, prompt: String, is_read_only: bool) -> Result<String> {
        let Verifier { inputs, worktree, files, sandbox, audit, .. } = self.verifier;
        let (Progress { memory, written, .. }, mut fresh) = (&mut self.state.progress, Value::Null);
        let words = self.engine.take(Turn {
            instructions,
            prompt,
            memory: if is_read_only { &mut fresh } else { memory },
            worktree: &worktree.path,
            tools: Toolbox { files, sandbox, written, is_read_only },
            audit,
            max_iterations: inputs.options.max_iterations,
            deadline: Deadline::after(inputs.options.timeout),
            say: &|what| (inputs.say)(&self.spec.name, &format!("  {:.120}", audit.redacted(what))),
        })?;
        audit.log("reply", &json!({"text": words})).map(|()| audit.redacted(&words))
    }

    fn write_code(&mut self) -> Result<()> {
        let (progress, passes) = (&self.state.progress, self.verifier.inputs.options.verify_passes);
        let failed = progress.report.as_ref().filter(|_| progress.phase == Phase::Fix);
        self.say(&failed.map_or(format!("building with {}", self.engine), |_| {
            format!("fixing, round {} of {passes}", progress.fixes)
        }));
        let prompt = if progress.memory.is_null() {
            let is_begun = !self.verifier.worktree.changed(self.verifier.base)?.is_empty();
            [prompts::build(self.spec, is_begun)]
                .into_iter()
                .chain(failed.map(prompts::fix))
                .collect::<Vec<_>>()
                .join("\n\n")
        } else {
            failed.map_or(prompts::GO_ON.to_owned(), prompts::fix)
        };
        let words = self.ask(&self.instructions.clone(), prompt, false)?;
        let progress = &mut self.state.progress;
        progress.summary = [progress.summary.as_str(), &words].join("\n\n").trim().to_owned();
        progress.review = None;
        Ok(())
    }

    fn verify(&mut self) -> Result<Verdict> {
        self.say("verifying");
        let report = self.with_staged(|run| run.verifier.verify())?;
        for check in &report.checks {
            let cause = check
                .failure
                .as_deref()
                .and_then(|output| output.lines().next())
                .map_or(String::new(), |line| format!(". {line}"));
            self.say(&format!("  {}: {}{cause}", check.what, check.word()));
        }
        self.verifier.audit.log("verify", &json!(report))?;
        Ok(self.state.progress.report.insert(report).verdict)
    }

    /// It informs the reader, and decides nothing. So the run goes on without one.
    fn review(&mut self) -> Result<()> {
        self.say("reviewing");
        let reviewed = self.with_staged(|run| {
            let prompt = prompts::review(run.spec, &run.verifier.worktree.patch(run.verifier.base)?);
            Ok(run.ask(prompts::REVIEWER, prompt, true))
        })?;
        not_interrupted()?;
        let review = reviewed
            .unwrap_or_else(|error| self.verifier.audit.redacted(&format!("There is no review, since {error}.")));
        for line in review.lines().filter(|line| !line.trim().is_empty()).take(20) {
            self.say(&format!("  {line:.300}"));
        }
        self.state.progress.review = Some(review);
        Ok(())
    }

    fn commit(&mut self, remark: &str) -> Result<()> {
        self.unstage()?;
        let Verifier { worktree, audit, .. } = self.verifier;
        worktree.stage()?;
        for place in secrets::scrub(self.verifier.inputs, worktree, self.verifier.files)? {
            self.say(&format!("{place}, so that is left out of the commit"));
        }
        worktree.commit(&audit.redacted(&format!("{}\n\n{SIGNATURE} {remark}", self.spec.title)))
    }

    fn publish(&mut self) -> Result<()> {
        self.commit(match self.verdict() {
            Verdict::Passed => "It passed verification.",
            Verdict::Unverified => "It is unverified: no test command covers it.",
            Verdict::Failed => "It failed verification.",
        })?;
        let Verifier { inputs, worktree, audit, base, .. } = self.verifier;
        let (Some(forge), Some(report)) = (self.forge, &self.state.progress.report) else { return Ok(()) };
        if report.has_secrets || worktree.changed(base)?.is_empty() {
            self.say(if report.has_secrets {
                "nothing is pushed, since the change had a secret"
            } else {
                "there is nothing to push"
            });
            return Ok(());
        }
        self.check_unpushed(&worktree.head()?)?;
        let after = inputs.snapshot_at(&format!("refs/heads/{}", self.spec.branch))?;
        let difference = Diff::between(self.before, &after, &[])?.to_markdown();
        let spec = inputs.root().relative(&self.spec.path).unwrap_or(self.spec.name.as_str().into());
        let body = audit.redacted(&body::render(&spec.to_string_lossy(), &self.state.progress, report, &difference));

        self.say("pushing");
        let url = forge.propose(&Proposal {
            branch: &self.spec.branch,
            base: self
                .state
                .base
                .branch
                .as_deref()
                .filter(|branch| inputs.repository.pushed_commit_of(branch).is_some()),
            title: &audit.redacted(&self.spec.title),
            body: &body,
            body_file: &self.folder.write("pull-request.md", &body)?,
            is_ready: report.verdict == Verdict::Passed,
        })?;
        audit.log("pull_request", &json!({"url": url, "ready": report.verdict == Verdict::Passed}))?;
        self.pull_request = Some(url);
        Ok(())
    }
}
