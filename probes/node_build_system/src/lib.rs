//! Finds how a Node project is installed and built.

mod bundler;
mod manager;
mod node_version;
#[cfg(test)]
mod tests;
mod tsconfig;

use codegenie_probe_common::package_json::Table;
use codegenie_probe_common::projects::{self, Project};
use codegenie_probe_common::{fixtures, sorted};
use codegenie_sdk::{Host, Manifest, Probe, Report, Result};
use schemars::JsonSchema;
use serde::Serialize;

use bundler::Bundlers;
use manager::{Manager, Managers};
use node_version::{LocalNode, Pins};
use tsconfig::{TsConfigs, TypeScript};

/// The probe.
pub struct NodeBuildSystem;

codegenie_sdk::export_probe!(NodeBuildSystem);

impl Probe for NodeBuildSystem {
    type Slice = BuildSystem;

    fn manifest() -> Manifest {
        Manifest::new("node_build_system", env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .slice("build_system", include_str!("../../../schema/probes/node_build_system.schema.json"))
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
        let (managers, pins, bundlers) = (Managers::list(host)?, Pins::list(host)?, Bundlers::list(host)?);
        let mut tsconfigs = TsConfigs::default();
        let node = LocalNode::ask(host, report);

        let mut describe = |project: &Project, report: &mut Report| {
            let manager = managers.of(host, report, project);
            Build {
                path: Some(project.folder.clone()),
                package_manager: manager,
                package_manager_version: manager.and_then(|manager| manager.declared_version(project)),
                additional_lockfiles: sorted(
                    project.lockfiles.iter().skip(1).map(|lost| project.file(lost.file_name())),
                ),
                install_command: manager.map(|manager| manager.install_command(project)),
                node_version_constraint: project.manifest.engines.get("node").cloned(),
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

/// How each Node project is installed and built. The top-level fields describe the primary project.
#[derive(Serialize, JsonSchema)]
pub struct BuildSystem {
    #[serde(flatten)]
    primary: Build,
    /// The other projects, never members, in the same shape.
    other_projects: Vec<Build>,
}

#[derive(Default, Serialize, JsonSchema)]
struct Build {
    /// The project's folder; null if the repository has none.
    path: Option<String>,
    /// By lockfile, in the order `bun.lock`, `bun.lockb`, `pnpm-lock.yaml`, `yarn.lock`,
    /// `npm-shrinkwrap.json`, `package-lock.json`; with none, by `packageManager`. Yarn's kind comes
    /// from the lockfile's content, then `packageManager`, then `.yarnrc.yml`, `.yarn/` or `.pnp.cjs`.
    package_manager: Option<Manager>,
    /// From `packageManager`, without its hash, if that names the same manager.
    package_manager_version: Option<String>,
    /// The lockfiles that lost.
    additional_lockfiles: Vec<String>,
    /// The install that keeps to the lockfile, such as `npm ci`; a plain one where there is no lockfile.
    install_command: Option<&'static str>,
    /// `engines.node`.
    node_version_constraint: Option<String>,
    /// As written in the first of `.nvmrc`, `.node-version`, `.tool-versions`, `volta.node` and
    /// `mise.toml`, in the project's folder or else the nearest one above it.
    node_version_pinned: Option<String>,
    /// What `node --version` printed on the scanning machine; null under `--no-exec`.
    node_version_resolved_locally: Option<String>,
    /// `scripts`, as written.
    commands: Table,
    /// A name from the `bundlers` catalog: the one that the `build` script runs, else one with a
    /// configuration file, else, if there is no `build` script, one among the dependencies.
    bundler: Option<String>,
    /// From the project's `tsconfig.json`.
    typescript: Option<TypeScript>,
    /// `files` of package.json, in its order.
    output_artifacts: Vec<String>,
}
