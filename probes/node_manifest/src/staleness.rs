//! Notices a lockfile that no longer gives what a `package.json` asks for.

use codegenie_facts::graph::DependencyType;
use codegenie_probe_common::entries::{Declared, Target, Unmet, report_unmet};
use codegenie_probe_common::package_json::{Catalogs, PackageJson};
use codegenie_probe_common::projects::Lockfile;
use codegenie_sdk::{Report, path};

use crate::lock::Lock;
use crate::overrides::Overrides;
use crate::pnpm_settings::PnpmSettings;
use crate::request;
use crate::workspace::Workspace;

/// What pnpm is told to force in order to drop a dependency.
const DROPPED: &str = "-";

pub(crate) fn check(
    report: &mut Report,
    pnpm: &PnpmSettings,
    kind: Lockfile,
    workspace: &Workspace<'_>,
    lock: &Lock,
    declared: &[Vec<Declared>],
) {
    let root = &workspace.project.manifest;
    let (catalogs, fields): (_, &[&str]) = match kind {
        Lockfile::Npm | Lockfile::NpmShrinkwrap => (&lock.catalogs, &["overrides"]),
        Lockfile::Yarn => (&lock.catalogs, &["resolutions"]),
        Lockfile::Pnpm => (&pnpm.catalogs, &["pnpm", "resolutions"]),
        Lockfile::Bun | Lockfile::BunBinary => (&root.catalogs, &["overrides", "resolutions"]),
    };
    let tables = fields.iter().filter_map(|field| root.forced.get(*field));
    let overrides = Overrides::new(tables.chain([&pnpm.overrides]));
    let judge = Judge { kind, root, lock, catalogs, overrides };

    let mut unmet = Vec::new();
    for (member, declared) in workspace.members.iter().zip(declared) {
        for listings in declared.chunk_by(|a, b| a.name == b.name) {
            unmet.extend(judge.unmet(member.manifest, listings).map(|range| Unmet {
                manifest: path::join(member.folder, "package.json"),
                wanted: format!("{}@{range}", listings[0].name),
                line: None,
            }));
        }
    }
    report_unmet(report, &workspace.lockfile_path(kind), "it", unmet);
}

struct Judge<'a> {
    kind: Lockfile,
    root: &'a PackageJson,
    lock: &'a Lock,
    catalogs: &'a Catalogs,
    overrides: Overrides<'a>,
}

impl<'a> Judge<'a> {
    /// The range that is not met, for a name that `manifest` lists in one section or several.
    fn unmet(&self, manifest: &PackageJson, listings: &'a [Declared]) -> Option<&'a str> {
        let listed_as = |kind| listings.iter().find(|one| one.kind == kind);
        let sections = [DependencyType::Dev, DependencyType::Optional, DependencyType::Runtime];
        let mut installed: Vec<&Declared> = sections.into_iter().filter_map(listed_as).collect();
        // npm goes by the first of these sections. The others differ from one release to the next.
        if self.is_npm() {
            installed.truncate(1);
        }
        let first = installed.first()?;
        (!installed.iter().any(|one| self.is_met(manifest, one))).then(|| self.range(first))
    }

    fn is_npm(&self) -> bool {
        matches!(self.kind, Lockfile::Npm | Lockfile::NpmShrinkwrap)
    }

    fn range(&self, declared: &'a Declared) -> &'a str {
        self.catalogs.range(&declared.name, declared.specifier.as_deref().unwrap_or_default())
    }

    fn is_met(&self, manifest: &PackageJson, declared: &'a Declared) -> bool {
        let target = declared.entries.first().map(|&entry| &self.lock.graph.entries[entry].target);
        let range = self.range(declared);
        if target.map_or(declared.kind == DependencyType::Optional, |target| request::is_met(range, target)) {
            return true;
        }
        let name = &declared.name;
        let is_recorded = self.lock.overridden.as_ref().is_none_or(|names| names.contains(name));
        let forced = self.overrides.forced(manifest.name.as_deref(), name, range);
        is_recorded && forced.into_iter().any(|forced| self.is_reflected(name, forced, target))
    }

    fn is_reflected(&self, name: &str, forced: &str, target: Option<&Target>) -> bool {
        // `$a` is whatever the project asks of `a`.
        let tables = [&self.root.dev_dependencies, &self.root.optional_dependencies, &self.root.dependencies];
        let forced = match forced.strip_prefix('$') {
            Some(other) => tables.iter().find_map(|table| table.get(other)).map(String::as_str),
            None => Some(forced),
        };
        match (forced.map(|forced| self.catalogs.range(name, forced).trim()), target) {
            // To npm, these leave the declared range as it is.
            (Some("" | "*"), _) if self.is_npm() => false,
            (Some(DROPPED), target) => target.is_none() && self.kind == Lockfile::Pnpm,
            (Some(forced), Some(target)) => request::is_met(forced, target),
            (Some(forced), None) => request::is_local(forced),
            (None, _) => false,
        }
    }
}
