//! Finds how each project is installed, built and tested. What differs between ecosystems is catalog data.

mod catalog;
mod clues;
mod commands;
mod conventions;
mod entry_points;
mod files;
mod managers;
mod members;
mod names;
mod pattern;
mod pipelines;
mod projects;
mod roles;
mod sources;
mod tasks;
#[cfg(test)]
mod tests;
mod versions;

use codegenie_facts::slices::Slice;
use codegenie_facts::slices::build_plan::{BuildPlan, Plan};
use codegenie_facts::slices::node_build_system::BuildSystem;
use codegenie_probe_common::fixtures;
use codegenie_sdk::{Host, Manifest, Probe, Report, Result};

use catalog::Catalog;
use commands::Planner;
use files::{Files, Listing};
use managers::Managers;
use pipelines::Pipelines;
use versions::Versions;

/// The files that the built-in catalogs look into.
/// Source files are opened only to tell whether they hold tests or start a program.
const READS: &[&str] = &[
    "**/*.json",
    "**/*.json5",
    "**/*.toml",
    "**/*.yml",
    "**/*.yaml",
    "**/*.txt",
    "**/*.properties",
    "**/*.gradle",
    "**/*.kts",
    "**/*.gemspec",
    "**/*.sln",
    "**/*.slnx",
    "**/*proj",
    "**/*.props",
    "**/pom.xml",
    "**/go.mod",
    "**/go.work",
    "**/Gemfile",
    "**/gems.rb",
    "**/Rakefile",
    "**/Pipfile",
    "**/setup.cfg",
    "**/tox.ini",
    "**/Makefile",
    "**/makefile",
    "**/GNUmakefile",
    "**/justfile",
    "**/Justfile",
    "**/.justfile",
    "Jenkinsfile",
    "**/.*-version",
    "**/.nvmrc",
    "**/.sdkmanrc",
    "**/.tool-versions",
    "**/.prototools",
    "**/rust-toolchain",
    "**/*.py",
    "**/*.go",
    "**/*.rs",
    "**/*.cs",
    "**/*.fs",
    "**/*.js",
    "**/*.cjs",
    "**/*.mjs",
    "**/*.ts",
];

/// The probe.
pub struct BuildPlanner;

impl Probe for BuildPlanner {
    type Slice = BuildPlan;

    fn manifest() -> Manifest {
        Manifest::new(BuildPlan::PROBE, env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .slice(BuildPlan::NAME, include_str!("../../../schema/probes/build_plan.schema.json"))
            .reads(READS)
            .requires(&[BuildSystem::PROBE])
            .catalogs(&[
                "build_managers",
                "build_names",
                "ci_providers",
                "languages",
                "runtimes",
                "task_runners",
                "version_managers",
                fixtures::CATALOG,
            ])
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<BuildPlan> {
        let catalog = Catalog::load(host)?;
        let listing = Listing::of(host)?;
        let files = Files::new(host, &listing, &catalog);
        let mut projects = projects::find(&files, &catalog);
        let in_other_languages = sources::assign(&files, &catalog, &mut projects);
        projects.retain(|project| !project.is_foreign(&files));
        roles::rank(&files, &catalog, &mut projects, in_other_languages);

        let managers = Managers::new(host, &catalog);
        let managed: Vec<_> =
            projects.iter().filter_map(|project| Some((project, managers.of(&files, project)?))).collect();
        let mut versions = Versions::new(&files, &catalog);
        let pipelines = Pipelines::read(host, &files, &catalog, &managed)?;
        let planner = Planner { files: &files, catalog: &catalog, pipelines: &pipelines };
        let plans = managed.iter().map(|&(project, manager)| {
            let commands = planner.commands(project, manager);
            Plan {
                path: project.folder.to_owned(),
                ecosystem: manager.ecosystem.clone(),
                manager: manager.name.clone(),
                role: project.role,
                runtime: Some(versions.of(project)),
                install: commands.install,
                build: commands.build,
                test: commands.test,
                lint: commands.lint,
                entry_points: entry_points::of(&files, project),
            }
        });
        let plan = BuildPlan { projects: plans.collect() };
        files.report_losses(report);
        Ok(plan)
    }
}
