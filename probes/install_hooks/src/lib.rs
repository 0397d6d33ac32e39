//! Finds the files that run, or change what runs, when a project is installed or built.
//! It reads none of them: the host tells when one is edited.

mod build_files;
mod compiled;
mod composer;
mod findings;
mod node;
mod patches;
mod properties;
mod python;
mod rules;
#[cfg(test)]
mod tests;
mod tree;
mod wrappers;

use codegenie_probe_common::fixtures;
use codegenie_sdk::{Host, Manifest, NoSlice, Probe, Report, Result};

use findings::Findings;
use tree::Tree;

/// The probe.
pub struct InstallHooks;

impl Probe for InstallHooks {
    type Slice = NoSlice;

    fn manifest() -> Manifest {
        rules::declare(Manifest::new("install_hooks", env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION")))
            .reads(&[
                "**/package.json",
                "**/pnpm-workspace.yaml",
                "**/lerna.json",
                "**/composer.json",
                "**/*patches*.json",
                "**/Cargo.toml",
                "**/pyproject.toml",
                "**/setup.py",
                "**/gradle-wrapper.properties",
                "**/gradle-wrapper.jar",
                "**/maven-wrapper.properties",
                "**/maven-wrapper.jar",
            ])
            .catalogs(&[build_files::CATALOG, compiled::CATALOG, fixtures::CATALOG])
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<NoSlice> {
        let tree = Tree::list(host)?;
        let mut found = Findings::default();
        node::find(host, &tree, &mut found);
        node::report_other_manifests(&tree, report);
        composer::find(host, &tree, &mut found, report);
        python::find(host, &tree, &mut found);
        build_files::find(host, &tree, &mut found)?;
        let wrapper_jars = wrappers::find(host, &tree, &mut found, report);
        compiled::find(host, &tree, &wrapper_jars, &mut found)?;
        found.report(report);
        Ok(NoSlice {})
    }
}
