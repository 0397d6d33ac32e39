//! Works on all the specs of one command, or says what that would do.

use std::path::PathBuf;

use codegenie_base::{Result, parallel};

use crate::forge::Forge;
use crate::inputs::Inputs;
use crate::process::signal;
use crate::run::{Outcome, run};
use crate::spec::{self, BySpec, Spec};
use crate::{engine, plan, sandbox, state};

/// Works on each spec, or on those in `docs/specs`. One that fails costs no other, and one whose
/// branch has been merged has no outcome.
pub fn implement(inputs: &Inputs<'_>, paths: &[PathBuf]) -> Result<BySpec<Option<Outcome>>> {
    let options = inputs.options;
    let specs = spec::find(paths, inputs.root())?;
    // Whatever is missing is said before any model is paid.
    let engine = engine::Selected::choose(&options.engine, inputs.programs())?;
    let sandbox = sandbox::Kind::choose(options.sandbox, inputs.programs())?;
    let forge = options.push.then(|| Forge::find(inputs.repository, options.forge)).transpose()?;

    let done = parallel::map(&specs, options.parallel, |(path, spec)| {
        let work = || run(inputs, spec.as_ref().map_err(Clone::clone)?, &engine, &sandbox, forge.as_ref());
        signal().is_none().then(|| (path.clone(), work()))
    })?;
    Ok(done.into_iter().flatten().collect())
}

/// For each spec, what [`implement`] would do, as labelled lines. It changes nothing.
pub fn preview(inputs: &Inputs<'_>, paths: &[PathBuf]) -> Result<BySpec<Vec<(&'static str, String)>>> {
    let specs = spec::find(paths, inputs.root())?;
    Ok(specs.into_iter().map(|(path, spec)| (path, spec.and_then(|spec| preview_one(inputs, &spec)))).collect())
}

fn preview_one(inputs: &Inputs<'_>, spec: &Spec) -> Result<Vec<(&'static str, String)>> {
    let said = |found: Result<String>| found.unwrap_or_else(|error| format!("none: {error}"));
    let earlier = state::Folder::of(inputs.repository, &spec.branch)?.load()?;
    let base = inputs.repository.base_of(&spec.branch, earlier.as_ref().map(|state| &state.base))?;
    if inputs.repository.is_merged(spec, &base) {
        return Ok(vec![("branch", format!("{} is merged, so there is nothing to do", spec.branch))]);
    }
    let plan = plan::Plan::new(&inputs.snapshot_at(&base.commit)?, inputs.options)?;
    let verb = if inputs.repository.commit_of(&spec.branch).is_some() { "continues, from" } else { "starts at" };

    let mut lines = vec![
        ("title", spec.title.clone()),
        ("branch", format!("{} {verb} {:.12}", spec.branch, base.commit)),
        (
            "engine",
            said(engine::Selected::choose(&inputs.options.engine, inputs.programs()).map(|one| one.engine.to_string())),
        ),
        ("sandbox", said(sandbox::Kind::choose(inputs.options.sandbox, inputs.programs()).map(|one| one.to_string()))),
    ];
    lines.extend(
        plan.install.iter().filter(|install| install.is_needed).map(|install| ("install", install.locked.clone())),
    );
    lines.extend(plan.checks.iter().map(|check| ("verify", check.command.clone())));
    lines.extend(
        (!plan.tests(&[])).then(|| ("verify", "there is no test command, so it would be unverified".to_owned())),
    );
    let forge =
        || said(Forge::find(inputs.repository, inputs.options.forge).map(|forge| format!("to origin, then {forge}")));
    lines.push(("push", if inputs.options.push { forge() } else { "no".to_owned() }));
    Ok(lines)
}
