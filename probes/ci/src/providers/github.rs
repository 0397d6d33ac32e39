//! GitHub Actions, with the local actions that workflows use.

use codegenie_sdk::{Node, caps, path};

use super::{Reader, each_scalar, expressions};
use crate::pipeline::{Job, Workflow};

pub(super) fn read(reader: &mut Reader<'_>, root: &Node<'_>) -> Workflow {
    note_secrets(reader, root);
    let on = &root["on"];
    let events = on.one_or_many().iter().filter_map(Node::text).chain(on.entries().map(|(event, _)| event));
    Workflow {
        name: root["name"].to_text(),
        triggers: events.map(str::to_owned).collect(),
        jobs: root["jobs"].entries().map(|(id, definition)| job(reader, root, id, definition)).collect(),
        ..Workflow::default()
    }
}

fn note_secrets(reader: &mut Reader<'_>, root: &Node<'_>) {
    each_scalar("", root, &mut |key, text| {
        // An `if` is an expression even without the braces.
        let bare = Some(text).filter(|_| key == "if" && !text.contains("${{"));
        for secret in bare.into_iter().chain(expressions::all_in(text)).flat_map(expressions::secrets_in) {
            reader.uses.all_secrets |= secret.is_none();
            reader.uses.secrets.extend(secret.map(str::to_owned));
        }
        reader.uses.all_secrets |= (key, text) == ("secrets", "inherit");
    });
}

fn job(reader: &mut Reader<'_>, workflow: &Node<'_>, id: &str, definition: &Node<'_>) -> Job {
    let mut job = Job::new(id);
    let scope = Scope { workflow, job: definition, call: None };
    if let Some(uses) = definition["uses"].as_str() {
        job.calls = local(uses);
        reader.uses.actions.extend(Some(uses.to_owned()).filter(|_| !is_local(uses)));
    }
    let container = &definition["container"];
    scope.values(container.get("image").unwrap_or(container)).iter().for_each(|image| reader.note_image(image));
    let containers = [container].into_iter().chain(definition["services"].entries().map(|(_, service)| service));
    reader.uses.images.extend(containers.filter_map(|one| one.get("image").unwrap_or(one).to_text()));
    let file = reader.entry.clone();
    steps(reader, &mut job, &scope, &file, &definition["steps"], 0);
    job
}

fn is_local(uses: &str) -> bool {
    uses == "." || uses.starts_with("./") || uses.starts_with("$/")
}

fn local(uses: &str) -> Option<String> {
    is_local(uses).then(|| path::resolve(".", uses.trim_start_matches("$/")))?
}

fn steps(reader: &mut Reader<'_>, job: &mut Job, scope: &Scope<'_>, file: &str, steps: &Node<'_>, depth: usize) {
    for step in steps.items() {
        if let Some(script) = step["run"].text() {
            let defaults = [scope.job, scope.workflow].map(|owner| &owner["defaults"]["run"]);
            job.run(script, [step].iter().chain(&defaults).find_map(|owner| owner["working-directory"].text()));
        }
        match step["uses"].as_str() {
            Some(uses) if is_local(uses) => local_action(reader, job, scope, (file, uses), step, depth),
            Some(uses) if uses.starts_with("docker://") => _ = reader.uses.images.insert(uses.to_owned()),
            Some(uses) => {
                reader.uses.actions.insert(uses.to_owned());
                job.actions.push(uses.to_owned());
                // An action that retries takes the step's script as an input.
                let retried = step["with"]["command"].text().filter(|_| uses.contains("retry"));
                job.wrapped_commands.extend(retried.map(str::to_owned));
                note_node_setup(reader, scope, &step["with"]);
            }
            None => {}
        }
    }
}

fn local_action(
    reader: &mut Reader<'_>,
    job: &mut Job,
    caller: &Scope<'_>,
    (file, uses): (&str, &str),
    step: &Node<'_>,
    depth: usize,
) {
    let candidates =
        local(uses).into_iter().flat_map(|folder| ["action.yml", "action.yaml"].map(|name| path::join(&folder, name)));
    let found = candidates.into_iter().any(|action_file| {
        reader.with_file(&action_file, depth, |reader, action| {
            note_secrets(reader, action);
            let scope =
                Scope { call: Some(Call { caller, given: &step["with"], declared: &action["inputs"] }), ..*caller };
            steps(reader, job, &scope, &action_file, &action["runs"]["steps"], depth + 1);
        })
    });
    if !found {
        reader.not_followed("ci.local_action_unparsed", (file, step["uses"].line()), uses);
    }
}

/// `actions/setup-node` and the actions that wrap it all take these two inputs.
fn note_node_setup(reader: &mut Reader<'_>, scope: &Scope<'_>, inputs: &Node<'_>) {
    let mut versions = scope.values(&inputs["node-version"]);
    if versions.iter().all(String::is_empty) {
        let files = scope.values(&inputs["node-version-file"]).into_iter().filter_map(|file| path::resolve(".", &file));
        let plain = files.filter(|file| matches!(path::file_name(file), ".nvmrc" | ".node-version"));
        let texts = plain.filter_map(|file| reader.repo.read_text(&file, caps::FILE).ok());
        versions = texts
            .filter_map(|text| {
                Some(text.lines().find_map(|line| line.split('#').next()?.split_whitespace().next())?.to_owned())
            })
            .collect();
    }
    versions.iter().for_each(|version| reader.note_node_version(version));
}

/// What the expressions of a step can refer to.
#[derive(Clone, Copy)]
struct Scope<'a> {
    workflow: &'a Node<'a>,
    job: &'a Node<'a>,
    call: Option<Call<'a>>,
}

/// The use of a local action.
#[derive(Clone, Copy)]
struct Call<'a> {
    caller: &'a Scope<'a>,
    given: &'a Node<'a>,
    declared: &'a Node<'a>,
}

impl Scope<'_> {
    /// The literal values that a setting can take. It may hold one plain reference to the matrix,
    /// the environment or an input; anything more is known only when the workflow runs.
    fn values(&self, setting: &Node<'_>) -> Vec<String> {
        let Some(text) = setting.text() else { return Vec::new() };
        let Some((before, rest)) = text.split_once("${{") else { return vec![text.to_owned()] };
        let Some((reference, after)) = rest.split_once("}}") else { return Vec::new() };
        let literal = |nodes: Vec<&Node<'_>>| nodes.into_iter().filter_map(Node::to_text).collect();
        let values: Vec<String> = match (reference.trim().split('.').collect::<Vec<_>>().as_slice(), self.call) {
            (["matrix", key, fields @ ..], _) => {
                let matrix = &self.job["strategy"]["matrix"];
                let choices =
                    matrix[key].items().iter().chain(matrix["include"].items().iter().map(|extra| &extra[key]));
                literal(choices.map(|choice| fields.iter().fold(choice, |node, field| &node[field])).collect())
            }
            (["env", name], _) => {
                literal([self.job, self.workflow].iter().find_map(|owner| owner["env"].get(name)).into_iter().collect())
            }
            (["inputs", name], Some(call)) => call
                .given
                .get(name)
                .map_or_else(|| literal(vec![&call.declared[name]["default"]]), |given| call.caller.values(given)),
            (["inputs", name], None) => {
                literal(self.workflow["on"].entries().map(|(_, event)| &event["inputs"][name]["default"]).collect())
            }
            _ => Vec::new(),
        };
        values.into_iter().map(|value| format!("{before}{value}{after}")).collect()
    }
}
