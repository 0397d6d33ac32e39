//! Works on all the specs of one command, or says what that would do.

use std::path::PathBuf;

use codegenie_base::{Error, Result, parallel};

use crate::budget::Budget;
use crate::forge::Forge;
use crate::inputs::Inputs;
use crate::plan::{Plan, Step};
use crate::process::signal;
use crate::report::Verdict;
use crate::run::{Outcome, run};
use crate::spec::{self, BySpec, Spec};
use crate::{engine, sandbox, starting_point, state};

/// Works on each spec, or on those in `docs/specs`. One that fails costs no other, unless they are
/// stacked, and one that has been merged has no outcome.
pub fn implement(inputs: &Inputs<'_>, paths: &[PathBuf]) -> Result<BySpec<Option<Outcome>>> {
    let options = inputs.options;
    let budget = Budget::start(options);
    let specs = spec::find(paths, inputs.root())?;
    // Whatever is missing is said before any model is paid.
    let engine = engine::Selected::choose(&options.engine, inputs.programs())?;
    let sandbox = sandbox::Kind::choose(options.sandbox, inputs.programs())?;
    let forge = options.push.then(|| Forge::find(inputs.repository, options.forge)).transpose()?;

    let work = |spec: &Result<Spec>, below: Option<&str>| {
        run(inputs, spec.as_ref().map_err(Clone::clone)?, &engine, &sandbox, forge.as_ref(), &budget, below)
    };
    if options.stack {
        return Ok(stacked(&specs, work));
    }
    let done = parallel::map(&specs, options.parallel, |(path, spec)| {
        signal().is_none().then(|| (path.clone(), work(spec, None)))
    })?;
    Ok(done.into_iter().flatten().collect())
}

/// Each on the branch of the last that was built. Nothing is built on one that failed or stopped.
fn stacked(
    specs: &BySpec<Spec>,
    work: impl Fn(&Result<Spec>, Option<&str>) -> Result<Option<Outcome>>,
) -> BySpec<Option<Outcome>> {
    let mut done = Vec::new();
    let mut below: Result<Option<String>> = Ok(None);
    for (path, spec) in specs.iter().take_while(|_| signal().is_none()) {
        let outcome = below.clone().and_then(|branch| work(spec, branch.as_deref()));
        match &outcome {
            Ok(None) => {}
            Ok(Some(Outcome { verdict: Ok(Verdict::Passed | Verdict::Unverified), branch, .. })) => {
                below = Ok(Some(branch.clone()));
            }
            _ => {
                let error = Error::failed(format!("it was not started, since it builds on `{}`", path.display()));
                below = below.and(Err(error.hint("once that one passes, run this command again")));
            }
        }
        done.push((path.clone(), outcome));
    }
    done
}

/// For each spec, what [`implement`] would do, as labelled lines. It changes nothing.
pub fn preview(inputs: &Inputs<'_>, paths: &[PathBuf]) -> Result<BySpec<Vec<(&'static str, String)>>> {
    let specs = spec::find(paths, inputs.root())?;
    let mut below = None;
    let preview =
        |(path, spec): (PathBuf, Result<Spec>)| (path, spec.and_then(|spec| preview_one(inputs, &spec, &mut below)));
    Ok(specs.into_iter().map(preview).collect())
}

/// `below` is the branch that the spec would be stacked on, and becomes that for the next.
fn preview_one(inputs: &Inputs<'_>, spec: &Spec, below: &mut Option<String>) -> Result<Vec<(&'static str, String)>> {
    let said = |found: Result<String>| found.unwrap_or_else(|error| format!("none: {error}"));
    let earlier = state::Folder::of(inputs.repository, &spec.branch)?.load()?;
    let Some(base) = starting_point::find(inputs, spec, earlier.as_ref(), below.as_deref())? else {
        return Ok(vec![("branch", format!("{} is merged, so there is nothing to do", spec.branch))]);
    };
    let plan = Plan::new(inputs, &base.commit, &inputs.snapshot_at(&base.commit)?)?;
    let scope = plan.scope(&[]);
    let verb = if inputs.repository.commit_of(&spec.branch).is_some() { "continues, from" } else { "starts at" };
    let start = below.clone().unwrap_or(format!("{:.12}", base.commit));
    *below = inputs.options.stack.then(|| spec.branch.clone());

    let mut lines = vec![
        ("title", spec.title.clone()),
        ("branch", format!("{} {verb} {start}", spec.branch)),
        (
            "engine",
            said(engine::Selected::choose(&inputs.options.engine, inputs.programs()).map(|one| one.engine.to_string())),
        ),
        ("sandbox", said(sandbox::Kind::choose(inputs.options.sandbox, inputs.programs()).map(|one| one.to_string()))),
    ];
    lines.extend(
        crate::install::commands(inputs, &plan.projects_in(&scope), &base.commit)
            .into_iter()
            .map(|line| ("install", line)),
    );
    lines.extend(scope.checks.iter().map(|check| ("verify", check.command())));
    let has_tests = scope.checks.iter().any(|check| check.step == Step::Test);
    lines.extend((!has_tests).then(|| ("verify", "there is no test command, so it would be unverified".to_owned())));
    let others = plan.projects.iter().skip(1).map(|project| format!("{} ({})", project.path, project.manager));
    lines.extend(others.filter(|_| inputs.options.verify.is_empty()).map(|project| ("if touched", project)));
    let forge =
        || said(Forge::find(inputs.repository, inputs.options.forge).map(|forge| format!("to origin, then {forge}")));
    lines.push(("push", if inputs.options.push { forge() } else { "no".to_owned() }));
    Ok(lines)
}
