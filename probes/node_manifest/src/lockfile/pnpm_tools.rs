//! Tells a project's packages from the tools in its `pnpm-lock.yaml`.

use codegenie_probe_common::entries::{Entry, EntryId, Target};
use codegenie_sdk::Node;

use crate::lock::{Lock, Tool};
use crate::reference;

/// The runtime that an entry stands for. One that is fetched as packages are stays a package, whatever its key.
pub(super) fn runtime(key: &str, details: &Node<'_>) -> Option<Tool> {
    let (name, requested) = reference::split(key);
    let version = reference::runtime(requested)?;
    let resolution = &details["resolution"];
    if ["tarball", "repo", "directory"].iter().any(|field| resolution.get(field).is_some()) {
        return None;
    }
    let builds = resolution["variants"].items().iter().map(|variant| &variant["resolution"]).chain([resolution]);
    Some(Tool {
        name: name.to_owned(),
        version: details["version"].text().unwrap_or(version).to_owned(),
        addresses: builds.flat_map(|build| [&build["url"], &build["tarball"]]).filter_map(Node::to_text).collect(),
    })
}

/// Takes in the first document. What its config dependencies lead to are packages, and the rest is pnpm itself.
pub(super) fn merge(first: Lock, lock: &mut Lock) {
    let Lock { graph, mut config_dependencies, tools, dangling, .. } = first;
    let mut is_package = vec![false; graph.entries.len()];
    let mut pending: Vec<EntryId> = config_dependencies.iter().flat_map(|one| one.entries.clone()).collect();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut is_package[id], true) {
            pending.extend(&graph.entries[id].edges);
        }
    }
    let kept: Vec<EntryId> = (0..is_package.len()).filter(|&id| is_package[id]).collect();
    let start = lock.graph.entries.len();
    let moved = |ids: &[EntryId]| ids.iter().filter_map(|id| Some(start + kept.binary_search(id).ok()?)).collect();

    for (Entry { target, edges }, is_package) in graph.entries.into_iter().zip(is_package) {
        if is_package {
            lock.graph.entries.push(Entry { target, edges: moved(&edges) });
        } else if let Target::Package(locked) = target {
            let addresses = locked.origins.into_iter().filter_map(|origin| origin.resolved).collect();
            lock.tools.push(Tool { name: locked.name, version: locked.version, addresses });
        }
    }
    for declared in &mut config_dependencies {
        declared.entries = moved(&declared.entries);
    }
    lock.config_dependencies = config_dependencies;
    lock.tools.extend(tools);
    lock.dangling = lock.dangling.take().or(dangling);
}
