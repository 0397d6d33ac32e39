//! `bun.lock`. A key is the chain of names under which a package is nested, such as `a/@b/c`, and a
//! value is a list: `name@reference`, then a registry, a map of details and a hash, as they apply.
//! Versions 2 and 3 list packages as version 1 does; version 3 may nest its `overrides`.

use codegenie_facts::graph::Source;
use codegenie_probe_common::FastMap;
use codegenie_probe_common::entries::{EntryId, Target};
use codegenie_sdk::{Node, Refusal, jsonc};

use super::{not_a_lockfile, origin, package, section};
use crate::lock::Lock;
use crate::workspace::Workspace;
use crate::{overrides, reference};

pub(super) fn read(text: &str, workspace: &Workspace<'_>) -> Result<Lock, Refusal> {
    let root = jsonc::parse(text)?;
    let version = root["lockfileVersion"].to_text().ok_or_else(|| not_a_lockfile("lockfileVersion"))?;
    let mut lock = Lock::of_version(Some(version), |version| matches!(version, "0" | "1" | "2" | "3"));
    lock.overridden = Some(overrides::names(&root["overrides"].to_json()));

    let packages = section(&root, "packages")?;
    let mut ids = FastMap::with_capacity_and_hasher(packages.entries().len(), Default::default());
    for (key, entry) in packages.entries() {
        ids.insert(key, lock.graph.add(target(entry, workspace)?));
    }
    for (id, (key, entry)) in packages.entries().enumerate() {
        for details in entry.items().iter().filter(|part| part.is_map()) {
            for (name, _) in ["dependencies", "optionalDependencies", "peerDependencies"]
                .iter()
                .flat_map(|section| details[section].entries())
            {
                lock.link(id, nearest(&ids, key, name), None);
            }
        }
    }
    lock.resolved = workspace.resolve_each(|member, name, _| {
        nearest(&ids, member.manifest.name.as_deref().filter(|_| member.relative != ".").unwrap_or_default(), name)
    });
    Ok(lock)
}

fn nearest(ids: &FastMap<&str, EntryId>, chain: &str, name: &str) -> Option<EntryId> {
    let shorter = |&chain: &&str| chain.rsplit_once('/').map(|(rest, _)| rest.len());
    let chains = std::iter::successors(Some(chain), |current| shorter(current).map(|length| &chain[..length]));
    // A scope alone is half a name, not a link of the chain.
    let mut whole = chains.filter(|chain| !chain.is_empty() && !codegenie_sdk::path::file_name(chain).starts_with('@'));
    whole.find_map(|chain| ids.get([chain, "/", name].concat().as_str())).or_else(|| ids.get(name)).copied()
}

fn target(entry: &Node<'_>, workspace: &Workspace<'_>) -> Result<Target, Refusal> {
    let parts = entry.items();
    let id = parts.first().and_then(Node::as_str).filter(|id| !reference::split(id).1.is_empty());
    let (name, reference) = reference::split(
        id.ok_or_else(|| Refusal::malformed(entry.line(), "this entry does not start with `name@version`"))?,
    );
    let folder = reference
        .strip_prefix("workspace:")
        .or_else(|| reference.strip_prefix("root:"))
        .or_else(|| reference::local_folder(reference));
    if let Some(folder) = folder {
        return Ok(workspace.folder(folder));
    }
    let source = reference::source_of_request(reference);
    let address = if source == Source::Registry { parts.get(1).and_then(Node::as_str) } else { Some(reference) };
    let is_hash = |text: &&str| ["sha1-", "sha256-", "sha384-", "sha512-"].iter().any(|start| text.starts_with(start));
    let integrity = parts[1..].last().and_then(Node::as_str).filter(is_hash);
    Ok(package(name, reference, source, origin(address, integrity, entry.line()), false))
}
