//! What Python projects depend on, in brief.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Slice;

impl Slice for PythonManifests {
    const PROBE: &str = "python_manifest";
    const NAME: &str = "python_manifests";
}

/// What each Python project depends on.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct PythonManifests {
    /// Each folder with a `pyproject.toml` that declares a project, or with a `requirements*.txt`,
    /// the shallowest first. A member of a uv workspace is part of its project.
    pub projects: Vec<PythonProject>,
}

/// What one project depends on.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct PythonProject {
    /// Its folder.
    pub path: String,
    /// By lockfile, else by the `[tool.*]` tables of `pyproject.toml`, else `pip`.
    pub manager: Manager,
    /// `requires-python`, or Poetry's `python`.
    pub requires_python: Option<String>,
    /// `uv.lock` or `poetry.lock`.
    pub lockfile: Option<LockfileSummary>,
    /// What it and its members declare. Constraints and build requirements are left out.
    pub dependencies: Vec<Dependency>,
    /// The names that `tool.uv.sources`, or Poetry's `source`, takes from elsewhere than the default index. Left out if there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_sources: Vec<String>,
}

/// A package manager for Python.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each is called what it is")]
pub enum Manager {
    Uv,
    Poetry,
    Pip,
}

/// A lockfile.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct LockfileSummary {
    /// The file's name.
    pub name: String,
    /// The version of its format.
    pub version: Option<String>,
    /// The number of packages in the graph; null if the file could not be read.
    pub package_count: Option<usize>,
}

/// A declared dependency.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema)]
pub struct Dependency {
    /// Its name, normalised by PEP 503.
    pub name: String,
    /// Its versions, without spaces, extras, markers, hashes or brackets, or its address; null if any will do.
    pub specifier: Option<String>,
    /// `main`, or the name of its extra or dependency group. A requirements file has only `main`.
    pub group: String,
    /// The file that declares it.
    pub file: String,
}

impl Manager {
    /// Its name, as the document spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Uv => "uv",
            Self::Poetry => "poetry",
            Self::Pip => "pip",
        }
    }
}
