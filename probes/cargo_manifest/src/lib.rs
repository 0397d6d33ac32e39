//! Finds the packages of Cargo workspaces. A project is a workspace, or a crate that is in none.

mod crates;
mod declaration;
mod folders;
mod locked;
mod lockfile;
mod manifest;
mod matching;
mod staleness;
#[cfg(test)]
mod tests;
mod undeclared;
mod unlocked;
mod values;
mod workspace;

use std::collections::BTreeSet;

use codegenie_probe_common::fixtures::{self, Fixtures, Vendors};
use codegenie_sdk::graph::Project;
use codegenie_sdk::{Host, Manifest, NoSlice, Probe, Report, Result, path};

use crates::{Crates, Group};
use locked::LockedNames;
use lockfile::Lockfile;

const FILES: &[&str] = &["**/Cargo.toml", "**/Cargo.lock"];

/// The probe.
pub struct CargoManifest;

impl Probe for CargoManifest {
    type Slice = NoSlice;

    fn manifest() -> Manifest {
        Manifest::new("cargo_manifest", env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .graph("cargo")
            .applies_when(FILES)
            .reads(FILES)
            .catalogs(&[fixtures::CATALOG])
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<NoSlice> {
        let files = host.files(FILES)?;
        let crates = Crates::read(host, &files);
        let groups = crates.groups(&own_files(&Fixtures::load(host)?, &files));

        let mut projects = Vec::new();
        let mut locked_names = LockedNames::new();
        let with_lockfile = groups.iter().filter(|group| group.has_lockfile);
        let all_locked = with_lockfile.clone().flat_map(|group| &group.members).copied().collect();
        for group in with_lockfile {
            let mut project = match Lockfile::read(host, report, group.folder) {
                Some(lockfile) => locked::project(report, &crates, group, &lockfile, &all_locked, &mut locked_names),
                None => unlocked::project(&crates, group, None),
            };
            project.lockfile = Some(lockfile::FILE.to_owned());
            projects.push(with_manifests(project, report, &crates, group));
        }
        for group in groups.iter().filter(|group| !group.has_lockfile) {
            // A crate that is another project's path dependency keeps only what that one doesn't lock.
            let locked = locked_names.get(group.folder).filter(|_| group.members == [group.folder]);
            if locked.is_some_and(|locked| crates.declares_only(group.folder, locked)) {
                report.graph().other_files.push(path::join(group.folder, manifest::FILE));
            } else {
                projects.push(with_manifests(unlocked::project(&crates, group, locked), report, &crates, group));
            }
        }
        projects.sort_by_cached_key(|project| (path::depth(&project.path), project.path.clone()));
        report.graph().projects = projects;
        Ok(NoSlice {})
    }
}

/// Those that are neither test data nor vendored. The others make no project, but may be members of one.
fn own_files<'a>(fixtures: &Fixtures, files: &'a [String]) -> Vec<&'a str> {
    let vendors = Vendors::beside(files);
    let is_own = |file: &&str| !fixtures.hold(file) && !vendors.hold(file);
    files.iter().map(String::as_str).filter(is_own).collect()
}

/// Accounts for the group's manifests, reports the broken ones, and adds what they say of sources.
fn with_manifests(mut project: Project, report: &mut Report, crates: &Crates, group: &Group) -> Project {
    let mut other_sources = BTreeSet::new();
    for &folder in &group.members {
        let file = path::join(folder, manifest::FILE);
        let read = crates.outcome(folder).and_then(|outcome| report.accept("cargo_toml", &file, outcome));
        let Some(manifest) = read else { continue };
        project.account_for(path::relative(group.folder, &file));
        let redirected = manifest.declarations.iter().filter(|one| one.request.has_own_registry);
        other_sources.extend(redirected.map(|one| one.request.package.clone()));
        if folder == group.folder {
            project.overrides = manifest.patches.iter().map(manifest::Patch::to_override).collect();
        }
    }
    project.other_sources = other_sources.into_iter().collect();
    project
}
