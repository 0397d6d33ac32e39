//! How Node projects are installed and built.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Slice;

impl Slice for BuildSystem {
    const PROBE: &str = "node_build_system";
    const NAME: &str = "build_system";
}

/// How each Node project is installed and built. The top-level fields describe the primary project.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct BuildSystem {
    /// Its fields stand among these.
    #[serde(flatten)]
    pub primary: Build,
    /// The other projects, never members, in the same shape.
    pub other_projects: Vec<Build>,
}

/// How one project is installed and built.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
pub struct Build {
    /// The project's folder; null if the repository has none.
    pub path: Option<String>,
    /// By lockfile, in the order `bun.lock`, `bun.lockb`, `pnpm-lock.yaml`, `yarn.lock`,
    /// `npm-shrinkwrap.json`, `package-lock.json`; with none, by `packageManager` or else
    /// `devEngines.packageManager`. Yarn's kind comes from the lockfile's content, then those fields, then
    /// `.yarnrc.yml`, `.yarn/` or `.pnp.cjs`.
    pub package_manager: Option<Manager>,
    /// From `packageManager` or else `devEngines.packageManager`, without its hash, if that names the same
    /// manager. It may be a range.
    pub package_manager_version: Option<String>,
    /// The lockfiles that lost.
    pub additional_lockfiles: Vec<String>,
    /// The install that keeps to the lockfile, such as `npm ci`; a plain one where there is no lockfile.
    pub install_command: Option<String>,
    /// `engines.node`, or else Node's version in `devEngines.runtime`.
    pub node_version_constraint: Option<String>,
    /// As written in the first of `.nvmrc`, `.node-version`, `.tool-versions`, `volta.node` and
    /// `mise.toml`, in the project's folder or else the nearest one above it.
    pub node_version_pinned: Option<String>,
    /// What `node --version` printed on the scanning machine; null under `--no-exec`.
    pub node_version_resolved_locally: Option<String>,
    /// `scripts`, as written.
    pub commands: BTreeMap<String, String>,
    /// A name from the `bundlers` catalog: the one that the `build` script runs, else one with a
    /// configuration file, else, if there is no `build` script, one among the dependencies.
    pub bundler: Option<String>,
    /// From the project's `tsconfig.json`.
    pub typescript: Option<TypeScript>,
    /// `files` of package.json, in its order.
    pub output_artifacts: Vec<String>,
}

/// A package manager for Node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs, reason = "each is called what it is")]
pub enum Manager {
    Bun,
    Pnpm,
    YarnClassic,
    YarnBerry,
    Npm,
}

/// A project's TypeScript settings.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct TypeScript {
    /// The path of the `tsconfig.json`.
    pub compiler_options_path: String,
    /// Its `compilerOptions`, laid over those of the files that it extends. Values are as written.
    pub resolved_compiler_options: Map<String, Value>,
    /// The paths of the projects that it references, in its order.
    pub references: Vec<String>,
}

impl Build {
    /// The script of that name, unless it is blank, or the one that `npm init` writes to say that there is no test.
    pub fn script(&self, name: &str) -> Option<&str> {
        let script = self.commands.get(name)?;
        (!script.trim().is_empty() && !script.contains("no test specified")).then_some(script)
    }
}

impl Manager {
    /// Its name, as the document spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::YarnClassic => "yarn-classic",
            Self::YarnBerry => "yarn-berry",
            other => other.program(),
        }
    }

    /// The program that runs it.
    pub fn program(self) -> &'static str {
        match self {
            Self::Bun => "bun",
            Self::Pnpm => "pnpm",
            Self::YarnClassic | Self::YarnBerry => "yarn",
            Self::Npm => "npm",
        }
    }
}
