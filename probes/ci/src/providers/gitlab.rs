//! GitLab CI. Local includes are merged first, then each job's `extends`, then its `!reference`s.

use std::collections::BTreeSet;

use codegenie_sdk::{Node, path};
use serde_json::{Map, Value};

use super::Reader;
use crate::pipeline::{Job, Workflow};

const KEYWORDS: [&str; 11] = [
    "after_script",
    "before_script",
    "cache",
    "default",
    "image",
    "include",
    "services",
    "stages",
    "types",
    "variables",
    "workflow",
];
/// The key that stands for the tag once the YAML is plain data.
const REFERENCE: &str = "!reference";

pub(super) fn read(reader: &mut Reader<'_>, root: &Node<'_>) -> Workflow {
    let (mut config, file) = (Value::Object(Map::new()), reader.entry.clone());
    load(reader, &mut config, &mut BTreeSet::from([file.clone()]), &file, root, 0);
    let mut resolver = Resolver { reader, config: &config };

    let definitions = config.as_object().into_iter().flatten();
    let ids =
        definitions.filter(|(id, job)| job.is_object() && !id.starts_with('.') && !KEYWORDS.contains(&id.as_str()));
    let jobs = ids.map(|(id, _)| resolver.job(id)).collect();
    let events = resolver.events(&config["workflow"]["rules"]);
    Workflow {
        name: config["workflow"]["name"].as_str().map(str::to_owned),
        // With no rules of its own, a pipeline runs for every push.
        triggers: if events.is_empty() { vec!["push".to_owned()] } else { events },
        jobs,
        ..Workflow::default()
    }
}

/// Lays a file over the files that it includes. Each file counts once.
fn load(
    reader: &mut Reader<'_>,
    config: &mut Value,
    seen: &mut BTreeSet<String>,
    file: &str,
    root: &Node<'_>,
    depth: usize,
) {
    for include in root["include"].one_or_many() {
        let local = include.as_str().or(include["local"].as_str()).filter(|written| !written.contains("://"));
        let mut found = false;
        for included in local.map(|written| included_files(reader, written)).unwrap_or_default() {
            found |= !seen.insert(included.clone())
                || reader
                    .with_file(&included, depth, |reader, root| load(reader, config, seen, &included, root, depth + 1));
        }
        if !found {
            let named = include.text().or_else(|| include.entries().find_map(|(_, value)| value.text()));
            reader.not_followed("ci.include_unresolved", (file, include.line()), named.unwrap_or("include"));
        }
    }
    merge(config, plain(root));
}

fn included_files(reader: &Reader<'_>, written: &str) -> Vec<String> {
    match path::resolve(".", written.trim_start_matches('/')) {
        // GitLab's `**` also crosses folders when more of a name follows it.
        Some(glob) if glob.contains('*') => reader.repo.files(&[&glob.replace("**.", "**/*.")]).unwrap_or_default(),
        file => file.into_iter().collect(),
    }
}

fn plain(node: &Node<'_>) -> Value {
    match node.text() {
        Some(text) => text.into(),
        None if node.tag() == Some("reference") => Value::from_iter([(REFERENCE, node.to_json())]),
        None if node.is_list() => node.items().iter().map(plain).collect(),
        None if node.is_map() => node.entries().map(|(key, value)| (key, plain(value))).collect(),
        None => Value::Null,
    }
}

/// Maps merge key by key; anything else is replaced.
fn merge(base: &mut Value, over: Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            over.into_iter().for_each(|(key, value)| merge(base.entry(key).or_insert(Value::Null), value))
        }
        (base, Value::Null) if base.is_object() => {}
        (base, over) => *base = over,
    }
}

fn one_or_many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

struct Resolver<'a, 'r> {
    reader: &'a mut Reader<'r>,
    config: &'a Value,
}

