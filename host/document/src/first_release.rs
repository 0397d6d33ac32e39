//! Brings output of the document's first version up to today's shape, in memory.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use codegenie_base::{Error, Result, json};
use codegenie_facts::graph::{Graph, Project};
use codegenie_facts::not_read::{FileKind, UnreadFile};
use codegenie_facts::slices::Slice;
use codegenie_facts::slices::node_manifest::Manifests;
use codegenie_facts::slices::python_manifest::{PythonManifests, PythonProject};
use codegenie_facts::slices::unread_lockfiles::Unread;
use codegenie_sdk::path;

use crate::document::Document;
use crate::ecosystems::Ecosystems;
use crate::names::ProbeName;

pub(crate) const VERSION: &str = "1.0.0";

/// What it did not gather, or only in part: of frameworks it knew only npm's, and it took any compose file for a
/// deployment. A `*` stands for any index.
const LATER_FACTS: &[&str] = &[
    "/probes/deployment/deployment/type",
    "/probes/deployment/deployment/types",
    "/probes/deployment/deployment/workloads/*/purpose",
    "/probes/dockerfile/dockerfiles/files/*/purpose",
    "/probes/test_inventory/test_inventory/ecosystems",
    "/probes/node_manifest/manifests/unlisted",
    "/probes/language_detection/language_stack/framework_hints",
    "/probes/ci/ci/action_uses",
    "/probes/python_manifest/python_manifests/unlisted",
];

/// It gave this slice only where there was a Node project.
const NODE_ONLY_SLICE: &str = "/probes/test_inventory/test_inventory";

const LATER_FAULTS: &[&str] = &[
    "ci.input_unresolved",
    "deployment.dockerfile_not_read",
    "deployment.include_unresolved",
    "deployment.not_granted",
    "devcontainer.unreadable",
    "git.sparse_checkout",
    "repo.manifest_not_listed",
    "tests.count_partial",
];

/// The only files that it reported as not read.
const LOCKFILES: &str = "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml shrinkwrap.yaml yarn.lock bun.lock bun.lockb \
    deno.lock uv.lock poetry.lock pdm.lock Pipfile.lock pylock.toml pixi.lock conda-lock.yml Cargo.lock go.sum \
    Gemfile.lock composer.lock gradle.lockfile packages.lock.json Package.resolved Podfile.lock pubspec.lock \
    mix.lock conan.lock flake.lock Chart.lock .terraform.lock.hcl";

/// Whether it gave the fact at this JSON pointer as today's release does.
pub(crate) fn knew_fact(pointer: &str) -> bool {
    let lies_in = |fact: &&str| {
        let mut steps = pointer.split('/');
        fact.split('/').all(|known| steps.next().is_some_and(|step| known == "*" || known == step))
    };
    pointer != NODE_ONLY_SLICE && !LATER_FACTS.iter().any(lies_in)
}

pub(crate) fn knew_lockfile(file: &str) -> bool {
    LOCKFILES.split_whitespace().any(|name| name == path::file_name(file))
}

/// Of Python's files it read a few, and of Node's all that are read today.
pub(crate) fn knew_format(ecosystem: &str, file: &str) -> bool {
    let name = path::file_name(file);
    ecosystem != "pypi"
        || ["pyproject.toml", "uv.lock", "poetry.lock"].contains(&name)
        || (name.starts_with("requirements") && name.ends_with(".txt"))
}

/// It did not hold Python's lockfiles against their manifests.
pub(crate) fn knew_fault(probe: Option<&str>, id: &str, file: Option<&str>) -> bool {
    match probe {
        Some(PythonManifests::PROBE) => {
            id != "lockfile.out_of_date" && file.is_none_or(|file| knew_format("pypi", file))
        }
        _ => !LATER_FAULTS.contains(&id),
    }
}

