//! Finds how a repository is tested.

mod conventions;
mod ecosystems;
mod files;
mod frameworks;
mod lcov;
mod patterns;
#[cfg(test)]
mod tests;

use codegenie_facts::slices::Slice;
use codegenie_facts::slices::test_inventory::{EcosystemTests, Inventory};
use codegenie_probe_common::fixtures::{self, Fixtures};
use codegenie_probe_common::{projects, sorted};
use codegenie_sdk::{Host, Manifest, Probe, Report, Result, path};

use frameworks::{Detected, Framework};

/// The probe.
pub struct TestInventory;

impl Probe for TestInventory {
    type Slice = Inventory;

    fn manifest() -> Manifest {
        Manifest::new(Inventory::PROBE, env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .slice(Inventory::NAME, include_str!("../../../schema/probes/test_inventory.schema.json"))
            .reads(&[
                "**/package.json",
                "**/pnpm-workspace.yaml",
                "**/lerna.json",
                "**/playwright.config.*",
                "**/*.test.*",
                "**/*.spec.*",
                "coverage/lcov.info",
                "**/lcov.info",
                "**/*.rs",
                "**/*.php",
                "**/*.rb",
                "**/*.java",
                "**/*.kt",
                "**/*.groovy",
                "**/*.scala",
                "**/*.cs",
                "**/*.fs",
                "**/*.vb",
                "**/*.py",
                "**/Cargo.toml",
                "**/composer.json",
                "**/Gemfile",
                "**/*.gemspec",
                "**/go.mod",
                "**/pom.xml",
                "**/*.gradle",
                "**/*.gradle.kts",
                "**/*.versions.toml",
                "**/*.csproj",
                "**/*.fsproj",
                "**/*.vbproj",
                "**/Directory.Build.props",
                "**/Directory.Build.targets",
                "**/packages.config",
                "**/paket.references",
                "**/pyproject.toml",
                "**/setup.cfg",
                "**/tox.ini",
                "**/Pipfile",
                "**/*requirements*.txt",
                "**/*requirements*.in",
                "**/requirements/*.txt",
                "**/requirements/*.in",
            ])
            .catalogs(&["test_frameworks", conventions::CATALOG, fixtures::CATALOG])
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<Inventory> {
        let projects = projects::find(host, report)?;
        let catalog = host.catalog_entries::<Framework>("test_frameworks")?;
        let fixtures = Fixtures::load(host)?;
        let sources = files::sources(host)?;
        let detected = Detected::find(host, report, &catalog, &fixtures, &projects, &sources)?;
        let test_files = files::count(host, &catalog, &detected, &fixtures, &sources);

        let mut ecosystems = ecosystems::find(host, report, &fixtures)?;
        ecosystems.push(EcosystemTests {
            ecosystem: "npm".to_owned(),
            frameworks: sorted(detected.unit.iter().chain(&detected.e2e).map(|framework| framework.name.clone())),
            test_files: test_files.unit + test_files.e2e,
        });
        ecosystems.retain(|tests| tests.test_files > 0 || !tests.frameworks.is_empty());
        ecosystems.sort_by(|a, b| a.ecosystem.cmp(&b.ecosystem));

        let folder = projects.first().map_or(".", |primary| &primary.folder);
        let scripts = projects.first().into_iter().flat_map(|primary| primary.manifest.scripts.clone());
        Ok(Inventory {
            framework: detected.main.map(|framework| framework.name.clone()),
            frameworks: sorted(detected.unit.iter().map(|framework| framework.name.clone())),
            e2e_framework: detected.e2e.first().map(|framework| framework.name.clone()),
            unit_test_file_count: sources.iter().filter(|file| frameworks::is_named_as_test(file)).count(),
            unit_test_count_is_file_count: true,
            test_files,
            commands: scripts
                .filter(|(name, _)| name == "test" || name.starts_with("test:") || name.starts_with("test-"))
                .collect(),
            smoke_test_path: smoke_test(host, folder)?,
            coverage_data: lcov::read(host, report, folder),
            ecosystems,
        })
    }
}

fn smoke_test(host: &impl Host, primary: &str) -> Result<Option<String>> {
    let files = host.files(&["**/smoke.sh", "**/smoke.js", "**/smoke.ts", "**/tests/smoke/**"])?;
    let places = ["scripts/smoke.sh", "scripts/smoke.js", "scripts/smoke.ts", "tests/smoke"];
    let mut candidates = [primary, "."].into_iter().flat_map(|folder| places.map(|place| path::join(folder, place)));
    Ok(candidates.find(|candidate| files.iter().any(|file| path::below(candidate, file).is_some())))
}
