//! Finds the packages of Composer projects: those that `composer.lock` lists, or else what `composer.json` declares.

mod constraint;
mod graph;
mod lockfile;
mod manifest;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use codegenie_probe_common::fixtures::{self, Fixtures, Vendors};
use codegenie_sdk::graph::Project;
use codegenie_sdk::{Confidence, Host, Manifest, NoSlice, Probe, Repo, Report, Result, caps, path};

use manifest::{ComposerJson, Manifests};

const MANIFEST: &str = "composer.json";
const LOCKFILE: &str = "composer.lock";
const FILES: &[&str] = &["**/composer.json", "**/composer.lock"];

/// The probe.
pub struct ComposerManifest;

impl Probe for ComposerManifest {
    type Slice = NoSlice;

    fn manifest() -> Manifest {
        Manifest::new("composer_manifest", env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .graph("composer")
            .applies_when(FILES)
            .reads(FILES)
            .catalogs(&[fixtures::CATALOG])
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<NoSlice> {
        let files = project_files(host)?;
        let manifests = Manifests::read(host, report, files.iter().filter(|file| path::file_name(file) == MANIFEST));
        let mut folders: Vec<&str> =
            BTreeSet::from_iter(files.iter().map(|file| path::parent(file))).into_iter().collect();
        folders.sort_by_key(|folder| path::depth(folder));
        for folder in folders {
            let is_locked = files.contains(&path::join(folder, LOCKFILE));
            let manifest = manifests.in_folder(folder);
            if !is_locked && manifest.is_none() {
                continue;
            }
            let locked = is_locked.then(|| read_locked(host, report, folder, manifest)).flatten();
            let mut project = locked.unwrap_or_else(|| graph::declared(folder, &manifests));
            project.lockfile = is_locked.then(|| LOCKFILE.to_owned());
            if manifest.is_some() {
                project.account_for(MANIFEST);
            }
            report.add_project(project);
        }
        Ok(NoSlice {})
    }
}

/// The manifests and lockfiles that are neither test data nor installed by Composer.
fn project_files(host: &impl Host) -> Result<BTreeSet<String>> {
    let fixtures = Fixtures::load(host)?;
    let files = host.files(FILES)?;
    let vendors = Vendors::beside(&files);
    Ok(files.iter().filter(|file| !fixtures.hold(file) && !vendors.hold(file)).cloned().collect())
}

/// The project as its lockfile has it, unless that is broken.
fn read_locked(
    repo: &impl Repo,
    report: &mut Report,
    folder: &str,
    manifest: Option<&ComposerJson>,
) -> Option<Project> {
    let file = path::join(folder, LOCKFILE);
    let lock = repo.read_text(&file, caps::LOCKFILE).and_then(|text| lockfile::parse(&text));
    let lock = report.accept("composer_lock", &file, lock)?;
    let mut project = graph::locked(folder, &lock, manifest);
    let Some(manifest) = manifest else { return Some(project) };

    let unmet = lock.unmet(manifest);
    if !unmet.is_empty() {
        let message = format!("it does not meet what {} requires: {}", path::join(folder, MANIFEST), unmet.join(", "));
        report.warn("lockfile.out_of_date", &file, message).lower(Confidence::Low);
    }
    if let Some((entry, missing)) = lock.first_missing(manifest) {
        let gap = format!("{} needs {missing}, which is not listed", entry.name);
        report.warn("composer_lock.incomplete", (&file, entry.line), &gap).lower(Confidence::Low);
        project.incomplete = Some(format!("in {LOCKFILE}, {gap}"));
    }
    Some(project)
}
