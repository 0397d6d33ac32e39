//! Picks the packages that hold native code out of a graph.

use std::collections::BTreeMap;

use codegenie_facts::graph::{Package, Project};
use codegenie_facts::slices::node_manifest::{NativeModule, NativeModules, Needs, Suspect};
use codegenie_probe_common::sorted;
use codegenie_sdk::{Context, Report, Result, path};
use serde::Deserialize;

use crate::reference;

pub(crate) struct NativeCatalog {
    pub(crate) version: u32,
    modules: BTreeMap<String, Needs>,
    /// Each tool, with the packages that depend on it for other reasons.
    tools: BTreeMap<String, Vec<String>>,
}

impl NativeCatalog {
    pub(crate) fn load(context: &impl Context) -> Result<Self> {
        #[derive(Deserialize)]
        struct Catalog {
            catalog_version: u32,
            entries: Vec<Module>,
        }
        #[derive(Deserialize)]
        struct Module {
            name: String,
            #[serde(flatten)]
            needs: Needs,
        }
        #[derive(Deserialize)]
        struct Tool {
            name: String,
            #[serde(default)]
            except_for: Vec<String>,
        }
        let catalog: Catalog =
            serde_json::from_str(&context.catalog("native_modules").ok_or("the native_modules catalog is missing")?)?;
        Ok(Self {
            version: catalog.catalog_version,
            modules: catalog.entries.into_iter().map(|module| (module.name, module.needs)).collect(),
            tools: context
                .catalog_entries::<Tool>("native_build_tools")?
                .into_iter()
                .map(|tool| (tool.name, tool.except_for))
                .collect(),
        })
    }

    pub(crate) fn find(&self, report: &mut Report, graph: &Project) -> NativeModules {
        let known = graph.packages.iter().filter_map(|package| {
            let needs = self.modules.get(&package.name)?.clone();
            Some(NativeModule {
                name: package.name.clone(),
                version: package.version.clone(),
                needs,
                dev: package.dev == Some(true),
            })
        });
        let packages: Vec<_> = known.collect();
        let suspected: Vec<_> = graph.packages.iter().filter_map(|package| self.suspect(package)).collect();
        if graph.lockfile.is_none() {
            self.warn_of_unlocked(report, graph);
        }
        NativeModules { detected: !packages.is_empty() || !suspected.is_empty(), packages, suspected }
    }

    fn suspect(&self, package: &Package) -> Option<Suspect> {
        let names = package.known_dependencies().iter().map(|id| reference::split(id).0);
        let evidence = sorted(
            names
                .filter(|&name| self.tools.get(name).is_some_and(|except| !except.contains(&package.name)))
                .map(str::to_owned),
        );
        let is_new = !evidence.is_empty()
            && !self.modules.contains_key(&package.name)
            && !self.tools.contains_key(&package.name);
        is_new.then(|| Suspect { name: package.name.clone(), version: package.version.clone(), evidence })
    }

    /// Without this, `detected: false` would pass for "none".
    fn warn_of_unlocked(&self, report: &mut Report, graph: &Project) {
        for importer in &graph.importers {
            let unlocked = importer.dependencies.iter().filter(|dependency| dependency.resolved.is_none());
            let names = unlocked.map(|dependency| dependency.name.as_str());
            let native = sorted(names.filter(|&name| self.modules.contains_key(name)));
            if !native.is_empty() {
                let message = format!(
                    "it declares native modules, which are not listed because no lockfile gives their versions: {}",
                    native.join(", ")
                );
                report.warn("native_modules.not_locked", &path::join(&importer.path, "package.json"), message);
            }
        }
    }
}
