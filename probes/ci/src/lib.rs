//! Finds a repository's CI pipelines, what they run, and what is risky in them.

mod catalog;
mod choice;
mod expressions;
mod graph;
mod pipeline;
mod providers;
mod rules;
mod steps;
#[cfg(test)]
mod tests;

use codegenie_facts::slices::Slice;
use codegenie_facts::slices::ci::{Action, Pipelines, Uses};
use codegenie_probe_common::sorted;
use codegenie_sdk::{Confidence, Host, Manifest, Probe, Report, Result};
use serde::Deserialize;

use catalog::Catalog;
use choice::{Chooser, Purpose};
use pipeline::Workflow;
use providers::{Parser, Reader};

/// The probe.
pub struct Ci;

#[derive(Deserialize)]
struct Provider {
    name: String,
    parser: Parser,
    marker_paths: Vec<String>,
}

impl Probe for Ci {
    type Slice = Pipelines;

    fn manifest() -> Manifest {
        let manifest = Manifest::new(Pipelines::PROBE, env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .slice(Pipelines::NAME, include_str!("../../../schema/probes/ci.schema.json"))
            .graph("github")
            // Local actions, includes and templates may lie anywhere.
            .reads(&["**/*.yml", "**/*.yaml", "**/Jenkinsfile*", "**/.nvmrc", "**/.node-version", "package.json"])
            .catalogs(&["ci_providers", "ci_commands", "ci_names", "ci_actions", "test_frameworks"]);
        rules::declare(manifest)
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<Pipelines> {
        let mut reader = Reader::new(host, report);
        let (mut providers, mut workflow_files, mut workflows) = (Vec::<String>::new(), Vec::new(), Vec::new());
        for provider in host.catalog_entries::<Provider>("ci_providers")? {
            let files = host.files(&provider.marker_paths.iter().map(String::as_str).collect::<Vec<_>>())?;
            let Some(first) = files.first() else { continue };
            if let Some(primary) = providers.first() {
                let message = format!(
                    "{} is set up beside {primary}; if one is disused, its commands may mislead",
                    provider.name
                );
                reader.report.warn("ci.multi_provider", first, message).lower(Confidence::Low);
            }
            if matches!(provider.parser, Parser::GitlabCi) {
                reader.catalog = Catalog::load(host)?;
            }
            workflows.extend(files.iter().filter_map(|file| reader.workflow(provider.parser, &provider.name, file)));
            workflow_files.extend(files);
            providers.push(provider.name);
        }
        let action_uses = reader.unused_actions()?;
        rules::check(host, &reader.sources, reader.report)?;

        let on_github = workflows.iter().filter(|workflow| workflow.provider == "github_actions");
        let mut workflow_uses: Vec<Uses> = on_github.map(|workflow| workflow.uses.clone()).collect();
        workflow_uses.sort_by(|a, b| a.path.cmp(&b.path));
        if let Some(project) = graph::of(&workflow_uses) {
            reader.report.add_project(project);
        }
        let chooser = Chooser::new(host, &workflows)?;
        let image_build_command = chooser.best(Purpose::ImageBuild);
        let mut providers = providers.into_iter();
        Ok(Pipelines {
            provider: providers.next(),
            additional_providers: providers.collect(),
            workflow_files: sorted(workflow_files),
            builds_image: image_build_command.is_some(),
            image_build_command,
            unit_test_command: chooser.best(Purpose::UnitTest),
            smoke_test_command: chooser.best(Purpose::SmokeTest),
            lint_command: chooser.best(Purpose::Lint),
            references_secrets: sorted(workflows.iter().flat_map(|workflow| workflow.uses.secrets.clone())),
            actions: sorted(workflows.iter().flat_map(|workflow| workflow.uses.actions.clone()))
                .into_iter()
                .map(|uses| Action { pinned: Action::is_pinned(&uses), uses })
                .collect(),
            workflow_uses,
            action_uses,
            node_versions: reader.node_versions.into_iter().collect(),
            workflows: {
                workflows.sort_by(|a, b| a.path.cmp(&b.path));
                workflows.into_iter().map(Workflow::publish).collect()
            },
        })
    }
}
