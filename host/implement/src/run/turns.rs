//! The model's turns in a run: building, fixing and reviewing.

use codegenie_base::Result;
use serde_json::{Value, json};

use super::Run;
use crate::budget;
use crate::engine::{Ended, Turn};
use crate::process::{Deadline, not_interrupted};
use crate::prompts;
use crate::state::{Phase, Progress};
use crate::tools::Toolbox;
use crate::verify::Verifier;

impl Run<'_> {
    fn ask(&mut self, instructions: &str, prompt: String, is_read_only: bool) -> Result<Ended> {
        let Verifier { inputs, worktree, files, sandbox, audit, .. } = self.verifier;
        let Progress { memory, written, .. } = &mut self.state.progress;
        let mut fresh = Value::Null;
        let ended = self.engine.take(Turn {
            instructions,
            prompt,
            memory: if is_read_only { &mut fresh } else { memory },
            worktree: &worktree.path,
            tools: Toolbox { files, sandbox, written, is_read_only },
            audit,
            meter: &self.meter,
            max_iterations: inputs.options.max_iterations,
            deadline: Deadline::after(budget::time_allowed(inputs.options.timeout)),
            say: &|what| (inputs.say)(&self.spec.name, &format!("  {:.200}", audit.redacted(what))),
        });
        // To the engine, the end of the run's time looks like the end of its own.
        let ended = ended.or_else(|error| budget::within_deadline().and(Err(error)))?;
        let unfinished = ended.unfinished.as_ref().map(ToString::to_string);
        audit.log("reply", &json!({"text": ended.words, "unfinished": unfinished}))?;
        Ok(Ended { words: audit.redacted(&ended.words), ..ended })
    }

    pub(super) fn write_code(&mut self) -> Result<()> {
        let progress = &self.state.progress;
        let failed = progress.report.as_ref().filter(|_| progress.phase == Phase::Fix);
        self.say(&match failed {
            Some(_) => format!("fixing, round {} of {}", progress.fixes, self.verifier.inputs.options.verify_passes),
            None => format!("building with {}", self.engine),
        });
        let mut prompt = Vec::new();
        if progress.memory.is_null() {
            let is_begun = !self.verifier.worktree.changed(self.verifier.base)?.is_empty();
            prompt.push(prompts::build(self.spec, is_begun));
        }
        prompt.extend(failed.map(|report| prompts::fix(report, self.verifier.inputs.options.fix_failing_base)));
        prompt.extend(progress.unfinished.as_deref().map(prompts::finish));
        let prompt = if prompt.is_empty() { prompts::GO_ON.to_owned() } else { prompt.join("\n\n") };

        self.state.progress.spec_digest = Some(self.spec.digest());
        let ended = self.ask(&self.instructions.clone(), prompt, false)?;
        let unfinished = ended.unfinished.map(|why| self.verifier.audit.redacted(&why.to_string()));
        if let Some(why) = &unfinished {
            self.say(&format!("the turn did not finish: {why}"));
        }
        let progress = &mut self.state.progress;
        progress.summary = [progress.summary.as_str(), &ended.words].join("\n\n").trim().to_owned();
        progress.review = None;
        progress.unfinished = unfinished;
        Ok(())
    }

    /// It informs the reader, and decides nothing. So the run goes on without one.
    pub(super) fn review(&mut self) -> Result<()> {
        self.say("reviewing");
        let reviewed = self.with_staged(|run| {
            let prompt = prompts::review(run.spec, &run.verifier.worktree.patch(run.verifier.base)?);
            Ok(run.ask(prompts::REVIEWER, prompt, true))
        })?;
        not_interrupted()?;
        if reviewed.is_err() {
            self.meter.budget.check()?;
        }
        let missing = |cause: String| self.verifier.audit.redacted(&format!("There is no review, since {cause}."));
        let review = match reviewed {
            Ok(Ended { words, unfinished: None }) => words,
            Ok(Ended { unfinished: Some(why), .. }) => missing(why.to_string()),
            Err(error) => missing(error.to_string()),
        };
        for line in review.lines().filter(|line| !line.trim().is_empty()).take(20) {
            self.say(&format!("  {line:.300}"));
        }
        self.state.progress.review = Some(review);
        Ok(())
    }
}
