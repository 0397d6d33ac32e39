//! Azure Pipelines, with local templates in place. Both sides of a `${{ if }}` count.

use codegenie_sdk::{Node, path};

use super::Reader;
use crate::pipeline::{Format, Job, Workflow};

const SHELL_KEYS: [&str; 4] = ["script", "bash", "pwsh", "powershell"];
/// Keys under which further stages, jobs or steps stand; the last ones belong to deployment strategies.
const CONTAINERS: [&str; 15] = [
    "extends",
    "stages",
    "jobs",
    "steps",
    "strategy",
    "runOnce",
    "rolling",
    "canary",
    "preDeploy",
    "deploy",
    "routeTraffic",
    "postRouteTraffic",
    "on",
    "success",
    "failure",
];
/// What Azure calls the job of a pipeline that has only steps.
const IMPLICIT_JOB: &str = "Job";

pub(super) fn read(reader: &mut Reader<'_>, root: &Node<'_>) -> Workflow {
    let file = reader.entry.clone();
    let mut jobs = Vec::new();
    visit(reader, &mut jobs, &file, root, 0);

    // Pushes and pull requests start a pipeline unless it says otherwise.
    let is_on = |key| !matches!(root[key].text(), Some("none" | "false"));
    let events = [("push", is_on("trigger")), ("pull_request", is_on("pr")), ("schedule", root["schedules"].is_list())];
    let triggers = events.into_iter().filter(|(_, on)| *on).map(|(event, _)| event.to_owned()).collect();
    Workflow { name: root["name"].to_text(), triggers, jobs, ..Workflow::default() }
}

fn visit(reader: &mut Reader<'_>, jobs: &mut Vec<Job>, file: &str, node: &Node<'_>, depth: usize) {
    node.items().iter().for_each(|item| visit(reader, jobs, file, item, depth));
    if let Some(id) = node.get("job").or(node.get("deployment")) {
        jobs.push(Job::new(id.text().unwrap_or(IMPLICIT_JOB)));
        node["container"].as_str().into_iter().for_each(|image| reader.note_image(image));
    }
    if node.get("task").is_some() || SHELL_KEYS.iter().any(|key| node.get(key).is_some()) {
        jobs.extend(jobs.is_empty().then(|| Job::new(IMPLICIT_JOB)));
        jobs.last_mut().into_iter().for_each(|job| step(reader, job, node));
    }
    if let Some(written) = node["template"].as_str() {
        let folder = if written.starts_with('/') { "." } else { path::parent(file) };
        let own = Some(written.trim_end_matches("@self")).filter(|own| !own.contains(['@', '$']));
        let template = own.and_then(|own| path::resolve(folder, own.trim_start_matches('/')));
        if !template.is_some_and(|template| {
            reader.with_file(&template, Format::OtherYaml, depth, |reader, root| {
                visit(reader, jobs, &template, root, depth + 1)
            })
        }) {
            reader.not_followed("ci.include_unresolved", (file, node["template"].line()), written);
        }
        // Stages, jobs and steps that are handed to a template are run by it.
        node["parameters"].entries().for_each(|(_, value)| visit(reader, jobs, file, value, depth));
    }
    for (_, inner) in node.entries().filter(|(key, _)| CONTAINERS.contains(key) || key.starts_with("${{")) {
        visit(reader, jobs, file, inner, depth);
    }
}

fn step(reader: &mut Reader<'_>, job: &mut Job, step: &Node<'_>) {
    let (task, inputs) = (step["task"].text().unwrap_or_default(), &step["inputs"]);
    let folder = [&step["workingDirectory"], &inputs["workingDirectory"], &inputs["workingDir"]]
        .into_iter()
        .find_map(Node::text);
    let command = inputs["command"].text();
    match task.split('@').next().unwrap_or(task) {
        "" => SHELL_KEYS.iter().filter_map(|key| step[key].text()).for_each(|script| job.run(script, folder)),
        "Bash" | "CmdLine" | "PowerShell" => {
            inputs["script"].text().into_iter().for_each(|script| job.run(script, folder))
        }
        "Npm" => job.run(&format!("npm {}", inputs["customCommand"].text().or(command).unwrap_or("install")), folder),
        "NodeTool" | "UseNode" => inputs["versionSpec"]
            .text()
            .or(inputs["version"].text())
            .into_iter()
            .for_each(|version| reader.note_node_version(version)),
        // The same task logs in and pushes; with no command it builds.
        "Docker" if command.is_some_and(|command| !command.to_lowercase().starts_with("build")) => {}
        _ => job.actions.push(task.to_owned()),
    }
}
