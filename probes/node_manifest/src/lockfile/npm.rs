//! `package-lock.json` and `npm-shrinkwrap.json`, versions 1 to 4.
//!
//! Version 4 is version 3 with records of patches and manifest extensions. npm applies neither from the
//! lockfile alone, and what an extension adds is listed like any other dependency.
//!
//! Both layouts describe a `node_modules` tree, in which a dependency is the nearest folder of its name.

use std::borrow::Cow;

use codegenie_facts::graph::Source;
use codegenie_probe_common::entries::{Entries, EntryId, Target};
use codegenie_probe_common::package_json;
use codegenie_probe_common::{FastMap, split_at_marker};
use codegenie_sdk::{Node, Refusal, json, path};
use nodejs_semver::Version;

use super::{not_a_lockfile, origin, package, section};
use crate::lock::Lock;
use crate::reference;
use crate::workspace::Workspace;

pub(super) fn read(text: &str, workspace: &Workspace<'_>) -> Result<Lock, Refusal> {
    let root = json::parse(text)?;
    if ["lockfileVersion", "packages", "dependencies"].iter().all(|key| root.get(key).is_none()) {
        return Err(not_a_lockfile("lockfileVersion"));
    }
    let mut lock =
        Lock::of_version(root["lockfileVersion"].to_text(), |version| matches!(version, "1" | "2" | "3" | "4"));
    let mut tree = Tree { workspace, graph: Entries::default(), locations: FastMap::default(), dependents: Vec::new() };

    // Version 2 lists everything in both layouts, and npm reads the newer.
    let packages = section(&root, "packages")?;
    lock.records_install_scripts = packages.is_map();
    let sections: &[&str] = if packages.is_map() {
        tree.add_packages(packages);
        &["dependencies", "optionalDependencies", "peerDependencies"]
    } else {
        tree.add_nested("", section(&root, "dependencies")?);
        &["requires"]
    };

    for (id, location, entry) in std::mem::take(&mut tree.dependents) {
        for (name, range) in sections.iter().flat_map(|section| entry[section].entries()) {
            let found = tree.resolve(&location, name, range.as_str().unwrap_or_default());
            tree.graph.entries[id].edges.extend(found);
        }
    }
    lock.resolved =
        workspace.resolve_each(|member, name, range| tree.resolve(member.relative.trim_end_matches('.'), name, range));
    Ok(Lock { graph: tree.graph, ..lock })
}

struct Tree<'a> {
    workspace: &'a Workspace<'a>,
    graph: Entries,
    locations: FastMap<Cow<'a, str>, EntryId>,
    dependents: Vec<(EntryId, Cow<'a, str>, &'a Node<'a>)>,
}

impl<'a> Tree<'a> {
    /// From version 2: a flat map from location to entry.
    fn add_packages(&mut self, packages: &'a Node<'a>) {
        let is_link = |entry: &Node<'_>| entry["link"].as_bool() == Some(true);
        self.locations.reserve(packages.entries().len());
        for (location, entry) in packages.entries().filter(|(_, entry)| !is_link(entry)) {
            let resolved = entry["resolved"].as_str();
            let target = match (installed_name(location), resolved.and_then(reference::local_folder)) {
                (None, _) => self.workspace.folder(location),
                (_, Some(folder)) => self.workspace.folder(folder),
                (Some(installed), None) => {
                    // npm leaves a bare placeholder for an optional package that it could not fetch.
                    let Some(version) = entry["version"].text().or(resolved) else { continue };
                    let source =
                        resolved.map_or(Source::Registry, |address| reference::source_of_address(address, version));
                    let origin = origin(resolved, entry["integrity"].as_str(), entry.line());
                    package(
                        entry["name"].as_str().unwrap_or(installed),
                        version,
                        source,
                        origin,
                        entry["hasInstallScript"].as_bool() == Some(true),
                    )
                }
            };
            let id = self.graph.add(target);
            self.graph.licenses.extend(package_json::license(entry).map(|license| (id, license)));
            self.locations.insert(location.into(), id);
            self.dependents.push((id, location.into(), entry));
        }
        for (location, entry) in packages.entries().filter(|(_, entry)| is_link(entry)) {
            let to = entry["resolved"].as_str().unwrap_or_default();
            let id = self.locations.get(to).copied().unwrap_or_else(|| self.graph.add(self.workspace.folder(to)));
            self.locations.insert(location.into(), id);
        }
    }

    /// Version 1: entries nested as the folders are, with any other reference written as the version.
    fn add_nested(&mut self, parent: &str, dependencies: &'a Node<'a>) {
        for (installed, entry) in dependencies.entries() {
            let mut location = child(parent, installed);
            let resolved = entry["resolved"].as_str();
            if let Some(written) = entry["version"].text().or(resolved) {
                let target = reference::local_folder(written)
                    .map_or_else(|| old_package(installed, written, entry), |folder| self.workspace.folder(folder));
                let id = self.graph.add(target);
                self.locations.insert(location.clone().into(), id);
                // A folder is linked, so what is nested in its entry is installed in the folder itself.
                if let Some(folder) = reference::local_folder(written) {
                    location = folder.trim_start_matches("./").trim_end_matches('/').to_owned();
                }
                self.dependents.push((id, location.clone().into(), entry));
            }
            self.add_nested(&location, &entry["dependencies"]);
        }
    }

    fn resolve(&mut self, from: &str, name: &str, range: &str) -> Option<EntryId> {
        // A folder beside the project doesn't see the project's packages.
        let outside = from.starts_with("..");
        let above = std::iter::successors(Some(from), |&folder| {
            (!folder.is_empty()).then(|| folder.rsplit_once('/').map_or("", |(parent, _)| parent))
        });
        let mut folders =
            above.filter(|folder| !(outside && folder.is_empty()) && path::file_name(folder) != "node_modules");
        let id = folders.find_map(|folder| self.locations.get(child(folder, name).as_str()).copied())?;
        // Only the request tells a tarball whose address has the look of a registry's.
        if let (Target::Package(package), true) = (&mut self.graph.entries[id].target, reference::is_address(range)) {
            package.source = package.source.max(Source::Tarball);
        }
        Some(id)
    }
}

fn child(folder: &str, name: &str) -> String {
    [folder, if folder.is_empty() { "node_modules/" } else { "/node_modules/" }, name].concat()
}

/// The name that a location is installed under, unless it is a folder of the repository.
fn installed_name(location: &str) -> Option<&str> {
    fn below(location: &str) -> Option<&str> {
        location.strip_prefix("node_modules/").or_else(|| Some(split_at_marker(location, "/node_modules/")?.1))
    }
    std::iter::successors(below(location), |&rest| below(rest)).last()
}

fn old_package(installed: &str, written: &str, entry: &Node<'_>) -> Target {
    let (name, version) = reference::alias(written).unwrap_or((installed, written));
    let asked = reference::source_of_request(version);
    let resolved = entry["resolved"].as_str().or(Some(version).filter(|_| asked != Source::Registry));
    let source = asked.max(resolved.map_or(Source::Registry, |address| reference::source_of_address(address, version)));
    // Like npm, take a tarball's version from its file name where that has the usual form.
    let in_file_name = path::file_name(version)
        .strip_suffix(".tgz")
        .and_then(|stem| stem.strip_prefix(path::file_name(name))?.strip_prefix('-'));
    let version = in_file_name.filter(|text| Version::parse(text).is_ok()).unwrap_or(version);
    package(name, version, source, origin(resolved, entry["integrity"].as_str(), entry.line()), false)
}
