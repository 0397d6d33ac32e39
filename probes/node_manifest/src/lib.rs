//! Finds what a Node project depends on: the summary in the slice, the whole graph in the raw artifact.

mod lockfile;
mod native;
mod staleness;
#[cfg(test)]
mod tests;
mod workspace;

use std::collections::BTreeMap;

use codegenie_probe_common::graph::{Graphs, ProjectGraph};
use codegenie_probe_common::package_json::Table;
use codegenie_probe_common::projects::{self, Project};
use codegenie_probe_common::{fixtures, sorted};
use codegenie_sdk::{Host, Manifest, Probe, Repo, Report, Result};
use schemars::JsonSchema;
use serde::Serialize;

use native::{NativeCatalog, NativeModules};
use workspace::Workspace;

/// The probe.
pub struct NodeManifest;

codegenie_sdk::export_probe!(NodeManifest);

impl Probe for NodeManifest {
    type Slice = Manifests;

    fn manifest() -> Manifest {
        Manifest::new("node_manifest", env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .slice("manifests", include_str!("../../../schema/probes/node_manifest.schema.json"))
            .raw_schema(include_str!("../../../schema/probes/node_manifest.raw.schema.json"))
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
        let (entries, graphs): (Vec<_>, _) =
            projects.iter().map(|project| describe(host, report, &native, project)).unzip();
        report.attach_raw(&Graphs { projects: graphs })?;
        let mut entries = entries.into_iter();
        Ok(Manifests { primary: entries.next(), others: entries.collect(), catalog_version: native.version })
    }
}

/// What each Node project depends on.
#[derive(Serialize, JsonSchema)]
pub struct Manifests {
    /// The primary project.
    primary: Option<ProjectManifest>,
    /// The other projects, never members, in the same shape.
    others: Vec<ProjectManifest>,
    /// The version of the `native_modules` catalog.
    catalog_version: u32,
}

#[derive(Serialize, JsonSchema)]
struct ProjectManifest {
    /// The path of the package.json.
    path: String,
    /// Counts in that package.json, without its members'.
    direct_dependencies: DependencyCounts,
    /// `engines`; empty if that is a list.
    declared_engines: Table,
    /// The number of `optionalDependencies`.
    optional_dependencies: usize,
    /// `bundleDependencies` in either spelling; `true` gives every runtime dependency.
    bundled_dependencies: Vec<String>,
    /// Those of `overrides`, `pnpm.overrides` (as `pnpm`) and `resolutions` that it has, each as written.
    overrides: BTreeMap<&'static str, serde_json::Value>,
    /// The lockfile that won.
    lockfile: Option<LockfileSummary>,
    /// The locked packages that hold native code.
    native_modules: NativeModules,
    /// The `name@version` of each package that the lockfile marks as running an install script; null
    /// where the format doesn't record that (npm 1, pnpm 9, Yarn, bun).
    install_scripts: Option<Vec<String>>,
}

#[derive(Serialize, JsonSchema)]
struct DependencyCounts {
    /// The number of `dependencies`.
    runtime: usize,
    /// The number of `devDependencies`.
    dev: usize,
}

#[derive(Serialize, JsonSchema)]
struct LockfileSummary {
    /// The file's name.
    name: &'static str,
    /// The version of its format, such as `3` or `9.0`; `1` for Yarn classic.
    version: Option<String>,
    /// The number of packages in the graph; null if the file was not read.
    package_count: Option<usize>,
}

fn describe(
    repo: &impl Repo,
    report: &mut Report,
    native: &NativeCatalog,
    project: &Project,
) -> (ProjectManifest, ProjectGraph) {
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
    let graph = lock.graph.publish(&project.folder, name, workspace.importers().zip(declared).collect());

    let manifest = &project.manifest;
    let with_scripts = graph.packages.iter().filter(|package| package.install_script);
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
            name,
            version: lock.version,
            package_count: was_read.then_some(graph.packages.len()),
        }),
        native_modules: native.find(report, &graph),
        install_scripts: lock
            .records_install_scripts
            .then(|| sorted(with_scripts.map(|package| format!("{}@{}", package.name, package.version)))),
    };
    (entry, graph)
}
