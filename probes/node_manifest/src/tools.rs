//! Notes what pnpm installs besides packages, and watches where it downloads that from.

use std::collections::BTreeSet;

use codegenie_facts::graph::{Role, Unlisted};
use codegenie_probe_common::projects::Lockfile;
use codegenie_probe_common::sorted;
use codegenie_sdk::findings::{Finding, Kind, Severity};
use codegenie_sdk::{Manifest, Report, path};

use crate::lock::{Lock, Tool};
use crate::lockfile::pnpm::WORKSPACE_FILE;
use crate::pnpm_settings::PnpmSettings;
use crate::workspace::Workspace;

const DOWNLOAD: &str = "package.tool_download";

pub(crate) fn declare(manifest: Manifest) -> Manifest {
    let kind = Kind::new(Severity::Medium, "`pnpm-lock.yaml` takes a runtime, or pnpm itself, from a new place.")
        .with_help("It runs every script of the project. Check that the address is its publisher's, or your mirror's.");
    manifest.finding(DOWNLOAD, kind.only_when_new())
}

/// The tools of `lock`, and those that the workspace asks for and it lacks.
pub(crate) fn unlisted(workspace: &Workspace<'_>, pnpm: &PnpmSettings, lock: &Lock) -> Vec<Unlisted> {
    let note = |file: String, name: &str, version: &str| Unlisted::new(file, name, Some(version.into()), Role::Tool);
    let locked = |tool: &Tool| note(workspace.lockfile_path(Lockfile::Pnpm), &tool.name, &tool.version);

    let mut asked = Vec::new();
    for member in &workspace.members {
        let manifest = || path::join(member.folder, "package.json");
        asked.extend(member.runtimes().map(|(name, range)| note(manifest(), name, range)));
    }
    let project = workspace.project;
    if workspace.base == project.folder {
        let tables =
            [("package.json", &project.manifest.config_dependencies), (WORKSPACE_FILE, &pnpm.config_dependencies)];
        for (file, table) in tables {
            asked.extend(table.iter().map(|(name, version)| note(project.file(file), name, version)));
        }
    }
    let config_names = lock.config_dependencies.iter().map(|declared| &declared.name);
    let known: BTreeSet<&String> = lock.tools.iter().map(|tool| &tool.name).chain(config_names).collect();
    asked.retain(|one| !known.contains(&one.name));
    lock.tools.iter().map(locked).chain(asked).collect()
}

pub(crate) fn report_downloads(report: &mut Report, workspace: &Workspace<'_>, tools: &[Tool]) {
    for tool in tools {
        for place in sorted(tool.addresses.iter().map(|address| place(address, &tool.version))) {
            let message = format!("pnpm downloads `{}` from {place}", tool.name);
            let lockfile = workspace.lockfile_path(Lockfile::Pnpm);
            report.add_finding(Finding::new(DOWNLOAD, lockfile, format!("{} {place}", tool.name), message));
        }
    }
}

/// What stays of an address from one platform and release to the next, without its user and query.
fn place(address: &str, version: &str) -> String {
    let address = address.split(['?', '#']).next().unwrap_or(address);
    let Some((scheme, rest)) = address.split_once("://") else { return address.to_owned() };
    // A client takes a backslash for a slash.
    let rest = rest.replace('\\', "/");
    let (authority, file) = rest.split_once('/').unwrap_or((&rest, ""));
    let host = authority.rsplit('@').next().unwrap_or(authority);
    let folders = file.split_inclusive('/').filter(|name| name.ends_with('/'));
    let is_plain = version.contains('.') && nodejs_semver::Version::parse(version).is_ok();
    let any_release = |name: &str| if is_plain { name.replace(version, "*") } else { name.to_owned() };
    format!("{scheme}://{host}/{}", folders.map(any_release).collect::<String>())
}
