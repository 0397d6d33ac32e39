//! Finds what a Node project depends on: the summary in the slice, the whole graph in the raw artifact.

mod install;
mod lock;
mod lockfile;
mod native;
mod overrides;
mod pnpm_settings;
mod reference;
mod request;
mod staleness;
#[cfg(test)]
mod tests;
mod tools;
mod workspace;
mod yarn_settings;

use codegenie_facts::slices::Slice;
use codegenie_facts::slices::node_manifest::{DependencyCounts, LockfileSummary, Manifests, ProjectManifest};
use codegenie_probe_common::projects::{self, Project};
use codegenie_probe_common::{fixtures, sorted};
use codegenie_sdk::{Host, Manifest, Probe, Repo, Report, Result};

use install::Install;
use native::NativeCatalog;
use pnpm_settings::PnpmFiles;
use workspace::Workspace;
use yarn_settings::YarnSettings;

/// The probe.
pub struct NodeManifest;

impl Probe for NodeManifest {
    type Slice = Manifests;

    fn manifest() -> Manifest {
        tools::declare(Manifest::new(Manifests::PROBE, env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION")))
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
            .catalogs(&["native_modules", "native_build_tools", yarn_settings::CATALOG, fixtures::CATALOG])
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<Manifests> {
        let native = NativeCatalog::load(host)?;
        let mut settings = Settings { pnpm: PnpmFiles::list(host)?, yarn: YarnSettings::load(host)? };
        let projects = projects::find(host, report)?;
        let mut entries = projects.iter().map(|project| describe(host, report, &native, &mut settings, project));
        let primary = entries.next();
        let others = entries.collect();
        // Even with no project, this makes a graph.
        let unlisted = sorted(report.graph().projects.iter().flat_map(|graph| graph.unlisted.iter().cloned()));
        Ok(Manifests { primary, others, catalog_version: native.version, unlisted })
    }
}

/// The package managers' own files.
struct Settings {
    pnpm: PnpmFiles,
    yarn: YarnSettings,
}

/// Adds the project to the graph, and gives its entry in the slice.
fn describe(
    repo: &impl Repo,
    report: &mut Report,
    native: &NativeCatalog,
    settings: &mut Settings,
    project: &Project,
) -> ProjectManifest {
    let members = project.member_manifests(repo, report);
    let pnpm = settings.pnpm.settings(repo, project);
    let mut workspace = Workspace::new(project, &members);
    let apart = workspace.split_off(&settings.pnpm.locked_apart(repo, project, &pnpm));
    lockfile::report_losers(report, project);

    let mut read = |workspace: &Workspace<'_>| Install::read(repo, report, &mut settings.yarn, &pnpm, workspace);
    let mut install = read(&workspace);
    install.absorb(apart.iter().map(read).collect());
    let Install { mut graph, was_read, version, records_install_scripts, presumed_scripts } = install;

    let manifest = &project.manifest;
    let with_scripts = graph.packages.iter().filter(|package| package.install_script == Some(true));
    let mut entry = ProjectManifest {
        path: project.file("package.json"),
        direct_dependencies: DependencyCounts {
            runtime: manifest.dependencies.len(),
            dev: manifest.dev_dependencies.len(),
        },
        declared_engines: manifest.engines.clone(),
        optional_dependencies: manifest.optional_dependencies.len(),
        bundled_dependencies: manifest.bundled_dependencies.clone(),
        overrides: manifest.forced.clone(),
        lockfile: graph.lockfile.clone().map(|name| LockfileSummary {
            name,
            version,
            package_count: was_read.then_some(graph.packages.len()),
        }),
        native_modules: native.find(report, &graph),
        install_scripts: records_install_scripts.then(|| sorted(with_scripts.map(|package| package.id()))),
    };
    entry.annotate(&mut graph);
    // A graph's overrides are its manifest's. `install_settings` judges these, and names their file.
    pnpm.add_overrides_to(&mut entry.overrides);
    for package in &mut graph.packages {
        package
            .install_script
            .take_if(|has| *has && presumed_scripts.contains(&format!("{}@{}", package.name, package.version)));
    }
    report.add_project(graph);
    entry
}
