//! Finds how a Node project is tested.

mod files;
mod frameworks;
mod lcov;
#[cfg(test)]
mod tests;

use codegenie_probe_common::fixtures::{self, Fixtures};
use codegenie_probe_common::package_json::Table;
use codegenie_probe_common::{projects, sorted};
use codegenie_sdk::{Host, Manifest, Probe, Report, Result, path};
use schemars::JsonSchema;
use serde::Serialize;

use files::TestFiles;
use frameworks::{Detected, Framework};
use lcov::Coverage;

/// The probe.
pub struct TestInventory;

codegenie_sdk::export_probe!(TestInventory);

impl Probe for TestInventory {
    type Slice = Inventory;

    fn manifest() -> Manifest {
        Manifest::new("test_inventory", env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .slice("test_inventory", include_str!("../../../schema/probes/test_inventory.schema.json"))
            .applies_when(projects::APPLIES_WHEN)
            .reads(&[
                "**/package.json",
                "**/pnpm-workspace.yaml",
                "**/lerna.json",
                "**/playwright.config.*",
                "**/*.test.*",
                "**/*.spec.*",
                "coverage/lcov.info",
                "**/lcov.info",
            ])
            .catalogs(&["test_frameworks", fixtures::CATALOG])
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<Inventory> {
        let projects = projects::find(host, report)?;
        let (catalog, fixtures) = (host.catalog_entries::<Framework>("test_frameworks")?, Fixtures::load(host)?);
        let sources = files::sources(host)?;
        let detected = Detected::find(host, report, &catalog, &fixtures, &projects, &sources)?;

        let folder = projects.first().map_or(".", |primary| &primary.folder);
        let scripts = projects.first().into_iter().flat_map(|primary| primary.manifest.scripts.clone());
        Ok(Inventory {
            framework: detected.main.map(|framework| framework.name.clone()),
            frameworks: sorted(detected.unit.iter().map(|framework| framework.name.clone())),
            e2e_framework: detected.e2e.first().map(|framework| framework.name.clone()),
            unit_test_file_count: sources.iter().filter(|file| files::is_named_as_test(file)).count(),
            unit_test_count_is_file_count: true,
            test_files: files::count(host, &catalog, &detected, &fixtures, &sources),
            commands: scripts
                .filter(|(name, _)| name == "test" || name.starts_with("test:") || name.starts_with("test-"))
                .collect(),
            smoke_test_path: smoke_test(host, folder)?,
            coverage_data: Coverage::read(host, report, folder),
        })
    }
}

/// How the Node projects are tested.
#[derive(Serialize, JsonSchema)]
pub struct Inventory {
    /// A name from the `test_frameworks` catalog: the one that the primary project's `test` script
    /// runs, else one that the project uses, else the one that most members use, else the one that test files import.
    framework: Option<String>,
    /// Every unit test framework that a project or member declares or runs.
    frameworks: Vec<String>,
    /// The end-to-end framework in use: `playwright` or `cypress`.
    e2e_framework: Option<String>,
    /// The JavaScript and TypeScript files named `*.test.*` or `*.spec.*`, wherever they lie.
    unit_test_file_count: usize,
    /// Always true: the count is of files, not of tests.
    unit_test_count_is_file_count: bool,
    /// The files that the frameworks in use would pick up by default. It is an estimate: their settings are code, which is not run.
    test_files: TestFiles,
    /// The primary project's `test`, `test:*` and `test-*` scripts.
    commands: Table,
    /// `scripts/smoke.sh`, `.js` or `.ts`, or the folder `tests/smoke`.
    smoke_test_path: Option<String>,
    /// From `coverage/lcov.info`. The one at the root is read even when git ignores it.
    coverage_data: Coverage,
}

fn smoke_test(host: &impl Host, primary: &str) -> Result<Option<String>> {
    let files = host.files(&["**/smoke.sh", "**/smoke.js", "**/smoke.ts", "**/tests/smoke/**"])?;
    let places = ["scripts/smoke.sh", "scripts/smoke.js", "scripts/smoke.ts", "tests/smoke"];
    let mut candidates = [primary, "."].into_iter().flat_map(|folder| places.map(|place| path::join(folder, place)));
    Ok(candidates.find(|candidate| files.iter().any(|file| path::below(candidate, file).is_some())))
}
