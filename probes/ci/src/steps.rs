//! The shape of GitHub's files, which the slice and the rules must see alike.

use std::collections::BTreeMap;

use codegenie_sdk::{Node, path};

/// The steps of a list in order, with those of `parallel` and any other group in place.
pub(crate) fn all<'n, 'a>(list: &'n Node<'a>) -> Vec<&'n Node<'a>> {
    let mut steps = Vec::new();
    collect(list, &mut steps);
    steps
}

fn collect<'n, 'a>(node: &'n Node<'a>, steps: &mut Vec<&'n Node<'a>>) {
    if node.get("run").is_some() || node.get("uses").is_some() {
        steps.push(node);
    }
    let groups = node.entries().filter(|(key, _)| !matches!(*key, "with" | "env")).map(|(_, group)| group);
    for inner in node.items().iter().chain(groups) {
        collect(inner, steps);
    }
}

/// The events that start a workflow, each with its settings or else its own node.
pub(crate) fn triggers<'n, 'a>(workflow: &'n Node<'a>) -> impl Iterator<Item = (&'n str, &'n Node<'a>)> {
    let on = &workflow["on"];
    on.one_or_many().iter().filter_map(|event| Some((event.text()?, event))).chain(on.entries())
}

pub(crate) fn is_local(uses: &str) -> bool {
    uses == "." || ["./", ".\\", "$/"].iter().any(|start| uses.starts_with(start))
}

/// The path in the repository that `uses` names.
pub(crate) fn local(uses: &str) -> Option<String> {
    is_local(uses).then(|| path::resolve(".", &uses.trim_start_matches("$/").replace('\\', "/")))?
}

/// The files that may define a local action. The first that exists does.
pub(crate) fn action_files(uses: &str) -> Vec<String> {
    let in_folder = |folder: String| ["action.yml", "action.yaml"].map(|name| path::join(&folder, name));
    local(uses).into_iter().flat_map(in_folder).collect()
}

pub(crate) fn is_image(uses: &str) -> bool {
    uses.get(..9).is_some_and(|scheme| scheme.eq_ignore_ascii_case("docker://"))
}

/// Whether a job hands every secret to the workflow that it calls.
pub(crate) fn inherits_secrets(job: &Node<'_>) -> bool {
    job["secrets"].as_str().is_some_and(|secrets| secrets.eq_ignore_ascii_case("inherit"))
}

/// The jobs, each after those that it needs, so that their outputs are known.
pub(crate) fn in_order_of_need<'a>(jobs: &'a Node<'a>) -> Vec<(&'a str, &'a Node<'a>)> {
    let mut unvisited: BTreeMap<&str, &Node<'_>> = jobs.entries().collect();
    let mut pending: Vec<(&str, Option<&Node<'_>>)> = jobs.entries().rev().map(|(id, _)| (id, None)).collect();
    let mut ordered = Vec::new();
    while let Some((id, ready)) = pending.pop() {
        if let Some(job) = ready {
            ordered.push((id, job));
        } else if let Some(job) = unvisited.remove(id) {
            pending.push((id, Some(job)));
            pending.extend(job["needs"].one_or_many().iter().filter_map(Node::text).map(|need| (need, None)));
        }
    }
    ordered
}
