//! The graph of a Yarn 1 lockfile, in which `name@range` is the key of what it resolves to.

use codegenie_facts::graph::Source;
use codegenie_probe_common::FastMap;
use codegenie_probe_common::entries::{EntryId, Target};
use codegenie_sdk::{Refusal, path};

use super::yarn_scanner::{Entry, scan};
use super::{origin, package};
use crate::lock::Lock;
use crate::reference;
use crate::workspace::Workspace;

pub(super) fn read(text: &str, workspace: &Workspace<'_>) -> Result<Lock, Refusal> {
    let entries = scan(text)?;
    let stated = text.lines().take(5).find_map(|line| line.strip_prefix("# yarn lockfile v"));
    let mut lock = Lock::of_version(Some(stated.unwrap_or("1").trim().to_owned()), |version| version == "1");

    let mut patterns = Patterns {
        ids: FastMap::with_capacity_and_hasher(entries.len() * 2, Default::default()),
        folders: FastMap::default(),
        forced: forced_ranges(workspace),
    };
    let mut listed: Vec<&Entry<'_>> = Vec::new();
    for entry in &entries {
        // One header may join an alias, the real name and an address. Each real name is a package.
        let mut by_name = FastMap::default();
        for (written, range) in entry.patterns.iter().map(|pattern| reference::split(pattern)) {
            let name = reference::alias(range).map_or(written, |(real, _)| real);
            let id = *by_name.entry(name).or_insert_with(|| {
                listed.push(entry);
                lock.graph.add(
                    reference::local_folder(range)
                        .map_or_else(|| fetched(name, range, entry), |folder| workspace.folder(folder)),
                )
            });
            patterns.ids.insert((written, range), id);
            if let Target::Folder(folder) = &lock.graph.entries[id].target {
                patterns.folders.insert(folder.clone(), id);
            }
        }
        if by_name.len() > MAX_NAMES {
            return Err(Refusal::malformed(
                entry.line,
                format!("this entry stands for more than {MAX_NAMES} packages"),
            ));
        }
    }

    for (id, entry) in listed.into_iter().enumerate() {
        let from = match &lock.graph.entries[id].target {
            Target::Folder(folder) => folder.clone(),
            Target::Package(_) => String::new(),
        };
        for dependency in &entry.dependencies {
            let (name, range) = (dependency.name.as_ref(), dependency.range.as_ref());
            let required =
                !dependency.optional && !workspace.has_member_named(name) && reference::local_folder(range).is_none();
            lock.link(id, patterns.resolve(&from, name, range), required.then_some((name, entry.line)));
        }
    }
    lock.resolved = workspace.resolve_each(|member, name, range| {
        member.ranges_of(name, range).find_map(|range| patterns.resolve(member.folder, name, range))
    });
    Ok(lock)
}

/// Each name in a header copies the entry's edges, so their number must not be the attacker's to choose.
const MAX_NAMES: usize = 32;

fn fetched(name: &str, range: &str, entry: &Entry<'_>) -> Target {
    let found = entry
        .resolved
        .as_deref()
        .map_or(Source::Registry, |address| reference::source_of_address(address, &entry.version));
    let asked = if range.starts_with("npm:") { Source::Registry } else { reference::source_of_request(range) };
    package(
        name,
        &entry.version,
        asked.max(found),
        origin(entry.resolved.as_deref(), entry.integrity.as_deref(), entry.line),
        false,
    )
}

/// The ranges that `resolutions` force, by the name at the end of each path such as `**/a/@b/c`.
fn forced_ranges<'a>(workspace: &Workspace<'a>) -> FastMap<&'a str, Vec<&'a str>> {
    let mut forced = FastMap::<_, Vec<_>>::default();
    for (selector, range) in &workspace.project.manifest.resolutions {
        let scope = path::file_name(path::parent(selector));
        let length = path::file_name(selector).len() + if scope.starts_with('@') { scope.len() + 1 } else { 0 };
        forced.entry(&selector[selector.len() - length..]).or_default().push(range.as_str());
    }
    forced
}

struct Patterns<'a> {
    ids: FastMap<(&'a str, &'a str), EntryId>,
    folders: FastMap<String, EntryId>,
    forced: FastMap<&'a str, Vec<&'a str>>,
}

impl Patterns<'_> {
    fn resolve(&self, from: &str, name: &str, range: &str) -> Option<EntryId> {
        // Yarn rewrites a folder's path to start at the project.
        let folder =
            reference::local_folder(range).and_then(|written| self.folders.get(&path::resolve(from, written)?));
        let forced = || self.forced.get(name)?.iter().find_map(|&range| self.ids.get(&(name, range)));
        folder.or_else(|| self.ids.get(&(name, range))).or_else(forced).copied()
    }
}
