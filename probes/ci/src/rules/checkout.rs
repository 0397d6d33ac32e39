//! A pull request's code in a workflow that has the repository's secrets.

use codegenie_probe_common::shell;
use codegenie_sdk::Node;

use super::file::File;
use super::kinds::{OUTSIDER_TRIGGER, UNTRUSTED_CHECKOUT};
use super::sightings::{NEVER, Sightings};
use super::step::Step;
use super::value::Value;
use super::variables::Variables;
use crate::catalog::{ActionRole, Catalog, NameRole};
use crate::steps;

/// The input with which `actions/checkout` agrees to check out a fork under a privileged trigger.
const OVERRIDE: &str = "allow-unsafe-pr-checkout";

/// How a step came to run.
pub(super) struct Run<'a> {
    /// The privileged triggers of the workflow that was started.
    pub(super) triggers: &'a [String],
    /// The job, in that workflow, if the step is in another file.
    pub(super) caller: Option<&'a str>,
    /// What tells the calls on the way from others.
    pub(super) site: &'a str,
}

/// A new trigger is a change of the slice, so these findings only show those that stand.
pub(super) fn check_triggers(file: &File<'_>, catalog: &Catalog, sightings: &mut Sightings) {
    for (event, node) in file.documents.iter().flat_map(steps::triggers) {
        if catalog.has(NameRole::PrivilegedTrigger, event) {
            let message = format!("`{event}` lets an outsider start this workflow with the repository's secrets");
            sightings.add(file.finding(OUTSIDER_TRIGGER, node.line(), event.to_owned(), message).reported_when(NEVER));
        }
    }
}

pub(super) fn check(step: &Step<'_, '_>, run: &Run<'_>, sightings: &mut Sightings) {
    if run.triggers.is_empty() {
        return;
    }
    let inputs = step.entries(ActionRole::ChecksOut).flat_map(|entry| step.inputs(entry));
    let by_input = inputs.into_iter().find(|input| is_head(step.catalog, &step.value(input))).map(Node::line);
    let by_action = step.entries(ActionRole::ChecksOutHead).next().map(|_| step.node["uses"].line());
    let by_script = || step.scripts().into_iter().find_map(|script| line_in_script(step, script));
    let checkout = by_input.or(by_action).or_else(by_script);
    let overridden = step.input(OVERRIDE).filter(|input| step.is_on(input)).map(Node::line);

    let place = run.caller.map_or(step.part.to_owned(), |caller| format!("{}, called from {caller},", step.part));
    for (line, deed) in [(checkout, "checks out the pull request's code"), (overridden, "allows a checkout of a fork")]
    {
        let Some(line) = line else { continue };
        for trigger in run.triggers {
            let subject = format!("{place} {deed} under `{trigger}`");
            let message = format!("{subject}, where that code can reach the repository's secrets and token");
            let finding = step.file.finding(UNTRUSTED_CHECKOUT, line, subject, message);
            sightings.add_at(format!("{}{}", run.site, step.site), finding);
        }
    }
}

fn line_in_script(step: &Step<'_, '_>, script: &Node<'_>) -> Option<u32> {
    let text = script.text()?;
    let variables = Variables::of(step, text);
    let command = shell::commands(text).into_iter().find(|command| {
        let is = |role| step.catalog.entries(role).any(|entry| command.runs_any(&entry.commands));
        let names_head = || command.words.iter().any(|word| is_head(step.catalog, &variables.word(step, word)));
        is(ActionRole::ChecksOutHead) || (is(ActionRole::ChecksOut) && names_head())
    })?;
    let start: Vec<&str> = command.text.split(' ').take(2).collect();
    let whole = step.file.script_lines(script.line(), text).of(&command.text);
    Some(if whole > script.line() { whole } else { step.file.script_lines(script.line(), text).of(&start.join(" ")) })
}

fn is_head(catalog: &Catalog, value: &Value) -> bool {
    let has_marker = |text: &String| {
        let text = text.to_ascii_lowercase();
        let starts_word =
            |(at, _): (usize, &str)| !text[..at].ends_with(|last: char| last.is_alphanumeric() || last == '-');
        catalog.names(NameRole::HeadMarker).any(|marker| text.match_indices(marker).any(starts_word))
    };
    value.texts.iter().any(has_marker)
        || value.origins.iter().any(|origin| catalog.names(NameRole::Head).any(|pattern| origin.is_within(pattern)))
}
