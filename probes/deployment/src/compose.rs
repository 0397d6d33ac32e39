//! One compose file as it is written, and how a service is laid over another.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_facts::slices::deployment::{COMPOSE_SERVICE, Container, Workload};
use codegenie_probe_common::ports::PortBudget;
use codegenie_probe_common::{sorted, variables};
use codegenie_sdk::{Node, Report, path};

use crate::compose_builds;
use crate::compose_signs::Signs;

#[derive(Default)]
pub(crate) struct ComposeFile {
    /// Each service's definitions: one for every document that has it.
    pub(crate) services: BTreeMap<String, Vec<Definition>>,
    /// Each path as written, with its line.
    pub(crate) includes: Vec<(String, u32)>,
}

pub(crate) struct Definition {
    pub(crate) own: Service,
    pub(crate) extends: Option<Extends>,
    pub(crate) signs: Signs,
}

pub(crate) struct Extends {
    /// As written. None for the file that it stands in.
    pub(crate) file: Option<String>,
    pub(crate) service: String,
    pub(crate) line: u32,
}

/// The settings of a service that the slice tells of.
#[derive(Clone, Default)]
pub(crate) struct Service {
    image: Option<String>,
    resets_image: bool,
    ports: Merged<u16>,
    expose: Merged<u16>,
    environment: Merged<String>,
    /// The variables that `!reset` takes out of a base.
    unset: BTreeSet<String>,
    env_files: Merged<String>,
}

/// A list that adds to a base's, unless it is tagged to replace it.
#[derive(Clone, Default)]
struct Merged<T> {
    items: BTreeSet<T>,
    replaces: bool,
}

/// A file that only overrides another shows itself by name.
pub(crate) fn is_named_so(file: &str) -> bool {
    path::file_name(file).contains("compose")
}

/// Other tools have a `services` map too.
pub(crate) fn runs_something(document: &Node<'_>) -> bool {
    let runs = |service: &Node<'_>| {
        service["image"].as_str().is_some() || !service["build"].is_null() || Extends::of(service).is_some()
    };
    document.get("apiVersion").is_none() && document["services"].entries().any(|(_, service)| runs(service))
}

/// Version 1 of the format has its services at the top, and nothing else.
fn services<'n, 'a>(document: &'n Node<'a>) -> &'n Node<'a> {
    // A job of GitLab's has an image too.
    let runs = |(name, service): (&str, &Node<'_>)| {
        let is_named = ["image", "build"].iter().any(|key| service[*key].as_str().is_some());
        !name.starts_with("x-") && service.get("script").is_none() && (is_named || service["extends"].is_map())
    };
    let is_later = ["services", "version", "include", "jobs"].iter().any(|key| document.get(key).is_some());
    if !is_later && document.entries().any(runs) { document } else { &document["services"] }
}

impl ComposeFile {
    pub(crate) fn new(file: &str, documents: &[Node<'_>], budget: &mut PortBudget, report: &mut Report) -> Self {
        let mut parsed = Self::default();
        for document in documents.iter().filter(|document| document.get("apiVersion").is_none()) {
            for (name, service) in services(document).entries().filter(|(_, service)| service.is_map()) {
                compose_builds::report_unread(file, name, service, report);
                let own = Service::new(file, service, budget, report);
                let definition = Definition { own, extends: Extends::of(service), signs: Signs::new(file, service) };
                parsed.services.entry(name.to_owned()).or_default().push(definition);
            }
            let entries = document["include"].items().iter();
            let paths = entries.flat_map(|entry| entry.get("path").unwrap_or(entry).one_or_many());
            parsed.includes.extend(paths.filter_map(|path| Some((path.to_text()?, path.line()))));
        }
        parsed
    }
}

impl Extends {
    fn of(service: &Node<'_>) -> Option<Self> {
        let node = service.get("extends")?;
        let service = node.get("service").unwrap_or(node).to_text()?;
        Some(Self { file: node["file"].to_text(), service, line: node.line() })
    }
}

impl Service {
    fn new(file: &str, node: &Node<'_>, budget: &mut PortBudget, report: &mut Report) -> Self {
        let mut ports = |list: &Node<'_>| {
            let written = list.items().iter().filter_map(|port| Some((container_side(port)?, port.line())));
            Merged::new(list, written.flat_map(|(written, line)| budget.expand(&written, report, (file, line))))
        };
        let environment = &node["environment"];
        let env_files = node["env_file"].one_or_many().iter();
        Self {
            image: node["image"].to_text().filter(|_| !is_reset(&node["image"])),
            resets_image: is_reset(&node["image"]),
            ports: ports(&node["ports"]),
            expose: ports(&node["expose"]),
            environment: Merged::new(environment, variable_names(environment)),
            unset: environment.entries().filter(|(_, value)| is_reset(value)).map(|(name, _)| name.into()).collect(),
            env_files: Merged::new(
                &node["env_file"],
                env_files.filter_map(|one| one.get("path").unwrap_or(one).to_text()),
            ),
        }
    }

