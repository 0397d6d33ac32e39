//! CI pipelines, and what they run.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Slice;

impl Slice for Pipelines {
    const PROBE: &str = "ci";
    const NAME: &str = "ci";
}

/// The CI pipelines, and what they run.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Pipelines {
    /// The first of `github_actions`, `gitlab_ci`, `circleci`, `jenkins` and `azure_pipelines` that is set up.
    pub provider: Option<String>,
    /// The others, in that order.
    pub additional_providers: Vec<String>,
    /// Every provider's entry files, broken ones included.
    pub workflow_files: Vec<String>,
    /// Whether a pipeline builds a container image. A build inside a script or Makefile is not seen.
    pub builds_image: bool,
    /// The command that does so or, where there is none, the action.
    pub image_build_command: Option<String>,
    /// One command that runs unit tests, from a push or pull-request pipeline where there is one.
    pub unit_test_command: Option<String>,
    /// Likewise for smoke tests.
    pub smoke_test_command: Option<String>,
    /// Likewise for linting.
    pub lint_command: Option<String>,
    /// The names in `secrets.X` or `secrets['X']` in GitHub's expressions, those of local actions included.
    pub references_secrets: Vec<String>,
    /// The distinct remote actions and workflows, those in local actions included.
    pub actions: Vec<Action>,
    /// The secrets, actions and images of each GitHub workflow, with those of its local actions.
    pub workflow_uses: Vec<Uses>,
    /// Likewise for each action that the repository offers, and none of its workflows uses.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub action_uses: Vec<Uses>,
    /// The Node versions that pipelines set up, with a literal matrix expanded.
    pub node_versions: Vec<String>,
    /// One for each entry file that could be read.
    pub workflows: Vec<Workflow>,
}

/// A remote action or workflow.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Action {
    /// As written, with its `@ref`.
    pub uses: String,
    /// Whether the ref is a full commit hash.
    pub pinned: bool,
}

/// What a GitHub workflow reaches.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
pub struct Uses {
    /// The workflow's file.
    pub path: String,
    /// The secrets that it names.
    pub secrets: BTreeSet<String>,
    /// Whether it can reach every secret, as `secrets: inherit`, `toJSON(secrets)` and a computed name do.
    pub all_secrets: bool,
    /// The remote actions and workflows that it uses.
    pub actions: BTreeSet<String>,
    /// The images of its jobs and services as written, and its `docker://` steps with that prefix.
    pub images: BTreeSet<String>,
}

/// A pipeline, in the same shape whichever provider runs it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub struct Workflow {
    /// Its entry file.
    pub path: String,
    /// The provider that runs it.
    pub provider: String,
    /// Its own name.
    pub name: Option<String>,
    /// The names of the events that start it.
    pub triggers: Vec<String>,
    /// Its jobs, by id. GitLab's hidden jobs are none.
    pub jobs: Vec<Job>,
}

/// One job of a pipeline.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub struct Job {
    /// Its key; in Azure its `job` or `deployment`, and in Jenkins its stage.
    pub id: String,
    /// Its shell steps in order, one entry a step, with those of local actions, templates and includes in place.
    pub commands: Vec<String>,
}

impl Action {
    /// Whether the ref in `uses` is a full commit hash.
    pub fn is_pinned(uses: &str) -> bool {
        let reference = uses.rsplit_once('@').map_or("", |(_, reference)| reference);
        matches!(reference.len(), 40 | 64) && reference.bytes().all(|byte| byte.is_ascii_hexdigit())
    }
}

impl Workflow {
    /// Whether it is GitHub's, the one provider whose secrets and actions are known.
    pub fn is_github(&self) -> bool {
        self.provider == "github_actions"
    }
}
