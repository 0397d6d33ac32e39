//! How each project is installed, built and tested.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Slice;

impl Slice for BuildPlan {
    const PROBE: &str = "build_plan";
    const NAME: &str = "build_plan";
}

/// How each project is installed, built and tested.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
pub struct BuildPlan {
    /// The main one first.
    pub projects: Vec<Plan>,
}

/// The plan of one project. A folder may hold several, and a workspace is one.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Plan {
    /// Its folder.
    pub path: String,
    /// Its purl type.
    pub ecosystem: String,
    /// A name from the `build_managers` catalog.
    pub manager: String,
    /// What it is to the repository.
    pub role: Role,
    /// What runs or compiles it.
    pub runtime: Option<Runtime>,
    /// What fetches its dependencies.
    pub install: Option<Command>,
    /// What builds it.
    pub build: Option<Command>,
    /// What runs its tests; null if it has none.
    pub test: Option<Command>,
    /// What checks its style.
    pub lint: Option<Command>,
    /// The files where its programs or its library start, ten at most.
    pub entry_points: Vec<String>,
}

/// What a project is to its repository.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// It has source of the product.
    Main,
    /// It builds the documentation.
    Docs,
    /// It shows how the product is used.
    Example,
    /// It tests the product from outside.
    E2e,
    /// It serves another project, as an asset pipeline or a set of linters does.
    Tooling,
}

/// A language's runtime or toolchain.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Runtime {
    /// Such as `node`, `python` or `rust`.
    pub name: String,
    /// As written: the pin that its tools obey, else the manifest's constraint.
    pub version: Option<String>,
    /// The file that gives the version.
    pub source: Option<String>,
}

/// A command for a shell.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Command {
    /// The command.
    pub run: String,
    /// The folder in which it runs.
    pub cwd: String,
    /// The file that it comes from, with `:` and a line if that is known; or `convention`, for its manager's usual command.
    pub source: String,
}
