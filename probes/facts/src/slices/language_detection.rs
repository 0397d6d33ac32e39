//! Languages, frameworks and the workspace.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Slice;

impl Slice for LanguageStack {
    const PROBE: &str = "language_detection";
    const NAME: &str = "language_stack";
}

/// The languages and frameworks in use, and the layout of the workspace.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct LanguageStack {
    /// The number of files in each language of the `languages` catalog, fixtures included.
    pub counts: BTreeMap<String, usize>,
    /// The programming language with most files; never markup, data or prose.
    pub primary: Option<String>,
    /// The frameworks of the `frameworks` catalog that any project or member depends on.
    pub framework_hints: Vec<String>,
    /// The workspace of the primary project.
    pub monorepo: Option<Monorepo>,
}

/// A workspace.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Monorepo {
    /// The first of these that has a marker.
    pub tool: MonorepoTool,
    /// The files that show a workspace. A `pnpm-workspace.yaml` with only settings is none.
    pub markers: Vec<String>,
    /// The members' folders.
    pub members: Vec<String>,
}

/// What manages a workspace.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs, reason = "each is called what it is")]
pub enum MonorepoTool {
    Turbo,
    Nx,
    Lerna,
    PnpmWorkspaces,
    Workspaces,
}

impl MonorepoTool {
    /// Its name, as the document spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Turbo => "turbo",
            Self::Nx => "nx",
            Self::Lerna => "lerna",
            Self::PnpmWorkspaces => "pnpm-workspaces",
            Self::Workspaces => "workspaces",
        }
    }
}
