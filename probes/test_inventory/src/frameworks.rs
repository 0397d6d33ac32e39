//! Decides which test frameworks are in use.

use codegenie_probe_common::fixtures::Fixtures;
use codegenie_probe_common::package_json::PackageJson;
use codegenie_probe_common::projects::Project;
use codegenie_probe_common::{has_marker, name_fits, shell};
use codegenie_sdk::{Host, Report, Result, caps, path};
use serde::Deserialize;

/// How many test files are opened to see what they import.
const SAMPLED_FILES: usize = 10;

/// An entry of the `test_frameworks` catalog.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Framework {
    pub(crate) name: String,
    kind: String,
    commands: Vec<String>,
    packages: Vec<String>,
    config_files: Vec<String>,
    imports: Vec<String>,
    pub(crate) test_folders: Vec<String>,
    pub(crate) test_suffixes: Vec<String>,
}

impl Framework {
    pub(crate) fn is_e2e(&self) -> bool {
        self.kind == "e2e"
    }
}

pub(crate) fn is_named_as_test(file: &str) -> bool {
    let name = path::file_name(file);
    has_marker(name, ".test.") || has_marker(name, ".spec.")
}

pub(crate) fn has_suffix(frameworks: &[&Framework], file: &str) -> bool {
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    frameworks.iter().flat_map(|framework| &framework.test_suffixes).any(|suffix| stem.ends_with(suffix))
}

/// The frameworks in use, in the catalog's order.
pub(crate) struct Detected<'a> {
    pub(crate) main: Option<&'a Framework>,
    pub(crate) unit: Vec<&'a Framework>,
    pub(crate) e2e: Vec<&'a Framework>,
    /// The configuration files of the end-to-end frameworks.
    pub(crate) e2e_configs: Vec<String>,
}

impl<'a> Detected<'a> {
    pub(crate) fn find(
        host: &impl Host,
        report: &mut Report,
        catalog: &'a [Framework],
        fixtures: &Fixtures,
        projects: &[Project],
        sources: &[String],
    ) -> Result<Self> {
        let by_members: Vec<Vec<_>> = projects
            .iter()
            .map(|project| {
                project.member_manifests(host, report).iter().flat_map(|member| used_by(catalog, member)).collect()
            })
            .collect();
        let mut used: Vec<_> = projects
            .iter()
            .flat_map(|project| used_by(catalog, &project.manifest))
            .chain(by_members.concat())
            .collect();

        let e2e_configs = fixtures.named(host, catalog.iter().flat_map(|framework| &framework.config_files))?;
        let configures = |pattern: &String| e2e_configs.iter().any(|file| name_fits(pattern, path::file_name(file)));
        used.extend(catalog.iter().filter(|framework| framework.config_files.iter().any(configures)));

        let of_primary = projects
            .first()
            .zip(by_members.first())
            .and_then(|(primary, members)| main_framework(catalog, &primary.manifest, members, sources));
        let main = of_primary.or_else(|| imported(host, catalog, sources.iter().filter(|file| is_named_as_test(file))));
        used.extend(main);
        let (e2e, unit) = catalog
            .iter()
            .filter(|framework| used.iter().any(|used| std::ptr::eq(*used, *framework)))
            .partition(|framework| framework.is_e2e());
        Ok(Self { main, unit, e2e, e2e_configs })
    }
}

/// The frameworks that a package declares, or that any of its scripts runs.
fn used_by<'a>(catalog: &'a [Framework], manifest: &PackageJson) -> Vec<&'a Framework> {
    let commands: Vec<_> = manifest.scripts.values().flat_map(|script| shell::commands(script)).collect();
    let is_used = |framework: &&Framework| {
        framework.packages.iter().any(|package| manifest.declares(package))
            || commands.iter().any(|command| command.runs_any(&framework.commands))
    };
    catalog.iter().filter(is_used).collect()
}

fn main_framework<'a>(
    catalog: &'a [Framework],
    manifest: &PackageJson,
    of_members: &[&'a Framework],
    sources: &[String],
) -> Option<&'a Framework> {
    let unit = || catalog.iter().filter(|framework| !framework.is_e2e());
    let run_by = |script| {
        shell::commands_of_script(&manifest.scripts, script)
            .iter()
            .find_map(|command| unit().find(|framework| command.runs_any(&framework.commands)))
    };
    let members_using = |framework: &Framework| of_members.iter().filter(|used| used.name == framework.name).count();
    let named_tests = sources.iter().filter(|file| is_named_as_test(file)).count();
    let names_most_tests =
        |framework: &Framework| sources.iter().filter(|file| has_suffix(&[framework], file)).count() > named_tests;
    run_by("test")
        .or_else(|| run_by("test:unit"))
        .or_else(|| {
            used_by(catalog, manifest)
                .into_iter()
                .filter(|framework| !framework.is_e2e())
                .min_by_key(|framework| !names_most_tests(framework))
        })
        .or_else(|| {
            unit()
                .filter(|framework| members_using(framework) > 0)
                .min_by_key(|framework| std::cmp::Reverse(members_using(framework)))
        })
}

/// Node's and Bun's own runners need no package or script, so only the tests can show them.
fn imported<'a, 'b>(
    host: &impl Host,
    catalog: &'a [Framework],
    tests: impl Iterator<Item = &'b String>,
) -> Option<&'a Framework> {
    tests.take(SAMPLED_FILES).filter_map(|file| host.read_text(file, caps::FILE).ok()).find_map(|text| {
        let is_imported =
            |module: &String| ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{module}{quote}")));
        catalog.iter().find(|framework| framework.imports.iter().any(is_imported))
    })
}
