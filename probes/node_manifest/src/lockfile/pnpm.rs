//! `pnpm-lock.yaml`, versions 5, 6 and 9.
//!
//! | version | key of an installed package | where its edges are |
//! |---|---|---|
//! | 5 | `/name/1.0.0_peers` | `packages` |
//! | 6 | `/name@1.0.0(peers)` | `packages` |
//! | 9 | `name@1.0.0(peers)` | `snapshots`; `packages` has the rest, under the key without peers |
//!
//! A package from a named registry is `name@registry:1.0.0`, and a runtime is `node@runtime:24.0.0`.

use codegenie_facts::graph::{DependencyType, Source};
use codegenie_probe_common::FastMap;
use codegenie_probe_common::entries::{Declared, EntryId, Target};
use codegenie_sdk::{Node, Refusal, yaml};

use super::{not_a_lockfile, origin, package, pnpm_tools, section};
use crate::lock::Lock;
use crate::workspace::Workspace;
use crate::{overrides, reference};

pub(crate) const WORKSPACE_FILE: &str = "pnpm-workspace.yaml";

const DEPENDENCY_SECTIONS: [&str; 3] = ["optionalDependencies", "dependencies", "devDependencies"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Five,
    Six,
    Nine,
}

pub(super) fn read(text: &str, workspace: &Workspace<'_>) -> Result<Lock, Refusal> {
    // pnpm may put a document that locks its own tools first; the project's is the last.
    let documents = yaml::parse_all(text)?;
    let root = documents.last().ok_or_else(|| not_a_lockfile("lockfileVersion"))?;
    let version = root["lockfileVersion"].text().ok_or_else(|| not_a_lockfile("lockfileVersion"))?;
    let major = version.split('.').next().and_then(|major| major.parse::<u32>().ok());
    let layout = match major {
        Some(..=5) => Layout::Five,
        Some(6) => Layout::Six,
        _ => Layout::Nine,
    };
    let mut lock = Lock::of_version(Some(version.to_owned()), |_| matches!(major, Some(5 | 6 | 9)));
    lock.records_install_scripts = layout != Layout::Nine;
    lock.overridden = Some(overrides::names(&root["overrides"].to_json()));

    let importers: FastMap<&str, &Node<'_>> = section(root, "importers")?.entries().collect();
    let has_only_tools = importers.get(".").is_some_and(|importer| locks_only_tools(importer));
    if !has_only_tools {
        let mut keys = add_entries(root, layout, workspace, &mut lock)?;
        lock.resolved = workspace.resolve_each(|member, name, _| {
            // Before version 9, a project without members is its own importer.
            let importer =
                importers.get(member.relative.as_str()).copied().or(Some(root).filter(|_| member.relative == "."))?;
            let locked = DEPENDENCY_SECTIONS.iter().find_map(|section| importer[section].get(name))?;
            keys.resolve(&mut lock, member.folder, name, locked.get("version").unwrap_or(locked))
        });
    }
    if let Some(first) = documents.first().filter(|_| has_only_tools || documents.len() > 1) {
        let tools = read_tools(first, workspace)?;
        pnpm_tools::merge(tools, &mut lock);
    }
    Ok(lock)
}

/// Whether it locks any folder but its own.
pub(crate) fn has_members(text: &str) -> Result<bool, Refusal> {
    let documents = yaml::parse_all(text)?;
    Ok(documents.iter().flat_map(|root| root["importers"].entries()).any(|(folder, _)| folder != "."))
}

fn locks_only_tools(importer: &Node<'_>) -> bool {
    let has = |section: &&str| importer.get(section).is_some();
    ["packageManagerDependencies", "configDependencies"].iter().any(has) && !DEPENDENCY_SECTIONS.iter().any(has)
}

/// The document that locks pnpm itself and the config dependencies.
fn read_tools(root: &Node<'_>, workspace: &Workspace<'_>) -> Result<Lock, Refusal> {
    let mut lock = Lock::default();
    let mut keys = add_entries(root, Layout::Nine, workspace, &mut lock)?;
    for (name, locked) in section(&root["importers"]["."], "configDependencies")?.entries() {
        let entry = keys.resolve(&mut lock, workspace.base, name, &locked["version"]);
        if entry.is_none() {
            lock.dangling.get_or_insert_with(|| (name.to_owned(), locked.line()));
        }
        lock.config_dependencies.push(Declared {
            name: name.to_owned(),
            specifier: locked["specifier"].to_text(),
            kind: DependencyType::Dev,
            runtime: false,
            entries: entry.into_iter().collect(),
            file: Some(WORKSPACE_FILE.to_owned()),
        });
    }
    Ok(lock)
}

/// Adds what one document lists to a `lock` that has no entries yet.
fn add_entries<'a>(
    root: &'a Node<'a>,
    layout: Layout,
    workspace: &Workspace<'_>,
    lock: &mut Lock,
) -> Result<Keys<'a>, Refusal> {
    let mut installed = installed(root, layout, lock)?;
    installed.retain(|entry| {
        let runtime = pnpm_tools::runtime(without_peers(entry.key), entry.details);
        runtime.map(|runtime| lock.tools.push(runtime)).is_none()
    });
    let mut keys = Keys {
        layout,
        ids: FastMap::with_capacity_and_hasher(installed.len(), Default::default()),
        key: String::new(),
    };
    for &Installed { key, details, .. } in &installed {
        let target = target(key, details, layout, workspace)?;
        // pnpm marks every optional package, since it may not have fetched it.
        if let Target::Package(locked) = &target
            && locked.install_script
            && details["optional"].as_bool() == Some(true)
        {
            lock.presumed_scripts.insert(format!("{}@{}", locked.name, locked.version));
        }
        keys.ids.insert(key, lock.graph.add(target));
    }
    for (id, Installed { edges, .. }) in installed.iter().enumerate() {
        for (name, reference) in
            ["dependencies", "optionalDependencies"].iter().flat_map(|section| edges[section].entries())
        {
            let found = keys.resolve(lock, workspace.base, name, reference);
            let is_package = reference.text().and_then(reference::runtime).is_none();
            lock.link(id, found, is_package.then(|| (name, reference.line())));
        }
    }
    Ok(keys)
}