    /// Lays `over` on top of this one.
    pub(crate) fn apply(&mut self, over: &Self) {
        if over.image.is_some() || over.resets_image {
            self.image.clone_from(&over.image);
        }
        self.ports.apply(&over.ports);
        self.expose.apply(&over.expose);
        self.environment.apply(&over.environment);
        for name in &over.unset {
            self.environment.items.remove(name);
        }
        self.env_files.apply(&over.env_files);
    }

    /// Makes the paths that were written in the folder `from` start at the folder `to`.
    pub(crate) fn relocate(&mut self, from: &str, to: &str) {
        let moved = |written: String| match path::resolve(from, &written) {
            Some(file) if from != to && !written.starts_with(['$', '~']) => path::relative(to, &file),
            _ => written,
        };
        self.env_files.items = std::mem::take(&mut self.env_files.items).into_iter().map(moved).collect();
    }

    /// Roughly the bytes that a copy takes in the slice.
    pub(crate) fn weight(&self) -> usize {
        const ITEM: usize = 8;
        let texts = self.image.iter().chain(&self.environment.items).chain(&self.env_files.items).chain(&self.unset);
        let ports = self.ports.items.len() + self.expose.items.len();
        ITEM * (1 + ports) + texts.map(|text| ITEM + text.len()).sum::<usize>()
    }

    pub(crate) fn into_workload(self, file: &str, name: &str) -> Workload {
        let container = Container {
            name: Some(name.to_owned()),
            image: self.image,
            init: false,
            ports: sorted(self.ports.items.into_iter().chain(self.expose.items)),
            env: self.environment.items.into_iter().collect(),
            env_from: self.env_files.items.into_iter().collect(),
            security_context: None,
        };
        Workload {
            path: file.to_owned(),
            kind: COMPOSE_SERVICE.to_owned(),
            name: Some(name.to_owned()),
            purpose: None,
            security_context: None,
            containers: vec![container],
        }
    }
}

impl<T: Clone + Ord> Merged<T> {
    fn new(node: &Node<'_>, items: impl Iterator<Item = T>) -> Self {
        let items = if is_reset(node) { BTreeSet::new() } else { items.collect() };
        Self { items, replaces: matches!(node.tag(), Some("reset" | "override")) }
    }

    fn apply(&mut self, over: &Self) {
        if over.replaces {
            self.items.clear();
        }
        self.items.extend(over.items.iter().cloned());
    }
}

fn is_reset(node: &Node<'_>) -> bool {
    node.tag() == Some("reset")
}

/// The last part of `[address:][host:]container`, or the long form's `target`. A variable counts as its default.
fn container_side(port: &Node<'_>) -> Option<String> {
    let written = variables::expand(port.get("target").unwrap_or(port).text()?, |_| None);
    written.rsplit(':').next().map(str::to_owned)
}

fn variable_names(environment: &Node<'_>) -> impl Iterator<Item = String> {
    let listed = environment.items().iter().filter_map(Node::text).map(|entry| match entry.split_once('=') {
        // What ends in `=` may be a value in base64.
        Some((name, value)) => variable_name(name, !value.trim_end_matches('=').is_empty()),
        None => variable_name(entry, false),
    });
    // `- NAME: value` is a map in a list.
    let entries = environment.entries().chain(environment.items().iter().flat_map(Node::entries));
    let keys = entries.filter(|(_, value)| !is_reset(value)).map(|(key, value)| variable_name(key, !value.is_null()));
    listed.chain(keys).filter(|name| !name.is_empty()).map(str::to_owned)
}

/// A slip such as `NAME:value` or `NAME value` must not pass the value off as a part of the name.
/// Only a name like .NET's `Logging:LogLevel`, with a value of its own, keeps its colons.
fn variable_name(written: &str, has_value: bool) -> &str {
    let word = written.split_whitespace().next().unwrap_or_default();
    let name = word.split('=').next().unwrap_or_default();
    let first = name.split(':').next().unwrap_or_default();
    let is_section = |part: &str| part.chars().all(|letter| letter.is_ascii_alphanumeric() || "._".contains(letter));
    let is_nested = first.contains(char::is_uppercase) && first.contains(char::is_lowercase);
    if has_value && is_nested && name.split(':').all(|part| !part.is_empty() && is_section(part)) {
        name
    } else {
        first
    }
}
