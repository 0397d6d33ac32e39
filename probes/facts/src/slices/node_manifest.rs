//! What Node projects depend on, in brief.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Slice;
use crate::graph::{Override, Project, Unlisted, split_id};

impl Slice for Manifests {
    const PROBE: &str = "node_manifest";
    const NAME: &str = "manifests";
}

/// What each Node project depends on.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Manifests {
    /// The primary project.
    pub primary: Option<ProjectManifest>,
    /// The other projects, never members, in the same shape.
    pub others: Vec<ProjectManifest>,
    /// The version of the `native_modules` catalog.
    pub catalog_version: u32,
    /// What pnpm installs besides packages: itself, runtimes, and config dependencies that no lockfile lists.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unlisted: Vec<Unlisted>,
}

/// What one project depends on.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct ProjectManifest {
    /// The path of the package.json.
    pub path: String,
    /// Counts in that package.json, without its members'.
    pub direct_dependencies: DependencyCounts,
    /// `engines`; empty if that is a list.
    pub declared_engines: BTreeMap<String, String>,
    /// The number of `optionalDependencies`.
    pub optional_dependencies: usize,
    /// `bundleDependencies` in either spelling; `true` gives every runtime dependency.
    pub bundled_dependencies: Vec<String>,
    /// Those of `overrides`, `pnpm.overrides` (as `pnpm`) and `resolutions` that it has, each as written.
    /// `pnpm` also holds the `overrides` of `pnpm-workspace.yaml`, which win.
    pub overrides: BTreeMap<String, Value>,
    /// The lockfile that won.
    pub lockfile: Option<LockfileSummary>,
    /// The locked packages that hold native code.
    pub native_modules: NativeModules,
    /// The `name@version` of each package that the lockfile marks as running an install script; null
    /// where the format doesn't record that (npm 1, pnpm 9, Yarn, bun).
    pub install_scripts: Option<Vec<String>>,
}

/// How much a package.json declares.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct DependencyCounts {
    /// The number of `dependencies`.
    pub runtime: usize,
    /// The number of `devDependencies`.
    pub dev: usize,
}

/// A lockfile.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct LockfileSummary {
    /// The file's name.
    pub name: String,
    /// The version of its format, such as `3` or `9.0`; `1` for Yarn classic.
    pub version: Option<String>,
    /// The number of packages in the graph; null if the file was not read.
    pub package_count: Option<usize>,
}

/// The packages that hold native code.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct NativeModules {
    /// Whether either list has an entry.
    pub detected: bool,
    /// Every locked version of a package in the `native_modules` catalog, direct or not.
    pub packages: Vec<NativeModule>,
    /// Packages outside the catalog that depend on a tool for building or loading native code.
    pub suspected: Vec<Suspect>,
}

/// A package that is known to hold native code.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct NativeModule {
    /// The package.
    pub name: String,
    /// Its locked version.
    pub version: String,
    /// Its fields stand among these.
    #[serde(flatten)]
    pub needs: Needs,
    /// Whether only development needs it.
    pub dev: bool,
}

/// What a native module needs.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Needs {
    /// Whether installing compiles it, at least where no prebuilt binary fits. The catalog
    /// describes recent versions.
    pub requires_node_gyp: bool,
    /// Debian packages of the libraries that it needs, to be built or to run.
    pub system_deps_required: Vec<String>,
    /// Where its binary lands, from the package's folder.
    pub binary_artifacts_glob: Vec<String>,
    /// The version of its catalog entry.
    pub catalog_entry_version: u32,
}

/// A package that may hold native code.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Suspect {
    /// The package.
    pub name: String,
    /// Its locked version.
    pub version: String,
    /// The tools of the `native_build_tools` catalog that it depends on.
    pub evidence: Vec<String>,
}

impl Manifests {
    /// Every project, the primary one first.
    pub fn projects(&self) -> impl Iterator<Item = &ProjectManifest> {
        self.primary.iter().chain(&self.others)
    }
}

impl ProjectManifest {
    /// Puts into the project's graph what both tell: its overrides, and which packages are native or run a script.
    pub fn annotate(&self, project: &mut Project) {
        let known = self.native_modules.packages.iter().map(|module| (&module.name, &module.version));
        let suspected = self.native_modules.suspected.iter().map(|module| (&module.name, &module.version));
        let native: BTreeSet<_> = known.chain(suspected).collect();
        let scripted: Option<BTreeSet<_>> =
            self.install_scripts.as_ref().map(|ids| ids.iter().map(|id| split_id(id)).collect());
        for package in &mut project.packages {
            package.native = Some(native.contains(&(&package.name, &package.version)));
            package.install_script =
                scripted.as_ref().map(|scripted| scripted.contains(&(&package.name, Some(&package.version))));
        }
        for (field, selectors) in &self.overrides {
            flatten_overrides(&mut vec![field.clone()], selectors, &mut project.overrides);
        }
    }
}

/// npm nests an override in the packages that it is limited to.
fn flatten_overrides(within: &mut Vec<String>, selectors: &Value, overrides: &mut Vec<Override>) {
    for (selector, forced) in selectors.as_object().into_iter().flatten() {
        if let Some(specifier) = forced.as_str() {
            overrides.push(Override {
                selector: selector.clone(),
                within: within.clone(),
                specifier: specifier.to_owned(),
            });
        }
        within.push(selector.clone());
        flatten_overrides(within, forced, overrides);
        within.pop();
    }
}