/// Two probes had a graph and did not say so. Their slices held part of what a graph holds today.
pub(crate) fn upgrade(
    document: &mut Document,
    raw: &mut BTreeMap<ProbeName, Arc<String>>,
    ecosystems: &Ecosystems,
) -> Result<()> {
    for (probe, ecosystem) in [(Manifests::PROBE, "npm"), (PythonManifests::PROBE, "pypi")] {
        if let Some(status) = document.probe_status.get_mut(probe) {
            status.ecosystem = Some(ecosystem.to_owned());
        }
    }
    if let Some(manifests) = document.slice::<Manifests>()? {
        let by_folder = manifests.projects().map(|entry| (path::parent(&entry.path), entry)).collect();
        complete(raw, Manifests::PROBE, &by_folder, |entry, project| {
            entry.annotate(project);
            forget_lockfile_unless(entry.lockfile.as_ref().and_then(|lockfile| lockfile.package_count), project);
        })?;
    }
    if let Some(manifests) = document.slice::<PythonManifests>()? {
        let by_folder = manifests.projects.iter().map(|entry| (entry.path.as_str(), entry)).collect();
        complete(raw, PythonManifests::PROBE, &by_folder, complete_python)?;
    }
    let unread = document.slice::<Unread>()?.map(|unread| unread.files).unwrap_or_default();
    let own = ecosystems.own_files(unread.iter().map(|file| file.path.as_str()));
    let own: HashMap<String, String> =
        own.into_iter().map(|(file, ecosystem, _)| (file.to_owned(), ecosystem.name.clone())).collect();
    for file in unread {
        let ecosystem = match own.get(&file.path) {
            Some(ecosystem) => ecosystem.clone(),
            None if ecosystems.of_file(&file.path).is_some() => continue,
            None => "generic".to_owned(),
        };
        document.not_read.push(UnreadFile {
            path: file.path,
            ecosystem,
            kind: FileKind::Lockfile,
            sha256: file.sha256,
        });
    }
    Ok(())
}

/// Calls `fill` with each project of a probe's graph, and its entry in the slice.
fn complete<Entry>(
    raw: &mut BTreeMap<ProbeName, Arc<String>>,
    probe: &str,
    entries: &HashMap<&str, &Entry>,
    fill: impl Fn(&Entry, &mut Project),
) -> Result<()> {
    let Some(text) = raw.get_mut(probe) else { return Ok(()) };
    let invalid = |error| Error::failed(format!("`raw/{probe}.json` is not a package graph")).because(error);
    let mut graph: Graph = serde_json::from_str(text).map_err(invalid)?;
    for project in &mut graph.projects {
        if let Some(entry) = entries.get(project.path.as_str()) {
            fill(entry, project);
        }
    }
    *text = Arc::new(json::line(&graph)?);
    Ok(())
}

fn complete_python(entry: &PythonProject, project: &mut Project) {
    forget_lockfile_unless(entry.lockfile.as_ref().and_then(|lockfile| lockfile.package_count), project);
    project.other_sources.clone_from(&entry.other_sources);
    let files: HashMap<_, _> = entry.dependencies.iter().map(|one| ((&one.name, &one.specifier), &one.file)).collect();
    let own = project.importers.iter_mut().filter(|importer| importer.path == entry.path);
    for dependency in own.flat_map(|importer| &mut importer.dependencies) {
        let file = files.get(&(&dependency.name, &dependency.specifier)).map(|file| path::relative(&entry.path, file));
        dependency.file = file;
    }
}

/// A graph named its lockfile even if that could not be read, which left the slice without a count.
fn forget_lockfile_unless(package_count: Option<usize>, project: &mut Project) {
    if package_count.is_none() {
        project.files = Some(Vec::new());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_fact_is_found_at_any_index_and_takes_no_neighbour_with_it() {
        for (pointer, is_known) in [
            ("dockerfile/dockerfiles/files/12/purpose", false),
            ("dockerfile/dockerfiles/files/12/user", true),
            ("dockerfile/dockerfiles/files/12", true),
            ("deployment/deployment/workloads/0/purpose", false),
            ("test_inventory/test_inventory", false),
            ("test_inventory/test_inventory/ecosystems/1/test_files", false),
            ("test_inventory/test_inventory/framework", true),
        ] {
            assert_eq!(knew_fact(&format!("/probes/{pointer}")), is_known, "{pointer}");
        }
    }
}
