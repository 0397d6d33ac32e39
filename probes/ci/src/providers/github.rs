//! GitHub Actions, with the local actions that workflows use.

use std::collections::BTreeMap;

use codegenie_facts::slices::ci::Uses;
use codegenie_sdk::{Node, RefusalKind, caps, path};

use super::Reader;
use crate::expressions::{self, Secret};
use crate::pipeline::{Format, Job, Workflow};
use crate::steps::{self, is_image, is_local, local};

/// The keys under an action's `runs` that may name an image.
const IMAGE_KEYS: [&str; 5] = ["image", "pre", "post", "pre-entrypoint", "post-entrypoint"];

pub(super) fn read(reader: &mut Reader<'_>, root: &Node<'_>) -> Workflow {
    note_secrets(reader, root);
    let env: Env<'_> = root["env"].entries().collect();
    Workflow {
        name: root["name"].to_text(),
        triggers: steps::triggers(root).map(|(event, _)| event.to_owned()).collect(),
        jobs: root["jobs"].entries().map(|(id, definition)| job(reader, root, &env, id, definition)).collect(),
        ..Workflow::default()
    }
}

/// Reads an action and those that it uses, apart from any workflow. Each that reaches outside goes into `all`.
pub(super) fn keep_action(reader: &mut Reader<'_>, file: &str, depth: usize, all: &mut Vec<Uses>) {
    if reader.sources.get(file).is_some_and(|source| source.format == Format::Github) {
        return;
    }
    let mut own = Uses { path: file.to_owned(), ..Uses::default() };
    reader.with_file(file, Format::Github, depth, |reader, action| {
        let of_steps = steps::all(&action["runs"]["steps"]).into_iter().filter_map(|step| step["uses"].as_str());
        own.images.extend(action["runs"]["image"].to_text().filter(|image| image.starts_with("docker://")));
        for uses in of_steps {
            for inner in action_files(reader, uses) {
                keep_action(reader, &inner, depth + 1, all);
            }
            let list = if uses.starts_with("docker://") { &mut own.images } else { &mut own.actions };
            list.extend((!is_local(uses)).then(|| uses.to_owned()));
        }
    });
    all.extend((!own.actions.is_empty() || !own.images.is_empty()).then_some(own));
}

fn note_secrets(reader: &mut Reader<'_>, root: &Node<'_>) {
    expressions::each_secret("", root, &mut |secret, _, _| match secret {
        Secret::Named(name) => _ = reader.uses.secrets.insert(name.to_owned()),
        Secret::Computed | Secret::All => reader.uses.all_secrets = true,
    });
}

fn job(reader: &mut Reader<'_>, workflow: &Node<'_>, shared_env: &Env<'_>, id: &str, definition: &Node<'_>) -> Job {
    let mut job = Job::new(id);
    let own_env: Env<'_> = definition["env"].entries().collect();
    let scope = Scope { workflow, job: definition, env: [&own_env, shared_env], call: None };
    if let Some(uses) = definition["uses"].as_str() {
        job.calls = local(uses);
        if let Some(called) = job.calls.as_ref().filter(|called| !reader.sources.contains_key(*called)) {
            // The rules need it even if it is not listed among the workflows.
            reader.with_file(called, Format::Github, 0, |_, _| {});
        }
        reader.uses.actions.extend(Some(uses.to_owned()).filter(|_| !is_local(uses)));
    }
    reader.uses.all_secrets |= steps::inherits_secrets(definition);
    let container = &definition["container"];
    scope.values(container.get("image").unwrap_or(container)).iter().for_each(|image| reader.note_image(image));
    let containers = [container].into_iter().chain(definition["services"].entries().map(|(_, service)| service));
    reader.uses.images.extend(containers.filter_map(|one| one.get("image").unwrap_or(one).to_text()));
    let file = reader.entry.clone();
    steps(reader, &mut job, &scope, &file, &definition["steps"], 0);
    job
}

fn steps(reader: &mut Reader<'_>, job: &mut Job, scope: &Scope<'_>, file: &str, list: &Node<'_>, depth: usize) {
    for step in steps::all(list) {
        if let Some(script) = step["run"].text() {
            let defaults = [scope.job, scope.workflow].map(|owner| &owner["defaults"]["run"]);
            job.run(script, [step].iter().chain(&defaults).find_map(|owner| owner["working-directory"].text()));
        }
        match step["uses"].as_str() {
            Some(uses) if is_local(uses) => local_action(reader, job, scope, (file, uses), step, depth),
            Some(uses) if is_image(uses) => _ = reader.uses.images.insert(uses.to_owned()),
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
    let mut found = false;
    for action_file in action_files(reader, uses) {
        found |= reader.with_file(&action_file, Format::Github, depth, |reader, action| {
            note_secrets(reader, action);
            let images = IMAGE_KEYS.iter().filter_map(|key| action["runs"][key].as_str());
            reader.uses.images.extend(images.filter(|image| is_image(image)).map(str::to_owned));
            let scope =
                Scope { call: Some(Call { caller, given: &step["with"], declared: &action["inputs"] }), ..*caller };
            steps(reader, job, &scope, &action_file, &action["runs"]["steps"], depth + 1);
        });
    }
    if !found {
        reader.not_followed("ci.local_action_unparsed", (file, step["uses"].line()), uses);
    }
}

/// The file that defines a local action. A refusal doesn't say whether a file exists, so the listing
/// settles which of two refused names is meant; where it has neither, both may be.
fn action_files(reader: &Reader<'_>, uses: &str) -> Vec<String> {
    let mut refused = Vec::new();
    for file in steps::action_files(uses) {
        if reader.sources.contains_key(&file) {
            return vec![file];
        }
        match reader.repo.read(&file, caps::FILE).map_err(|refusal| refusal.kind) {
            Err(RefusalKind::NotFound) => {}
            Err(RefusalKind::NotGranted) => refused.push(file),
            _ => return refused.into_iter().chain([file]).collect(),
        }
    }
    if refused.is_empty() {
        return refused;
    }
    let listed = reader.repo.files(&["**/action.{yml,yaml}"]).unwrap_or_default();
    refused.iter().find(|file| listed.contains(file)).cloned().map_or(refused, |file| vec![file])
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

type Env<'a> = BTreeMap<&'a str, &'a Node<'a>>;

/// What the expressions of a step can refer to.
#[derive(Clone, Copy)]
struct Scope<'a> {
    workflow: &'a Node<'a>,
    job: &'a Node<'a>,
    /// The job's, then the workflow's.
    env: [&'a Env<'a>; 2],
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
            (["env", name], _) => literal(self.env.iter().find_map(|env| env.get(name).copied()).into_iter().collect()),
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
