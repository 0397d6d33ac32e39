//! GitLab CI. Inputs are filled in first, then local includes merged, then each job's `extends` and `!reference`s.

mod includes;
mod inputs;
mod interpolation;

use std::collections::BTreeMap;

use codegenie_sdk::{Node, Place};
use serde_json::Value;

use super::Reader;
use crate::pipeline::{Job, Workflow};
use includes::Loaded;
use interpolation::{REFERENCE, one_or_many};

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

/// GitLab's own limit on pipelines below the first.
const MAX_CHILD_LEVELS: usize = 2;

pub(super) fn read(reader: &mut Reader<'_>, header: &Node<'_>, root: &Node<'_>) -> Workflow {
    let loaded = Loaded::entry(reader, header, root);
    let config = &loaded.config;
    let mut resolver = Resolver { reader, config, mentions: &loaded.mentions };
    let jobs = resolver.jobs(0);
    let events = resolver.events(&config["workflow"]["rules"]);
    Workflow {
        name: config["workflow"]["name"].as_str().map(str::to_owned),
        // With no rules of its own, a pipeline runs for every push.
        triggers: if events.is_empty() { vec!["push".to_owned()] } else { events },
        jobs,
        ..Workflow::default()
    }
}

struct Resolver<'a, 'r> {
    reader: &'a mut Reader<'r>,
    config: &'a Value,
    mentions: &'a BTreeMap<String, Place>,
}

impl<'a> Resolver<'a, '_> {
    /// With those of its child pipelines. `level` counts the pipelines above it.
    fn jobs(&mut self, level: usize) -> Vec<Job> {
        let definitions = self.config.as_object().into_iter().flatten();
        let ids =
            definitions.filter(|(id, job)| job.is_object() && !id.starts_with('.') && !KEYWORDS.contains(&id.as_str()));
        let mut jobs = Vec::new();
        for (id, _) in ids {
            let job = self.job(id);
            if level < MAX_CHILD_LEVELS {
                jobs.extend(self.child_jobs(&job, level));
            }
            jobs.push(job);
        }
        jobs
    }

    /// Each is named `parent/child`, since two pipelines may use one id.
    fn child_jobs(&mut self, parent: &Job, level: usize) -> Vec<Job> {
        let Some(include) = self.setting(&parent.id, "trigger").get("include") else { return Vec::new() };
        let includes = self.flattened(include, 0);
        let loaded = Loaded::child(self.reader, &includes);
        let mut resolver = Resolver { reader: self.reader, config: &loaded.config, mentions: &loaded.mentions };
        let mut jobs = resolver.jobs(level + 1);
        jobs.retain(|_| self.reader.may_expand(0, parent.id.len()));
        for job in &mut jobs {
            job.id = format!("{}/{}", parent.id, job.id);
            job.occasional |= parent.occasional;
        }
        jobs
    }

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
            let place = self.mentions.get(id).cloned().unwrap_or_else(|| (&self.reader.entry).into());
            self.reader.not_followed("ci.include_unresolved", place, id);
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
