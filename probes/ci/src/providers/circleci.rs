//! CircleCI, with its reusable commands in place. What an orb runs is not in the repository.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_sdk::Node;

use super::Reader;
use crate::pipeline::{Job, Workflow};

type ByName<'a> = BTreeMap<&'a str, &'a Node<'a>>;

pub(super) fn read(reader: &mut Reader<'_>, root: &Node<'_>) -> Workflow {
    let workflows = || root["workflows"].entries().map(|(_, workflow)| workflow).filter(|workflow| workflow.is_map());
    let is_scheduled = |workflow: &Node<'_>| workflow["triggers"].is_list();
    let mut triggers: Vec<_> =
        workflows().map(|workflow| if is_scheduled(workflow) { "schedule" } else { "push" }.to_owned()).collect();
    triggers.extend(triggers.is_empty().then(|| "push".to_owned()));

    let on_push: BTreeSet<&str> = workflows()
        .filter(|workflow| !is_scheduled(workflow))
        .flat_map(|workflow| workflow["jobs"].items())
        .map(|job| named(job).0)
        .collect();
    let executors: ByName<'_> = root["executors"].entries().collect();
    let commands: ByName<'_> = root["commands"].entries().collect();
    let jobs = root["jobs"].entries().map(|(id, definition)| {
        let mut job = Job { occasional: !on_push.is_empty() && !on_push.contains(&id), ..Job::new(id) };
        let executor = definition["executor"]
            .as_str()
            .or(definition["executor"]["name"].as_str())
            .and_then(|name| executors.get(name).copied())
            .unwrap_or(definition);
        executor["docker"]
            .items()
            .iter()
            .take(1)
            .filter_map(|container| container["image"].as_str())
            .for_each(|image| reader.note_image(image));
        steps(reader, &mut job, &commands, &definition["steps"], 0);
        job
    });
    Workflow { triggers, jobs: jobs.collect(), ..Workflow::default() }
}

/// A step or a job is a bare name, or a map from its name to its settings.
fn named<'n, 'a>(item: &'n Node<'a>) -> (&'n str, &'n Node<'a>) {
    item.entries().next().unwrap_or((item.text().unwrap_or_default(), &item[""]))
}

fn steps(reader: &mut Reader<'_>, job: &mut Job, commands: &ByName<'_>, list: &Node<'_>, depth: usize) {
    for step in list.items() {
        let (name, settings) = named(step);
        let script = settings.text().or(settings["command"].text());
        if !reader.may_expand(depth, script.map_or(0, str::len)) {
            return;
        }
        match (name, script) {
            ("run" | "deploy", Some(script)) => job.run(script, settings["working_directory"].text()),
            // An alias of a list of steps.
            ("", _) => steps(reader, job, commands, step, depth + 1),
            ("when" | "unless", _) => steps(reader, job, commands, &settings["steps"], depth + 1),
            _ if name.contains('/') => {
                job.actions.push(name.to_owned());
                settings["node-version"].text().into_iter().for_each(|version| reader.note_node_version(version));
            }
            _ if let Some(command) = commands.get(name) => steps(reader, job, commands, &command["steps"], depth + 1),
            _ => {}
        }
    }
}