impl<'a> Resolver<'a, '_> {
    fn job(&mut self, id: &str) -> Job {
        let mut job = Job::new(id);
        for key in ["before_script", "script", "after_script"] {
            let script = self.setting(id, key);
            self.flattened(script, 0).into_iter().filter_map(Value::as_str).for_each(|line| job.run(line, None));
        }
        let image = self.setting(id, "image");
        image.get("name").unwrap_or(image).as_str().into_iter().for_each(|image| self.reader.note_image(image));

        let (rules, only, when) = (self.setting(id, "rules"), self.setting(id, "only"), self.setting(id, "when"));
        let mut events = self.events(rules);
        events
            .extend(one_or_many(only.get("refs").unwrap_or(only)).iter().filter_map(Value::as_str).map(str::to_owned));
        let is_rare = |event: &String| {
            matches!(event.as_str(), "schedule" | "schedules" | "web" | "api" | "tags" | "trigger" | "triggers")
        };
        job.occasional = when == "manual" || (!events.is_empty() && events.iter().all(is_rare));
        job
    }

    /// A job's own value for a key, else an inherited one, else the pipeline's default.
    fn setting(&mut self, id: &str, key: &str) -> &'a Value {
        let inherits = self.inherited(id, "inherit", 0).and_then(|inherit| inherit.get("default"));
        let takes_default =
            inherits.is_none_or(|allowed| allowed == "true" || one_or_many(allowed).iter().any(|name| name == key));
        let default = || {
            self.config["default"]
                .get(key)
                .or(self.config.get(key).filter(|_| KEYWORDS.contains(&key)))
                .filter(|_| takes_default)
        };
        self.inherited(id, key, 0).or_else(default).unwrap_or(&Value::Null)
    }

    /// The last of the jobs that one extends wins.
    fn inherited(&mut self, id: &str, key: &str, depth: usize) -> Option<&'a Value> {
        let Some(job) = self.config.get(id) else {
            let entry = self.reader.entry.clone();
            self.reader.not_followed("ci.include_unresolved", &entry, id);
            return None;
        };
        let mut bases = one_or_many(&job["extends"]).iter().rev().filter_map(Value::as_str);
        job.get(key).or_else(|| {
            bases.find_map(|base| self.reader.may_expand(depth, 0).then(|| self.inherited(base, key, depth + 1))?)
        })
    }

    /// The items of a list, with nested lists and references opened.
    fn flattened(&mut self, value: &'a Value, depth: usize) -> Vec<&'a Value> {
        if !self.reader.may_expand(depth, value.as_str().map_or(0, str::len)) {
            return Vec::new();
        }
        match (value, value[REFERENCE].as_array().map(Vec::as_slice)) {
            (Value::Array(items), _) => items.iter().flat_map(|item| self.flattened(item, depth + 1)).collect(),
            (_, Some([Value::String(id), keys @ ..])) => {
                let mut keys = keys.iter().filter_map(Value::as_str);
                let start = keys.next().map_or(self.config.get(id), |key| self.inherited(id, key, 0));
                start.map_or(Vec::new(), |start| self.flattened(keys.fold(start, |value, key| &value[key]), depth + 1))
            }
            (Value::Null, _) => Vec::new(),
            _ => vec![value],
        }
    }

    /// The pipeline sources that rules let through.
    fn events(&mut self, rules: &'a Value) -> Vec<String> {
        let mut events = Vec::new();
        for rule in self.flattened(rules, 0).into_iter().filter(|rule| rule["when"] != "never") {
            let condition = rule["if"].as_str().unwrap_or_default();
            let compared =
                condition.split("$CI_PIPELINE_SOURCE").skip(1).filter_map(|rest| rest.trim_start().strip_prefix("=="));
            let named: Vec<&str> = compared.filter_map(|rest| rest.split(['"', '\'']).nth(1)).collect();
            let implied = if condition.contains("$CI_MERGE_REQUEST") { "merge_request_event" } else { "push" };
            events.extend(named.iter().copied().chain(named.is_empty().then_some(implied)).map(str::to_owned));
        }
        events
    }
}
