//! The settings of a compose service that tell what it is for.

use std::collections::BTreeSet;

use codegenie_probe_common::variables;
use codegenie_sdk::{Node, path};

pub(crate) struct Signs {
    pub(crate) builds: bool,
    /// Whether it has `develop.watch`.
    pub(crate) watches: bool,
    pub(crate) profiles: BTreeSet<String>,
    /// The stage that it builds, and the values of variables such as `NODE_ENV`. They never reach the slice.
    pub(crate) modes: Vec<String>,
    pub(crate) mounts: Vec<Mount>,
}

/// A bind mount from inside the repository.
pub(crate) struct Mount {
    /// From the repository's root.
    pub(crate) source: String,
    pub(crate) target: String,
}

impl Signs {
    pub(crate) fn new(file: &str, service: &Node<'_>) -> Self {
        let environment = &service["environment"];
        let listed = environment.items().iter().filter_map(|entry| entry.text()?.split_once('='));
        let mapped = environment.entries().filter_map(|(name, value)| Some((name, value.text()?)));
        let modes = listed.chain(mapped).filter(|(name, _)| names_a_mode(name)).map(|(_, value)| value);
        Self {
            builds: !service["build"].is_null(),
            watches: !service["develop"]["watch"].is_null(),
            profiles: service["profiles"].items().iter().filter_map(Node::to_text).collect(),
            modes: modes.chain(service["build"]["target"].text()).map(str::to_owned).collect(),
            mounts: service["volumes"].items().iter().filter_map(|volume| Mount::new(file, volume)).collect(),
        }
    }
}

fn names_a_mode(variable: &str) -> bool {
    matches!(variable.rsplit('_').next(), Some("ENV" | "ENVIRONMENT"))
}

impl Mount {
    fn new(file: &str, volume: &Node<'_>) -> Option<Self> {
        let filled = |node: &Node<'_>| Some(variables::expand(node.text()?, |name| (name == "PWD").then_some(".")));
        let (source, target) = if volume.is_map() {
            (filled(&volume["source"]).filter(|_| volume["type"].text() == Some("bind"))?, filled(&volume["target"])?)
        } else {
            // Without a dot, the source names a volume or lies outside.
            let written = filled(volume).filter(|written| written.starts_with('.'))?;
            let mut parts = written.split(':').map(str::to_owned);
            (parts.next()?, parts.next()?)
        };
        Some(Self { source: path::resolve(path::parent(file), &source)?, target })
    }
}
