//! Finds the commit that a spec is built on, or that there is nothing to build.

use codegenie_base::{Error, Result};

use crate::git::{Base, Repository};
use crate::inputs::Inputs;
use crate::spec::Spec;
use crate::state::State;

/// None if the spec, as it now reads, has been merged. `below` is the branch that it is stacked on.
pub(crate) fn find(
    inputs: &Inputs<'_>,
    spec: &Spec,
    earlier: Option<&State>,
    below: Option<&str>,
) -> Result<Option<Base>> {
    let Inputs { repository, options, .. } = *inputs;
    let stacked = below.and_then(|branch| {
        Some(Base { commit: repository.commit_of(branch)?, branch: Some(branch.to_owned()), is_stacked: true })
    });
    // With `--stack` the specs say what lies below this one. Without it, the old branch does while it is there.
    let holds = |base: &&Base| {
        let is_there = base.branch.as_deref().is_some_and(|branch| repository.commit_of(branch).is_some());
        !base.is_stacked || (is_there && !options.stack)
    };
    let earlier_base = earlier.map(|state| &state.base).filter(holds);
    let tip = repository.commit_of(&spec.branch);
    let base = match stacked {
        Some(stacked) if tip.is_none() => stacked,
        _ => repository.base_of(&spec.branch, stacked.as_ref().or(earlier_base))?,
    };

    let is_merged = match tip {
        // A run that has committed nothing may have started from the spec's own merged commit.
        Some(tip) if earlier.is_some_and(|state| state.base.commit == tip) => false,
        Some(tip) if repository.is_merged(spec, &tip, &base) => return unless_changed(repository, spec, &tip),
        _ if options.resume => false,
        Some(_) => is_named_in_history(repository, spec, &base),
        None => is_named_in_history(repository, spec, &base) || is_last_run_merged(repository, spec, earlier),
    };
    Ok((!is_merged).then_some(base))
}

/// New work on a merged branch would bring the old along, and start from a base that is out of date.
fn unless_changed(repository: &Repository, spec: &Spec, tip: &str) -> Result<Option<Base>> {
    let digests = repository.built_digests(spec, tip);
    if digests.is_empty() || digests.contains(&spec.digest()) {
        return Ok(None);
    }
    Err(Error::failed(format!("`{}` is merged, and the spec has changed since", spec.branch))
        .hint("to build it again, delete that branch, here and at origin"))
}

fn is_named_in_history(repository: &Repository, spec: &Spec, base: &Base) -> bool {
    let trunk = base.branch.as_deref().and_then(|branch| repository.commit_of(branch)).unwrap_or(base.commit.clone());
    let names_it = |tip: &str| repository.built_digests(spec, tip).contains(&spec.digest());
    names_it(&trunk) || (base.is_stacked && names_it("HEAD"))
}

/// A squash may drop the trailer. The run's commit outlives its branch until git prunes it.
fn is_last_run_merged(repository: &Repository, spec: &Spec, earlier: Option<&State>) -> bool {
    let Some(State { base, progress, .. }) = earlier else { return false };
    let Some(commit) = progress.final_commit.as_deref().filter(|commit| *commit != base.commit) else { return false };
    let own_branch = repository.own_branch();
    progress.spec_digest == Some(spec.digest())
        && repository.is_merged(spec, commit, &Base { branch: own_branch, ..base.clone() })
}
