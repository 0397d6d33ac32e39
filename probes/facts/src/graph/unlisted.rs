//! What a file declares, and is no package of its project.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A name that a file declares, and that is no package: a tool, or what only some builds take.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Unlisted {
    /// The file that declares it, from the repository's root.
    pub path: String,
    /// Its name, written like a package's.
    pub name: String,
    /// What the file asks for.
    pub specifier: Option<String>,
    /// What it is declared as.
    pub role: Role,
}

/// Why a declared name is no package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// It builds or tests the project, as a plugin or a build backend does.
    Tool,
    /// Only a profile that is off by default depends on it.
    Profile,
    /// The project takes settings or versions from it, as from a parent or a BOM.
    Settings,
}

/// What the projects declare besides their packages.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
pub struct UnlistedNames {
    /// By file and name.
    pub unlisted: Vec<Unlisted>,
}

impl Unlisted {
    /// What the file at `path` declares.
    pub fn new(path: impl Into<String>, name: impl Into<String>, specifier: Option<String>, role: Role) -> Self {
        Self { path: path.into(), name: name.into(), specifier, role }
    }
}