struct Installed<'a> {
    key: &'a str,
    details: &'a Node<'a>,
    edges: &'a Node<'a>,
}

fn installed<'a>(root: &'a Node<'a>, layout: Layout, lock: &mut Lock) -> Result<Vec<Installed<'a>>, Refusal> {
    let whole = |(key, entry)| Installed { key, details: entry, edges: entry };
    let packages = section(root, "packages")?;
    if layout != Layout::Nine {
        return Ok(packages.entries().map(whole).collect());
    }
    let (by_key, snapshots): (FastMap<_, _>, _) = (packages.entries().collect(), section(root, "snapshots")?);
    let mut installed: Vec<_> = snapshots
        .entries()
        .map(|(key, edges)| Installed { key, details: by_key.get(without_peers(key)).unwrap_or(&edges), edges })
        .collect();
    let covered: FastMap<&str, ()> = installed.iter().map(|entry| (without_peers(entry.key), ())).collect();
    let uncovered = packages.entries().filter(|(key, _)| !covered.contains_key(key));
    // The snapshots come last, so this is how a file that was cut off looks. Its packages still count.
    lock.dangling = uncovered.clone().next().map(|(key, entry)| (format!("snapshots.{key}"), entry.line()));
    installed.extend(uncovered.map(whole));
    Ok(installed)
}

/// Drops the `(…)` groups at the end of a key, which nest.
fn without_peers(key: &str) -> &str {
    let (mut depth, mut end) = (0usize, key.len());
    for (at, byte) in key.bytes().enumerate().rev() {
        match (byte, depth) {
            (b')', _) => depth += 1,
            (_, 0) => break,
            (b'(', 1) => (depth, end) = (0, at),
            (b'(', _) => depth -= 1,
            _ => {}
        }
    }
    &key[..end]
}

fn target(key: &str, details: &Node<'_>, layout: Layout, workspace: &Workspace<'_>) -> Result<Target, Refusal> {
    let resolution = &details["resolution"];
    if let Some(folder) = resolution["directory"].text() {
        return Ok(workspace.folder(folder));
    }
    let from_key = split_key(without_peers(key), layout);
    let unnamed = || Refusal::malformed(details.line(), format!("`{key}` names no package"));
    let name = details["name"].text().or(from_key.map(|(name, _)| name)).ok_or_else(unnamed)?;
    let requested = from_key.map_or(key, |(_, reference)| reference);
    let (registry, requested) = match reference::named_registry(requested).filter(|_| layout == Layout::Nine) {
        Some((registry, version)) => (Some(format!("{registry}:")), version),
        None => (None, requested),
    };
    let version = details["version"].text().unwrap_or(requested);

    let repository =
        resolution["repo"].as_str().map(|repo| format!("{repo}#{}", resolution["commit"].text().unwrap_or_default()));
    let tarball = resolution["tarball"].as_str();
    let source = match (&repository, tarball) {
        (Some(_), _) => Source::Git,
        (None, None) => Source::Registry,
        // A key that is a plain version, or that starts with a registry's host, was asked for by range.
        (None, Some(address))
            if requested.starts_with(|first: char| first.is_ascii_digit()) || resolution.get("registry").is_some() =>
        {
            reference::source_of_address(address, version)
        }
        (None, Some(address)) => reference::source_of_request(address).max(Source::Tarball),
    };
    // A registry's name stands for its address, or a move to it would not show.
    let address = repository.as_deref().or(tarball).or(registry.as_deref());
    let origin = origin(address, resolution["integrity"].text(), details.line());
    Ok(package(name, version, source, origin, details["requiresBuild"].as_bool() == Some(true)))
}

/// The name and reference in a key. Before version 9, a key that doesn't start with `/` has neither.
fn split_key(key: &str, layout: Layout) -> Option<(&str, &str)> {
    let (name, reference) = match layout {
        Layout::Nine => reference::split(key),
        Layout::Six => reference::split(key.strip_prefix('/')?),
        // A name may hold `_` too, so only one in the version starts the peers.
        Layout::Five => {
            key.strip_prefix('/')?.rsplit_once('/').and_then(|(name, rest)| Some((name, rest.split('_').next()?)))?
        }
    };
    Some((name, reference)).filter(|_| !reference.is_empty())
}

struct Keys<'a> {
    layout: Layout,
    ids: FastMap<&'a str, EntryId>,
    /// Reused for each key that is looked up.
    key: String,
}

impl Keys<'_> {
    /// A reference is the part of a key after the name or, for an alias or an address, a whole key.
    fn resolve(&mut self, lock: &mut Lock, from: &str, name: &str, reference: &Node<'_>) -> Option<EntryId> {
        let reference = reference.text()?;
        if let Some(folder) = reference.strip_prefix("link:") {
            return Some(lock.graph.add(Target::folder(from, folder)));
        }
        let (start, separator) = match self.layout {
            Layout::Five => ("/", "/"),
            Layout::Six => ("/", "@"),
            Layout::Nine => ("", "@"),
        };
        self.key.clear();
        self.key.extend([start, name, separator, reference]);
        self.ids.get(self.key.as_str()).or_else(|| self.ids.get(reference)).copied()
    }
}
