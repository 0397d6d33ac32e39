//! How a repository is deployed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Slice;
use super::purpose::Purpose;

impl Slice for Deployments {
    const PROBE: &str = "deployment";
    const NAME: &str = "deployment";
}

/// How the repository is deployed, from files in any folder but a fixture's.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Deployments {
    /// The first of `types`, or `none`.
    #[serde(rename = "type")]
    pub kind: Kind,
    /// Those present, in this order. `raw` is a Kubernetes workload that no kustomization uses.
    /// `compose` needs a service with no `purpose`.
    pub types: Vec<Kind>,
    /// The folder of the shallowest chart.
    pub chart_path: Option<String>,
    /// That chart's image.
    pub image_reference: Option<ImageReference>,
    /// That chart's environments.
    pub environments: Vec<Environment>,
    /// Every Helm chart.
    pub charts: Vec<Chart>,
    /// Every kustomization, components included.
    pub kustomizations: Vec<Kustomization>,
    /// Every Kubernetes workload outside a chart's `templates/`, and every compose service with what it `extends`.
    /// Override files are not merged. An object with several pod templates is listed once for each.
    pub workloads: Vec<Workload>,
    /// The ports of all their containers.
    pub exposed_ports: Vec<u16>,
    /// The names of the variables that they set or pass on.
    pub required_env_vars: Vec<String>,
    /// Of the first workload that has one: its pod's, else its first container's.
    pub security_context: Option<SecurityContext>,
    /// Names from the `platforms` catalog, by marker file.
    pub platforms: Vec<String>,
    /// The names in `.env.example`, `.env.sample` and `.env.template`.
    pub sample_env_vars: Vec<String>,
    /// Paths only: they are not read.
    pub terraform_files: Vec<String>,
    /// Whether a kustomization names a path outside the repository.
    pub kustomization_resource_path_outside_repo: bool,
}

/// A way to deploy.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each is called what it is")]
pub enum Kind {
    Helm,
    Kustomize,
    Raw,
    Compose,
    Terraform,
    None,
}

/// A Helm chart.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Chart {
    /// Its folder.
    pub path: String,
    /// Its name.
    pub name: Option<String>,
    /// Its version, as written.
    pub version: Option<String>,
    /// The shallowest image in its `values.yaml`.
    pub image_reference: Option<ImageReference>,
    /// One for each `values-<name>.yaml` or `values.<name>.yaml` in the chart or, where the chart
    /// is alone in its parent folder, beside it.
    pub environments: Vec<Environment>,
}

/// A place that a chart is deployed to.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Environment {
    /// From the file's name.
    pub name: String,
    /// The image once that file is laid over `values.yaml`.
    pub image_reference: Option<ImageReference>,
}

/// An image in a chart's values.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct ImageReference {
    /// The key that names it, such as `image.repository`.
    pub path: String,
    /// `registry/repository:tag`. The tag is as written, and an empty one is the chart's `appVersion`.
    pub value: String,
}

/// A kustomization.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Kustomization {
    /// Its folder.
    pub path: String,
    /// The paths in the repository of its `resources` and `bases`.
    pub resources: Vec<String>,
    /// The folders of its `components`, in the order in which they apply.
    pub components: Vec<String>,
    /// The images of its own, its bases' and its components' workloads, after every `images:` override.
    pub images: Vec<String>,
}

/// Something that runs containers, in the same shape for Kubernetes and compose.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Workload {
    /// Its file.
    pub path: String,
    /// `ComposeService`, or any Kubernetes kind with a pod template, such as `Deployment` or `Rollout`.
    pub kind: String,
    /// Its name.
    pub name: Option<String>,
    /// What a compose service is for, by its name or profiles, its file's path, a `devcontainer.json`, or what its file
    /// runs: mounted source, or only backing services. Null for an ordinary one, and for Kubernetes.
    #[serde(default)]
    #[schemars(skip_serializing_if = "Option::is_none")]
    pub purpose: Option<Purpose>,
    /// Its pod's `securityContext`, as written.
    pub security_context: Option<SecurityContext>,
    /// In the order in which they start.
    pub containers: Vec<Container>,
}

/// One container of a workload.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Container {
    /// Its name.
    pub name: Option<String>,
    /// Its image, as written; null for a service that only builds one.
    pub image: Option<String>,
    /// Whether it is an init container.
    pub init: bool,
    /// The container's side of each port, with ranges expanded.
    pub ports: Vec<u16>,
    /// The names of its variables, never their values.
    pub env: Vec<String>,
    /// The names of the config maps, secrets or env files that it takes variables from.
    pub env_from: Vec<String>,
    /// Its own `securityContext`, as written.
    pub security_context: Option<SecurityContext>,
}

/// A `securityContext`, as written.
pub type SecurityContext = Map<String, Value>;

/// The `kind` of a workload from a compose file.
pub const COMPOSE_SERVICE: &str = "ComposeService";

impl Kind {
    /// Its name, as the document spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Helm => "helm",
            Self::Kustomize => "kustomize",
            Self::Raw => "raw",
            Self::Compose => "compose",
            Self::Terraform => "terraform",
            Self::None => "none",
        }
    }
}

impl Workload {
    /// Whether it is a compose service.
    pub fn is_compose(&self) -> bool {
        self.kind == COMPOSE_SERVICE
    }

    /// Its pod's security context, else that of its first container that has one.
    pub fn any_security_context(&self) -> Option<&SecurityContext> {
        let of_containers = || self.containers.iter().find_map(|container| container.security_context.as_ref());
        self.security_context.as_ref().or_else(of_containers)
    }
}
