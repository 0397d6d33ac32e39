//! Finds how a Node project is installed and built.

mod bundler;
mod manager;
mod node_version;
#[cfg(test)]
mod tests;
mod tsconfig;

use codegenie_facts::slices::Slice;
use codegenie_facts::slices::node_build_system::{Build, BuildSystem};
use codegenie_probe_common::projects::{self, Project};
use codegenie_probe_common::{fixtures, sorted};
use codegenie_sdk::{Host, Manifest, Probe, Report, Result};

use bundler::Bundlers;
use manager::Managers;
use node_version::{LocalNode, Pins};
use tsconfig::TsConfigs;

/// The probe.
pub struct NodeBuildSystem;

impl Probe for NodeBuildSystem {
    type Slice = BuildSystem;

    fn manifest() -> Manifest {
        Manifest::new(BuildSystem::PROBE, env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .slice(BuildSystem::NAME, include_str!("../../../schema/probes/node_build_system.schema.json"))
            .applies_when(projects::APPLIES_WHEN)
            // A tsconfig may extend a JSON file of any name.
            .reads(&[
                "**/*.json",
                "**/*.jsonc",
                "**/pnpm-workspace.yaml",
                "**/yarn.lock",
                "**/.nvmrc",
                "**/.node-version",
                "**/.tool-versions",
                "**/mise.toml",
                "**/.mise.toml",
            ])
            .catalogs(&["bundlers", fixtures::CATALOG])
            .tools(&["node"])
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<BuildSystem> {
        let projects = projects::find(host, report)?;
        let managers = Managers::list(host)?;
        let pins = Pins::list(host)?;
        let bundlers = Bundlers::list(host)?;
        let mut tsconfigs = TsConfigs::default();
        let node = LocalNode::ask(host, report);

        let mut describe = |project: &Project, report: &mut Report| {
            let manager = managers.of(host, report, project);
            Build {
                path: Some(project.folder.clone()),
                package_manager: manager,
                package_manager_version: manager.and_then(|manager| manager::declared_version(manager, project)),
                additional_lockfiles: sorted(
                    project.lockfiles.iter().skip(1).map(|lost| project.file(lost.file_name())),
                ),
                install_command: manager.map(|manager| managers.install_command(manager, project)),
                node_version_constraint: node_version::constraint(project).map(str::to_owned),
                node_version_pinned: pins.of(host, report, project),
                node_version_resolved_locally: node.as_ref().map(LocalNode::to_string),
                commands: project.manifest.scripts.clone(),
                bundler: bundlers.of(project),
                typescript: tsconfigs.of(host, report, project),
                output_artifacts: project.manifest.files.clone(),
            }
        };
        let mut builds = projects.iter().map(|project| describe(project, report));
        let system = BuildSystem { primary: builds.next().unwrap_or_default(), other_projects: builds.collect() };
        if let (Some(node), Some(primary)) = (&node, projects.first()) {
            node.compare(report, primary, system.primary.node_version_pinned.as_deref());
        }
        Ok(system)
    }
}
