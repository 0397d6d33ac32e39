//! A cache, which other jobs can write, restored in a job that publishes.

use codegenie_probe_common::shell;
use codegenie_sdk::Node;
use codegenie_sdk::findings::Finding;

use super::kinds::CACHE_IN_RELEASE;
use super::sightings::{Sightings, clipped};
use super::step::Step;
use crate::catalog::{Action, ActionRole, Catalog, NameRole};
use crate::steps;

/// What the steps of one job do, those of its local actions included.
#[derive(Default)]
pub(super) struct Caches<'a> {
    /// The file, the line and the action of each.
    restored: Vec<(&'a str, u32, String)>,
    publishing_action: Option<String>,
    scripts: Vec<&'a str>,
}

impl<'a> Caches<'a> {
    pub(super) fn note(&mut self, step: &Step<'_, 'a>) {
        let does = |role| step.entries(role).any(|entry| applies(step, entry));
        if does(ActionRole::RestoresCache) {
            self.restored.push((step.file.path, step.node["uses"].line(), clipped(&step.action).to_owned()));
        }
        if does(ActionRole::Publishes) {
            self.publishing_action = Some(clipped(&step.action).to_owned());
        }
        self.scripts.extend(step.scripts().into_iter().filter_map(Node::text));
    }

    /// `job` is in the file at `path`, and `occasion` is why its whole workflow counts as a release.
    pub(super) fn check(
        self,
        path: &str,
        job: &str,
        occasion: Option<&str>,
        catalog: &Catalog,
        sightings: &mut Sightings,
    ) {
        if self.restored.is_empty() {
            return;
        }
        let by_action = self.publishing_action.as_ref().map(|action| format!("publishes with `{action}`"));
        let by_command = || self.publishing_command(catalog).map(|command| format!("publishes with `{command}`"));
        let Some(reason) = by_action.or_else(by_command).or(occasion.map(str::to_owned)) else { return };
        for (file, line, action) in self.restored {
            let job = if file == path { job.to_owned() } else { format!("{job} of `{path}`") };
            let message =
                format!("{job} {reason} and restores a cache with `{action}`, so a poisoned cache can reach a release");
            sightings.add(Finding::new(CACHE_IN_RELEASE, file, format!("`{action}` in {job}"), message).at_line(line));
        }
    }

    fn publishing_command<'c>(&self, catalog: &'c Catalog) -> Option<&'c String> {
        let commands = self.scripts.iter().flat_map(|script| shell::commands(script));
        let mut in_earnest = commands.filter(|command| !command.words.iter().any(|word| word == "--dry-run"));
        in_earnest.find_map(|command| {
            let mut patterns = catalog.entries(ActionRole::Publishes).flat_map(|entry| &entry.commands);
            patterns.find(|pattern| command.runs(pattern))
        })
    }
}

/// Why a workflow counts as a release, whatever its steps. One that also runs for branches or pull requests doesn't.
pub(super) fn occasion(workflow: &Node<'_>, catalog: &Catalog) -> Option<String> {
    let mut occasion = None;
    for (event, settings) in steps::triggers(workflow) {
        let has = |key| settings.get(key).is_some();
        match event {
            "push" if has("tags") && !has("branches") && !has("branches-ignore") => {
                occasion = Some("runs for a tag".into())
            }
            "push" | "pull_request" => return None,
            _ if catalog.has(NameRole::PublishingTrigger, event) => occasion = Some(format!("runs on `{event}`")),
            _ => {}
        }
    }
    occasion
}

fn applies(step: &Step<'_, '_>, entry: &Action) -> bool {
    let is_asked_for = entry.inputs.is_empty() || step.inputs(entry).any(|input| step.is_on(input));
    let is_turned_off = entry.unless.iter().any(|(name, off)| {
        step.input(name).is_some_and(|input| step.value(input).texts.iter().all(|text| text.eq_ignore_ascii_case(off)))
    });
    is_asked_for && !is_turned_off
}
