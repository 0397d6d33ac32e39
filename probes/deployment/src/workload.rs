//! Something that runs containers, in the same shape for Kubernetes and compose.

use schemars::JsonSchema;
use serde::Serialize;

pub(crate) const COMPOSE_SERVICE: &str = "ComposeService";

pub(crate) type SecurityContext = serde_json::Map<String, serde_json::Value>;

#[derive(Clone, Serialize, JsonSchema)]
pub(crate) struct Workload {
    /// Its file.
    pub(crate) path: String,
    /// `Deployment`, `StatefulSet`, `DaemonSet`, `Pod`, `Job`, `CronJob` or `ComposeService`.
    pub(crate) kind: String,
    /// Its name.
    pub(crate) name: Option<String>,
    /// Its pod's `securityContext`, as written.
    pub(crate) security_context: Option<SecurityContext>,
    /// In the order in which they start.
    pub(crate) containers: Vec<Container>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub(crate) struct Container {
    /// Its name.
    pub(crate) name: Option<String>,
    /// Its image, as written; null for a service that only builds one.
    pub(crate) image: Option<String>,
    /// Whether it is an init container.
    pub(crate) init: bool,
    /// The container's side of each port, with ranges expanded.
    pub(crate) ports: Vec<u16>,
    /// The names of its variables, never their values.
    pub(crate) env: Vec<String>,
    /// The names of the config maps, secrets or env files that it takes variables from.
    pub(crate) env_from: Vec<String>,
    /// Its own `securityContext`, as written.
    pub(crate) security_context: Option<SecurityContext>,
}

impl Workload {
    pub(crate) fn is_compose(&self) -> bool {
        self.kind == COMPOSE_SERVICE
    }

    pub(crate) fn any_security_context(&self) -> Option<&SecurityContext> {
        self.security_context
            .as_ref()
            .or_else(|| self.containers.iter().find_map(|container| container.security_context.as_ref()))
    }
}
