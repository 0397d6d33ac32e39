//! Lays the files of a pipeline over each other.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_sdk::{Node, Place, path};
use serde_json::{Map, Value};

use super::inputs;
use super::interpolation::{Filler, one_or_many};
use crate::pipeline::Format;
use crate::providers::Reader;

/// The keys by which an include says where it comes from.
const SOURCES: [&str; 6] = ["local", "artifact", "project", "template", "remote", "component"];

pub(super) struct Loaded {
    pub(super) config: Value,
    /// Where each job is first extended or referred to.
    pub(super) mentions: BTreeMap<String, Place>,
    /// Each file with the inputs that it was given, as JSON. Such a pair counts once.
    seen: BTreeSet<(String, String)>,
}

/// One use of a file.
struct Inclusion<'a> {
    file: &'a str,
    given: &'a Map<String, Value>,
    depth: usize,
}

impl Loaded {
    pub(super) fn entry(reader: &mut Reader<'_>, header: &Node<'_>, root: &Node<'_>) -> Self {
        let file = reader.entry.clone();
        let mut loaded = Self::empty();
        let inclusion = Inclusion { file: &file, given: &Map::new(), depth: 0 };
        loaded.is_new(&inclusion);
        loaded.load(reader, &inclusion, header, root);
        loaded
    }

    /// The pipeline that a job's `trigger` starts, which shares nothing with its parent.
    pub(super) fn child(reader: &mut Reader<'_>, includes: &[&Value]) -> Self {
        let mut loaded = Self::empty();
        for include in includes {
            if reader.may_expand(0, 0) && !loaded.include(reader, include, 0) {
                let mut settings = SOURCES.iter().filter_map(|key| include.get(key)?.as_str());
                let named = include.as_str().or_else(|| settings.next()).unwrap_or("include");
                let entry = reader.entry.clone();
                reader.not_followed("ci.include_unresolved", &entry, named);
            }
        }
        loaded
    }

    fn empty() -> Self {
        Self { config: Value::Object(Map::new()), mentions: BTreeMap::new(), seen: BTreeSet::new() }
    }

    fn is_new(&mut self, inclusion: &Inclusion<'_>) -> bool {
        self.seen.insert((inclusion.file.to_owned(), Value::Object(inclusion.given.clone()).to_string()))
    }

    /// Lays a file over the files that it includes.
    fn load(&mut self, reader: &mut Reader<'_>, inclusion: &Inclusion<'_>, header: &Node<'_>, root: &Node<'_>) {
        let file = inclusion.file;
        let inputs = header.is_map().then(|| inputs::values(reader, file, &header["spec"], inclusion.given));
        let filler = Filler { file, inputs: inputs.as_ref() };
        for node in root["include"].one_or_many() {
            // An input may stand for a whole list.
            for include in one_or_many(&filler.value(reader, node)) {
                if !self.include(reader, include, inclusion.depth) {
                    let mut settings = node.entries().filter_map(|(key, _)| include.get(key)?.as_str());
                    let named = include.as_str().or_else(|| settings.next()).unwrap_or("include");
                    reader.not_followed("ci.include_unresolved", (file, node.line()), named);
                }
            }
        }
        note_mentions(&mut self.mentions, file, root);
        merge(&mut self.config, filler.value(reader, root));
    }

    /// Gives whether it names any file of the repository.
    fn include(&mut self, reader: &mut Reader<'_>, include: &Value, depth: usize) -> bool {
        let none = Map::new();
        // `with` is the older name.
        let given = include.get("inputs").or(include.get("with")).and_then(Value::as_object).unwrap_or(&none);
        let given_bytes = Value::Object(given.clone()).to_string().len();
        let mut found = false;
        for file in included_files(reader, include) {
            let inclusion = Inclusion { file: &file, given, depth: depth + 1 };
            found |= (!given.is_empty() && !reader.may_expand(depth, given_bytes))
                || !self.is_new(&inclusion)
                || reader.with_header_and_file(&file, Format::OtherYaml, depth, |reader, header, root| {
                    self.load(reader, &inclusion, header, root)
                });
        }
        found
    }
}

fn included_files(reader: &Reader<'_>, include: &Value) -> Vec<String> {
    if let Some(name) = include.get("component").and_then(Value::as_str).and_then(own_component) {
        let files = [format!("{name}.yml"), format!("{name}/template.yml")];
        return files.iter().filter_map(|file| path::resolve("templates", file)).collect();
    }
    let local = include.get("local").unwrap_or(include).as_str().filter(|written| !written.contains("://"));
    match local.and_then(|written| path::resolve(".", written.trim_start_matches('/'))) {
        // GitLab's `**` also crosses folders when more of a name follows it.
        Some(glob) if glob.contains('*') => reader.repo.files(&[&glob.replace("**.", "**/*.")]).unwrap_or_default(),
        file => file.into_iter().collect(),
    }
}

/// The name of a component of this very project and commit.
fn own_component(address: &str) -> Option<String> {
    let bare = address.replace(['{', '}'], "");
    let (_, name) = bare.strip_suffix("@$CI_COMMIT_SHA")?.split_once("/$CI_PROJECT_PATH/")?;
    Some(name.to_owned())
}

fn note_mentions(mentions: &mut BTreeMap<String, Place>, file: &str, node: &Node<'_>) {
    let referred = node.items().first().filter(|_| node.tag() == Some("reference"));
    for job in node["extends"].one_or_many().iter().chain(referred) {
        mentions.entry(job.to_text().unwrap_or_default()).or_insert_with(|| (file, job.line()).into());
    }
    for inner in node.items().iter().chain(node.entries().map(|(_, value)| value)) {
        note_mentions(mentions, file, inner);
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
