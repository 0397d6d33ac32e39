//! The catalog of settings.

use codegenie_sdk::{Host, Result};
use serde::Deserialize;

use crate::words::folded;

pub(crate) const NAME: &str = "install_settings";

/// Whose settings a key is among.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Tool {
    Npm,
    PackageJson,
    Yarn,
    Bun,
    Pip,
    Uv,
    Python,
    Conda,
    CargoToml,
    Cargo,
    Composer,
    Bundler,
    Jvm,
    Gradle,
    Nuget,
    Terraform,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Effect {
    /// One address, without which packages come from the default registry.
    DefaultSource,
    Source,
    /// Addresses with white space between them.
    ListedSource,
    /// Any text, with addresses among it.
    Addresses,
    /// A table with a `url` and perhaps a `name`.
    Index,
    BuiltInSource,
    DefaultOff,
    ComposerRepositories,
    PipOptions,
    TerraformSource,
    /// A table with a `git`, `url`, `path`, `registry` or `index`, under a package's name.
    Replacement,
    NpmOverride,
    PythonOverride,
    /// Python's `name @ address`.
    Requirement,
    Folder,
    Unverified,
    /// A check that is off without the setting.
    Verified,
    TrustedHost,
    Certificate,
    /// `true` keeps scripts from running.
    ScriptsOff,
    /// `false` keeps scripts from running.
    ScriptsOn,
    AllBuilds,
    WheelsOnly,
    AllowedBuild,
    DeniedBuild,
    /// `true` or `false`, under a package's name.
    BuildSwitch,
    ConfigDependency,
    Command,
    BuildTool,
    ManagerCode,
    ManagerAddress,
}

#[derive(Deserialize)]
pub(crate) struct Entry {
    tool: Tool,
    pub(crate) effect: Effect,
    keys: Vec<String>,
    #[serde(default)]
    pub(crate) except: Vec<String>,
}

pub(crate) struct Catalog {
    entries: Vec<Entry>,
    patterns: Vec<Pattern>,
}

/// One key of an entry.
pub(crate) struct Pattern {
    entry: usize,
    /// Folded.
    pub(crate) parts: Vec<String>,
}

impl Catalog {
    pub(crate) fn load(host: &impl Host) -> Result<Self> {
        let entries: Vec<Entry> = host.catalog_entries(NAME)?;
        let mut patterns = Vec::new();
        for (entry, Entry { tool, keys, .. }) in entries.iter().enumerate() {
            let separates = |letter| letter == '.' && *tool != Tool::Jvm;
            let pattern = |key: &String| Pattern { entry, parts: key.split(separates).map(folded).collect() };
            patterns.extend(keys.iter().map(pattern));
        }
        Ok(Self { entries, patterns })
    }

    /// Whether `text` is worth parsing. This is only for tools that take a key in one spelling.
    pub(crate) fn may_apply(&self, tool: Tool, text: &str) -> bool {
        let keys = self.entries.iter().filter(|entry| entry.tool == tool).flat_map(|entry| &entry.keys);
        let mut markers: Vec<&str> = keys.filter_map(|key| key.split(['.', '*']).next()).collect();
        markers.sort_unstable();
        markers.dedup();
        let has_escape = text.split('\\').skip(1).any(|escaped| escaped.starts_with(['u', 'U', 'x', '\n']));
        has_escape || markers.iter().any(|marker| text.contains(marker))
    }

    pub(crate) fn entry(&self, pattern: &Pattern) -> &Entry {
        &self.entries[pattern.entry]
    }

    pub(crate) fn of(&self, tool: Tool) -> impl Iterator<Item = &Pattern> {
        self.patterns.iter().filter(move |pattern| self.entries[pattern.entry].tool == tool)
    }
}
