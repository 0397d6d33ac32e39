//! Jobs on machines that GitHub doesn't host.

use super::evaluate::Evaluator;
use super::file::{File, Part};
use super::kinds::SELF_HOSTED_RUNNER;
use super::scope::Scope;
use super::sightings::Sightings;
use super::value::{ANY, Value};
use crate::catalog::{Catalog, NameRole};

pub(super) fn check(
    file: &File<'_>,
    job: &Part<'_, '_>,
    scope: &Scope<'_>,
    evaluator: &Evaluator,
    catalog: &Catalog,
    sightings: &mut Sightings,
) {
    let runs_on = &job.definition["runs-on"];
    let labels = if runs_on.is_map() { &runs_on["labels"] } else { runs_on };
    let labels = Value::any_of(labels.one_or_many().iter().map(|label| evaluator.scalar(scope, label)));
    let groups = evaluator.scalar(scope, &runs_on["group"]).texts;

    let is_hosted = |label: &str| match label.split_once(ANY) {
        Some((start, _)) => catalog.names(NameRole::HostedRunner).any(|hosted| hosted.starts_with(start)),
        None => matches!(label, "" | "true" | "false"),
    } || catalog.has(NameRole::HostedRunner, label);
    let own = labels.texts.iter().map(|label| label.trim().to_ascii_lowercase()).filter(|label| !is_hosted(label));
    let (traits, named): (Vec<_>, Vec<_>) = own.partition(|label| catalog.has(NameRole::RunnerTrait, label));
    // `linux` beside `self-hosted` is the same runner.
    let named = if named.is_empty() && groups.is_empty() { traits } else { named };
    let variables = labels.origins.iter().filter(|origin| origin.is_within("vars")).map(|origin| origin.path.join("."));

    let runners = (named.iter().map(|label| format!("the runner `{label}`")))
        .chain(groups.iter().map(|group| format!("the runner group `{}`", group.to_ascii_lowercase())))
        .chain(variables.map(|variable| format!("the runner that `{variable}` names")));
    for runner in runners {
        let message = format!(
            "{} runs on {runner}, which is not one of GitHub's standard machines and may keep what a job leaves on it",
            job.name
        );
        sightings.add(file.finding(SELF_HOSTED_RUNNER, runs_on.line(), format!("{} on {runner}", job.name), message));
    }
}
