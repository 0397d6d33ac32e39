//! The images that Dockerfiles build.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Slice;
use super::purpose::Purpose;

impl Slice for Dockerfiles {
    const PROBE: &str = "dockerfile";
    const NAME: &str = "dockerfiles";
}

/// The images that the repository builds.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Dockerfiles {
    /// Each file that has a `FROM` and is named as a Dockerfile is, or lies in a folder of them.
    pub files: Vec<File>,
}

/// One Dockerfile.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct File {
    /// Its path.
    pub path: String,
    /// What it is for, by its name, its folder, a `devcontainer.json` that names it, or its last stage. Null for an ordinary one.
    #[serde(default)]
    #[schemars(skip_serializing_if = "Option::is_none")]
    pub purpose: Option<Purpose>,
    /// Its stages, in order. The fields after this describe the last, with what it inherits from earlier ones.
    pub stages: Vec<Stage>,
    /// Its fields stand among these.
    #[serde(flatten)]
    pub image: Image,
}

/// One `FROM`.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Stage {
    /// What follows `AS`.
    pub name: Option<String>,
    /// The image or stage that it starts from, with `ARG` defaults filled in.
    pub from: String,
}

/// What a stage sets.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
pub struct Image {
    /// The outside image under the last stage. What that image sets is not known.
    pub base_image: String,
    /// From `USER`.
    pub user: Option<String>,
    /// From `EXPOSE`, without the protocol.
    pub exposed_ports: BTreeSet<u16>,
    /// From `ENTRYPOINT`: a list in exec form, a string in shell form.
    pub entrypoint: Option<Command>,
    /// From `CMD`, likewise.
    pub cmd: Option<Command>,
    /// The command of `HEALTHCHECK`, likewise; null for `NONE`.
    pub healthcheck: Option<Command>,
}

/// A command, in exec form or shell form.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
#[allow(missing_docs, reason = "each is called what it is")]
pub enum Command {
    Exec(Vec<String>),
    Shell(String),
}
