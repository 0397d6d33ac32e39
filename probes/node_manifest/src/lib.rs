//! Finds what a Node project depends on: the summary in the slice, the whole graph in the raw artifact.

mod lock;
mod lockfile;
mod native;
mod reference;
mod staleness;
#[cfg(test)]
mod tests;
mod workspace;

use codegenie_facts::slices::Slice;
use codegenie_facts::slices::node_manifest::{DependencyCounts, LockfileSummary, Manifests, ProjectManifest};
use codegenie_probe_common::projects::{self, Project};
use codegenie_probe_common::{fixtures, sorted};
use codegenie_sdk::{Host, Manifest, Probe, Repo, Report, Result};

use native::NativeCatalog;
use workspace::Workspace;

/// The probe.
pub struct NodeManifest;

impl Probe for NodeManifest {
    type Slice = Manifests;

    fn manifest() -> Manifest {
        Manifest::new(Manifests::PROBE, env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .slice(Manifests::NAME, include_str!("../../../schema/probes/node_manifest.schema.json"))
            .graph("npm")
            .applies_when(projects::APPLIES_WHEN)
            .reads(&[
                "**/package.json",
                "**/pnpm-workspace.yaml",
                "**/lerna.json",
                "**/package-lock.json",
                "**/npm-shrinkwrap.json",
                "**/pnpm-lock.yaml",
                "**/yarn.lock",
                "**/.yarnrc.yml",
                "**/bun.lock",
            ])
            .catalogs(&["native_modules", "native_build_tools", fixtures::CATALOG])
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<Manifests> {
        let native = NativeCatalog::load(host)?;
        let projects = projects::find(host, report)?;
        // Even with no project, there is a graph.
        report.graph();
        let mut entries = projects.iter().map(|project| describe(host, report, &native, project));
        Ok(Manifests { primary: entries.next(), others: entries.collect(), catalog_version: native.version })
    }
}

/// Adds the project to the graph, and gives its entry in the slice.
fn describe(repo: &impl Repo, report: &mut Report, native: &NativeCatalog, project: &Project) -> ProjectManifest {
    let members = project.member_manifests(repo, report);
    let workspace = Workspace::new(project, &members);
    let name = project.lockfiles.first().map(|kind| kind.file_name());
    let lock = lockfile::read(repo, report, &workspace);
    let was_read = lock.is_some();

    let mut lock = lock.unwrap_or_default();
    let declared = workspace.declared(&mut lock);
    if let Some(name) = name.filter(|_| was_read) {
        staleness::check(report, &project.file(name), &workspace, &lock, &declared);
    }
    let mut graph = lock.graph.publish(&project.folder, name, workspace.importers().zip(declared).collect());
    graph.files = Some(workspace.manifests_read().chain(name.filter(|_| was_read).map(str::to_owned)).collect());

    let manifest = &project.manifest;
    let with_scripts = graph.packages.iter().filter(|package| package.install_script == Some(true));
    let entry = ProjectManifest {
        path: project.file("package.json"),
        direct_dependencies: DependencyCounts {
            runtime: manifest.dependencies.len(),
            dev: manifest.dev_dependencies.len(),
        },
        declared_engines: manifest.engines.clone(),
        optional_dependencies: manifest.optional_dependencies.len(),
        bundled_dependencies: manifest.bundled_dependencies.clone(),
        overrides: manifest.forced.clone(),
        lockfile: name.map(|name| LockfileSummary {
            name: name.to_owned(),
            version: lock.version,
            package_count: was_read.then_some(graph.packages.len()),
        }),
        native_modules: native.find(report, &graph),
        install_scripts: lock.records_install_scripts.then(|| sorted(with_scripts.map(|package| package.id()))),
    };
    entry.annotate(&mut graph);
    report.add_project(graph);
    entry
}
