//! Finds the packages of Go modules. Each `go.mod` is a project, since it lists all that its module needs.

mod go_mod;
mod go_sum;
mod project;
mod replacements;
mod syntax;
#[cfg(test)]
mod tests;
mod workspace;

use codegenie_probe_common::fixtures::{self, Fixtures, Vendors};
use codegenie_sdk::{Host, Manifest, NoSlice, Probe, Report, Result, path};

use go_mod::Modules;
use workspace::Workspaces;

/// The probe.
pub struct GoManifest;

impl Probe for GoManifest {
    type Slice = NoSlice;

    fn manifest() -> Manifest {
        Manifest::new("go_manifest", env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .graph("golang")
            .applies_when(&["**/go.mod", "**/go.work"])
            .reads(&["**/go.mod", "**/go.sum", "**/go.work", "**/go.work.sum"])
            .catalogs(&[fixtures::CATALOG])
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<NoSlice> {
        let files = own_files(host)?;
        let named = |name| files.iter().map(String::as_str).filter(move |file| path::file_name(file) == name);
        let modules: Modules = named(go_mod::FILE).map(|file| go_mod::read(host, report, file)).collect();
        let workspaces = Workspaces::read(host, report, named(workspace::FILE), &modules);
        for folder in named(go_mod::FILE).map(path::parent) {
            project::add(host, report, folder, modules[folder].as_ref(), workspaces.using(folder));
        }
        Ok(NoSlice {})
    }
}

/// Each `go.mod` and `go.work` that is neither test data nor vendored, from the root down.
fn own_files(host: &impl Host) -> Result<Vec<String>> {
    let files = Fixtures::load(host)?.named(host, [go_mod::FILE, workspace::FILE])?;
    let vendors = Vendors::beside(&files);
    let mut own: Vec<String> = files.iter().filter(|file| !vendors.hold(file)).cloned().collect();
    own.sort_by_cached_key(|file| path::depth(file));
    Ok(own)
}
