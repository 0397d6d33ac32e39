//! Finds the packages of .NET projects: what their lockfiles list, or else what they declare.

mod folder;
mod lockfile;
mod msbuild;
mod packages_config;
mod reference;
#[cfg(test)]
mod tests;

use codegenie_probe_common::fixtures::{self, Fixtures};
use codegenie_sdk::{Host, Manifest, NoSlice, Probe, Report, Result};

use folder::{Folder, ProjectFolders};
use msbuild::Library;

const READS: &[&str] = &[
    "**/*.props",
    "**/*.targets",
    "**/*.csproj",
    "**/*.fsproj",
    "**/*.vbproj",
    "**/packages.config",
    "**/packages.*.config",
    "**/packages.lock.json",
    "**/packages.*.lock.json",
];

/// The files that a project may import.
const SHARED_FILES: &[&str] = READS.split_at(2).0;

/// The files that make their folder a project.
const OWN_FILES: &[&str] = READS.split_at(2).1;

/// The probe.
pub struct NugetManifest;

impl Probe for NugetManifest {
    type Slice = NoSlice;

    fn manifest() -> Manifest {
        Manifest::new("nuget_manifest", env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .graph("nuget")
            .applies_when(OWN_FILES)
            .reads(READS)
            .catalogs(&[fixtures::CATALOG])
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<NoSlice> {
        let fixtures = Fixtures::load(host)?;
        let mut files = host.files(OWN_FILES)?;
        files.retain(|file| !fixtures.hold(file));
        let library = Library::new(host.files(SHARED_FILES)?);
        let folders = Folder::read_all(host, report, &library, &files);
        let project_folders = ProjectFolders::new(&folders);
        let projects = folders.iter().filter_map(|folder| folder.describe(host, report, &project_folders)).collect();
        report.graph().projects = projects;
        Ok(NoSlice {})
    }
}
