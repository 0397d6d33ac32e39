//! What Python projects depend on, in brief.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Slice;
use crate::graph::Unlisted;

impl Slice for PythonManifests {
    const PROBE: &str = "python_manifest";
    const NAME: &str = "python_manifests";
}

/// What each Python project depends on.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct PythonManifests {
    /// Each folder with a `pyproject.toml` or `setup.cfg` that declares a project, a `Pipfile`, a lockfile or
    /// requirements files, the shallowest first. A member of a uv workspace is part of its project.
    pub projects: Vec<PythonProject>,
    /// Build requirements, and what tox and Hatch install, by file and name. Left out if there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unlisted: Vec<Unlisted>,
}

/// What one project depends on.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct PythonProject {
    /// Its folder.
    pub path: String,
    /// By lockfile, else by the `[tool.*]` tables of `pyproject.toml`, else `pipenv` with a `Pipfile`, else `pip`.
    pub manager: Manager,
    /// `requires-python`, Poetry's `python`, or `python_requires` in `setup.cfg`.
    pub requires_python: Option<String>,
    /// The first that it has of `uv.lock`, `poetry.lock`, `pdm.lock`, `Pipfile.lock`, `pylock.toml` and `pylock.*.toml`.
    pub lockfile: Option<LockfileSummary>,
    /// Its further lockfiles, and the requirements files that a tool generated. Left out if there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_lockfiles: Vec<LockfileSummary>,
    /// What it and its members declare. Constraints and build requirements are left out. A generated requirements file stands for its `.in` file.
    pub dependencies: Vec<Dependency>,
    /// The names that `tool.uv.sources`, Poetry's `source` or a `Pipfile`'s `index` takes from elsewhere than the default index. Left out if there are none.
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
    Pdm,
    Pipenv,
}

/// A lockfile.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct LockfileSummary {
    /// The file, from the project's folder.
    pub name: String,
    /// The version of its format.
    pub version: Option<String>,
    /// The number of packages that it gives the graph; null if the file could not be read.
    pub package_count: Option<usize>,
}

/// A declared dependency.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema)]
pub struct Dependency {
    /// Its name, normalised by PEP 503.
    pub name: String,
    /// Its versions, without spaces, extras, markers, hashes or brackets, or its address; null if any will do.
    pub specifier: Option<String>,
    /// `main`, or the name of its extra, dependency group or `Pipfile` category. A requirements file has only `main`.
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
            Self::Pdm => "pdm",
            Self::Pipenv => "pipenv",
        }
    }
}
