//! Decides how much of a spec's last run the next one takes up.

use std::path::Path;

use serde_json::Value;

use crate::inputs::Inputs;
use crate::options::EngineChoice;
use crate::report::Verdict;
use crate::spec::Spec;
use crate::state::{Folder, Phase, Progress, State};

/// How a state with no digest tells of a turn that ran out of replies: in the last line of its summary.
const OUT_OF_REPLIES: &str = "The model was stopped after ";

pub(super) fn progress(
    inputs: &Inputs<'_>,
    spec: &Spec,
    folder: &Folder,
    earlier: Option<State>,
    engine: &EngineChoice,
) -> Progress {
    let Some(State { origin, mut progress, .. }) = earlier else { return Progress::default() };
    let afresh = Progress { is_staged: progress.is_staged, ..Progress::default() };
    if !inputs.options.resume {
        // Leave is for the change that the user has read, and not for another that a model would write.
        let has_leave = !(inputs.options.allowed_paths.is_empty() && inputs.options.accepted.is_empty());
        let was_withheld = progress.report.as_ref().is_some_and(|report| !report.withheld.is_empty());
        if !((inputs.options.stack || (has_leave && was_withheld)) && is_built(inputs, spec, &progress)) {
            return afresh;
        }
        (inputs.say)(&spec.name, "it is already built, so it is only verified again");
        return Progress { phase: Phase::Verify, fixes: 0, final_commit: None, ..progress };
    }

    let is_edited = match &progress.spec_digest {
        Some(digest) => *digest != spec.digest(),
        None => is_newer(&spec.path, &folder.brief()),
    };
    if is_edited {
        // The old text heads the conversation, where it is never trimmed away.
        (inputs.say)(&spec.name, "the spec has changed, so the model starts a new conversation from the work so far");
        return afresh;
    }
    if progress.spec_digest.is_none() {
        let ran_out = progress.summary.lines().next_back().is_some_and(|line| line.starts_with(OUT_OF_REPLIES));
        progress.unfinished = ran_out.then(|| "the model used all of its replies".to_owned());
        progress.spec_digest = Some(spec.digest());
    }
    if origin.engine.kind != engine.kind {
        progress.memory = Value::Null;
    }
    Progress { stopped_by: None, ..progress }
}

/// What is built should not be paid for twice, as when a stack is run again to reach its later specs.
fn is_built(inputs: &Inputs<'_>, spec: &Spec, progress: &Progress) -> bool {
    progress.phase == Phase::Done
        && progress.unfinished.is_none()
        && progress.report.as_ref().is_some_and(|report| report.verdict != Verdict::Failed)
        && progress.spec_digest == Some(spec.digest())
        && progress.final_commit.as_deref().is_some_and(|commit| {
            inputs.repository.commit_of(&spec.branch).is_some_and(|tip| inputs.repository.contains(&tip, commit))
        })
}

fn is_newer(file: &Path, other: &Path) -> bool {
    let modified = |path: &Path| path.metadata().and_then(|found| found.modified()).ok();
    modified(file).zip(modified(other)).is_some_and(|(file, other)| file > other)
}
