//! Commits a run's work, and on request pushes it and opens its pull request.

use codegenie_base::{Error, Result};
use codegenie_diff::{Diff, Policy};
use serde_json::json;

use super::Run;
use crate::body;
use crate::forge::Proposal;
use crate::git::SIGNATURE;
use crate::report::Verdict;
use crate::verify::{Verifier, secrets};

impl Run<'_> {
    /// A push also publishes the user's own commits below the branch.
    pub(super) fn check_unpushed(&self, commit: &str) -> Result<()> {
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

    /// The branch that the pull request targets. None for origin's default.
    pub(super) fn pull_request_base(&self) -> Result<Option<&str>> {
        let repository = self.verifier.inputs.repository;
        let base = &self.state.base;
        let Some(branch) = base.branch.as_deref().filter(|_| self.forge.is_some()) else { return Ok(None) };
        if !base.is_stacked {
            return Ok(repository.pushed_commit_of(branch).map(|_| branch));
        }
        // Otherwise this push would publish the other spec's work, which may have been held back.
        repository.fetch(branch)?;
        if repository.pushed_commit_of(branch).is_some_and(|pushed| repository.contains(&pushed, &base.commit)) {
            return Ok(Some(branch));
        }
        Err(Error::failed(format!("it builds on work of `{branch}` that origin doesn't have"))
            .hint("run all the specs again with `--stack --push-pr`"))
    }

    pub(super) fn commit(&mut self, remark: &str) -> Result<()> {
        self.unstage()?;
        let Verifier { worktree, audit, .. } = self.verifier;
        worktree.stage()?;
        for place in secrets::scrub(self.verifier.inputs, worktree, self.verifier.files)? {
            self.say(&format!("{place}, so that is left out of the commit"));
        }
        let message = audit.redacted(&format!("{}\n\n{SIGNATURE} {remark}", self.spec.title));
        // It names the text that the model was given, which an edit may since have replaced.
        let digest = self.state.progress.spec_digest.as_deref();
        let trailer = digest.map(|digest| format!("\n\n{}{digest}", self.spec.trailer_start()));
        worktree.commit(&(message + &trailer.unwrap_or_default()))
    }

    pub(super) fn publish(&mut self) -> Result<()> {
        self.commit(match self.verdict() {
            Verdict::Passed => "It passed verification.",
            Verdict::Unverified => "It is unverified.",
            Verdict::Failed => "It failed verification.",
        })?;
        let Verifier { inputs, worktree, audit, base, .. } = self.verifier;
        let (Some(forge), Some(report)) = (self.forge, &self.state.progress.report) else { return Ok(()) };
        let refusals = [
            (report.has_secrets, "nothing is pushed, since the change had a secret"),
            (!report.withheld.is_empty(), "nothing is pushed without your leave; read the branch, and run this again"),
            (worktree.changed(base)?.is_empty(), "there is nothing to push"),
        ];
        if let Some((_, why)) = refusals.iter().find(|(applies, _)| *applies) {
            self.say(why);
            return Ok(());
        }
        self.check_unpushed(&worktree.head()?)?;
        let after = inputs.snapshot_at(&format!("refs/heads/{}", self.spec.branch))?;
        let difference = Diff::between(self.before, &after, &Policy::default())?.to_markdown();
        let spec = inputs.root().relative(&self.spec.path).unwrap_or(self.spec.name.as_str().into());
        let body = audit.redacted(&body::render(&spec.to_string_lossy(), &self.state.progress, report, &difference));

        self.say("pushing");
        let url = forge.propose(&Proposal {
            branch: &self.spec.branch,
            base: self.pull_request_base()?,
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
