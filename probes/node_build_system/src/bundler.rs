//! Decides which bundler builds a project.

use std::collections::BTreeMap;

use codegenie_probe_common::projects::Project;
use codegenie_probe_common::shell::{self, Command};
use codegenie_probe_common::{files_named, name_fits};
use codegenie_sdk::{Host, Result, path};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Bundler {
    name: String,
    commands: Vec<String>,
    config_files: Vec<String>,
    packages: Vec<String>,
}

pub(crate) struct Bundlers {
    catalog: Vec<Bundler>,
    /// The names of configuration files, by folder.
    configs: BTreeMap<String, Vec<String>>,
}

impl Bundlers {
    pub(crate) fn list(host: &impl Host) -> Result<Self> {
        let catalog: Vec<Bundler> = host.catalog_entries("bundlers")?;
        let mut configs = BTreeMap::<String, Vec<String>>::new();
        for file in files_named(host, catalog.iter().flat_map(|bundler| &bundler.config_files))? {
            configs.entry(path::parent(&file).to_owned()).or_default().push(path::file_name(&file).to_owned());
        }
        Ok(Self { catalog, configs })
    }

    pub(crate) fn of(&self, project: &Project) -> Option<String> {
        let build = shell::commands_of_script(&project.manifest.scripts, "build");
        let configs = self.configs.get(&project.folder).map_or(&[][..], Vec::as_slice);
        let is_dependency =
            |bundler: &Bundler| bundler.packages.iter().any(|package| project.manifest.declares(package));
        // A bundler that is used as a library is run as `node esbuild.config.js` or the like.
        let runs_file_of = |bundler: &Bundler, command: &Command| {
            matches!(command.words[0].as_str(), "node" | "tsx" | "ts-node" | "bun")
                && is_dependency(bundler)
                && command.words[1..].iter().any(|word| {
                    !word.starts_with('-')
                        && word.contains(['.', '/'])
                        && word.split(['.', '/', '-']).any(|part| part == bundler.name)
                })
        };
        let is_run = |bundler: &&Bundler| {
            build.iter().any(|command| command.runs_any(&bundler.commands) || runs_file_of(bundler, command))
        };
        let is_configured = |bundler: &&Bundler| {
            bundler.config_files.iter().any(|pattern| configs.iter().any(|name| name_fits(pattern, name)))
        };
        let is_declared = |bundler: &&Bundler| build.is_empty() && is_dependency(bundler);
        let all = || self.catalog.iter();
        all()
            .find(is_run)
            .or_else(|| all().find(is_configured))
            .or_else(|| all().find(is_declared))
            .map(|bundler| bundler.name.clone())
    }
}
