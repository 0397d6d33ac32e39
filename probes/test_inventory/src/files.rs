//! Counts test files by their names and folders.

use std::collections::BTreeSet;

use codegenie_facts::slices::test_inventory::TestFiles;
use codegenie_probe_common::fixtures::Fixtures;
use codegenie_probe_common::has_marker;
use codegenie_sdk::{Repo, Result, caps, path};

use crate::frameworks::{Detected, Framework, has_suffix, is_named_as_test};

/// Every JavaScript and TypeScript file.
pub(crate) fn sources(repo: &impl Repo) -> Result<Vec<String>> {
    Ok(repo.files(&["**/*.js", "**/*.jsx", "**/*.ts", "**/*.tsx", "**/*.mjs", "**/*.cjs", "**/*.mts", "**/*.cts"])?)
}

pub(crate) fn count(
    repo: &impl Repo,
    catalog: &[Framework],
    detected: &Detected<'_>,
    fixtures: &Fixtures,
    sources: &[String],
) -> TestFiles {
    let e2e: Vec<&Framework> = catalog.iter().filter(|framework| framework.is_e2e()).collect();
    let e2e_roots: BTreeSet<String> = detected
        .e2e_configs
        .iter()
        .filter_map(|config| playwright_root(repo, config, detected.unit.is_empty()))
        .collect();
    let all: Vec<&Framework> = catalog.iter().collect();

    let mut counts = TestFiles::default();
    for neighbours in sources.chunk_by(|a, b| path::parent(a) == path::parent(b)) {
        let parent = path::parent(&neighbours[0]);
        let any_folder = |test: &dyn Fn(&str) -> bool| parent.split('/').any(test);
        // `__tests__` is test data to the other probes, but here it is where tests live.
        if any_folder(&|folder| fixtures.is_folder(folder) && !runs_folder(&all, folder)) {
            continue;
        }
        let in_e2e_place = any_folder(&|folder| runs_folder(&e2e, folder))
            || path::ancestors(parent).any(|folder| e2e_roots.contains(folder));
        let in_unit_place = !in_e2e_place && any_folder(&|folder| runs_folder(&detected.unit, folder));
        // Before version 10, Cypress ran whatever lay here, under any name.
        let in_spec_folder = has_marker(&neighbours[0], "cypress/integration/");
        for file in neighbours.iter().filter(|file| !file.ends_with(".d.ts")) {
            let named = is_named_as_test(file) || has_suffix(&detected.unit, file);
            if has_suffix(&e2e, file) || in_spec_folder || (named && in_e2e_place) {
                counts.e2e += 1;
            } else if named || in_unit_place {
                counts.unit += 1;
            }
        }
    }
    counts
}

fn runs_folder(frameworks: &[&Framework], folder: &str) -> bool {
    frameworks.iter().flat_map(|framework| &framework.test_folders).any(|known| known == folder)
}

/// The folder that a Playwright configuration takes its tests from. Its own folder, or one above, counts
/// only if `alone`, since beside another framework the two must share it by patterns that we can't see.
fn playwright_root(repo: &impl Repo, config: &str, alone: bool) -> Option<String> {
    let text =
        path::file_name(config).starts_with("playwright.").then(|| repo.read_text(config, caps::FILE).ok())??;
    let setting =
        text.lines().find_map(|line| line.split_once("testDir:").filter(|(before, _)| !before.contains("//")));
    let written =
        setting.and_then(|(_, value)| value.trim_start().strip_prefix(['"', '\''])?.split(['"', '\'']).next());
    path::resolve(path::parent(config), written.unwrap_or("."))
        .filter(|root| alone || path::below(root, path::parent(config)).is_none())
}
