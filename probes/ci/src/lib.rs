//! Finds a repository's CI pipelines and what they run.

mod choice;
mod pipeline;
mod providers;
#[cfg(test)]
mod tests;

use codegenie_probe_common::sorted;
use codegenie_sdk::{Confidence, Host, Manifest, Probe, Report, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use choice::{Chooser, Purpose};
use pipeline::{Uses, Workflow};
use providers::{Parser, Reader};

/// The probe.
pub struct Ci;

codegenie_sdk::export_probe!(Ci);

#[derive(Deserialize)]
struct Provider {
    name: String,
    parser: Parser,
    marker_paths: Vec<String>,
}

impl Probe for Ci {
    type Slice = Pipelines;

    fn manifest() -> Manifest {
        Manifest::new("ci", env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .slice("ci", include_str!("../../../schema/probes/ci.schema.json"))
            // Local actions, includes and templates may lie anywhere.
            .reads(&["**/*.yml", "**/*.yaml", "**/Jenkinsfile*", "**/.nvmrc", "**/.node-version", "package.json"])
            .catalogs(&["ci_providers", "ci_commands", "test_frameworks"])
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
            workflows.extend(files.iter().filter_map(|file| reader.workflow(provider.parser, &provider.name, file)));
            workflow_files.extend(files);
            providers.push(provider.name);
        }

        let on_github = workflows.iter().filter(|workflow| workflow.provider == "github_actions");
        let mut workflow_uses: Vec<Uses> = on_github.map(|workflow| workflow.uses.clone()).collect();
        workflow_uses.sort_by(|a, b| a.path.cmp(&b.path));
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
                .map(Action::new)
                .collect(),
            workflow_uses,
            node_versions: reader.node_versions.into_iter().collect(),
            workflows: {
                workflows.sort_by(|a, b| a.path.cmp(&b.path));
                workflows
            },
        })
    }
}

/// The CI pipelines, and what they run.
#[derive(Serialize, JsonSchema)]
pub struct Pipelines {
    /// The first of `github_actions`, `gitlab_ci`, `circleci`, `jenkins` and `azure_pipelines` that is set up.
    provider: Option<String>,
    /// The others, in that order.
    additional_providers: Vec<String>,
    /// Every provider's entry files, broken ones included.
    workflow_files: Vec<String>,
    /// Whether a pipeline builds a container image. A build inside a script or Makefile is not seen.
    builds_image: bool,
    /// The command that does so or, where there is none, the action.
    image_build_command: Option<String>,
    /// One command that runs unit tests, from a push or pull-request pipeline where there is one.
    unit_test_command: Option<String>,
    /// Likewise for smoke tests.
    smoke_test_command: Option<String>,
    /// Likewise for linting.
    lint_command: Option<String>,
    /// The names in `secrets.X` or `secrets['X']` in GitHub's expressions, those of local actions included.
    references_secrets: Vec<String>,
    /// The distinct remote actions and workflows, those in local actions included.
    actions: Vec<Action>,
    /// The secrets, actions and images of each GitHub workflow, with those of its local actions.
    workflow_uses: Vec<Uses>,
    /// The Node versions that pipelines set up, with a literal matrix expanded.
    node_versions: Vec<String>,
    /// One for each entry file that could be read.
    workflows: Vec<Workflow>,
}

#[derive(Serialize, JsonSchema)]
struct Action {
    /// As written, with its `@ref`.
    uses: String,
    /// Whether the ref is a full commit hash.
    pinned: bool,
}

impl Action {
    fn new(uses: String) -> Self {
        let is_commit = |reference: &str| {
            matches!(reference.len(), 40 | 64) && reference.bytes().all(|byte| byte.is_ascii_hexdigit())
        };
        Self { pinned: uses.rsplit_once('@').is_some_and(|(_, reference)| is_commit(reference)), uses }
    }
}
