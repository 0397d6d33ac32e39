//! Finds the test files and frameworks of each ecosystem in the `test_conventions` catalog.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_facts::slices::test_inventory::EcosystemTests;
use codegenie_probe_common::fixtures::Fixtures;
use codegenie_probe_common::{files_named, sorted};
use codegenie_sdk::{Confidence, Host, Report, Result, caps, path};

use crate::conventions::{self, Conventions, TestRule};

/// Source files opened for one ecosystem to see whether they hold a test.
const MAX_SOURCES: usize = 5000;
/// Manifests opened for one ecosystem.
const MAX_MANIFESTS: usize = 1000;
/// Bytes after which no more files of one kind are opened.
const MAX_BYTES: usize = 64 << 20;
/// Test files opened for one ecosystem to see which framework they use.
const SAMPLED_FILES: usize = 20;

pub(crate) fn find(host: &impl Host, report: &mut Report, fixtures: &Fixtures) -> Result<Vec<EcosystemTests>> {
    let catalog = host.catalog_entries::<Conventions>(conventions::CATALOG)?;
    let extensions = catalog.iter().flat_map(|conventions| &conventions.extensions);
    let sources = files_named(host, extensions.map(|extension| format!("*.{extension}")))?;
    let mut by_extension = BTreeMap::<&str, Vec<&str>>::new();
    for file in &sources {
        by_extension.entry(stem_and_extension(file).1).or_default().push(file);
    }

    let mut found = Vec::new();
    for conventions in &catalog {
        let own = conventions.extensions.iter().filter_map(|extension| by_extension.get(extension.as_str()));
        let own: Vec<&str> = own.flatten().copied().collect();
        if own.is_empty() {
            continue;
        }
        let mut search = Search { host, report, fixtures, conventions };
        let tests = search.test_files(&own);
        let frameworks = search.frameworks(&tests)?;
        found.push(EcosystemTests { ecosystem: conventions.name.clone(), frameworks, test_files: tests.len() });
    }
    Ok(found)
}

fn stem_and_extension(file: &str) -> (&str, &str) {
    path::file_name(file).rsplit_once('.').unwrap_or_default()
}

struct Search<'a, H> {
    host: &'a H,
    report: &'a mut Report,
    fixtures: &'a Fixtures,
    conventions: &'a Conventions,
}

impl<H: Host> Search<'_, H> {
    fn is_ignored(&self, file: &str) -> bool {
        self.fixtures.hold(file) || self.conventions.ignored_folders.fit_part_of(path::parent(file))
    }

    /// A file is opened only if its name and folder leave the answer open.
    fn test_files<'f>(&mut self, sources: &[&'f str]) -> Vec<&'f str> {
        let mut tests = Vec::new();
        let mut undecided = BTreeMap::<&str, Vec<&TestRule>>::new();
        for neighbours in sources.chunk_by(|a, b| path::parent(a) == path::parent(b)) {
            if self.is_ignored(neighbours[0]) {
                continue;
            }
            let folder = path::parent(neighbours[0]);
            let in_folder: Vec<_> = self.conventions.tests.iter().filter(|rule| rule.covers_folder(folder)).collect();
            for &file in neighbours {
                let (stem, _) = stem_and_extension(file);
                let rules: Vec<_> = in_folder.iter().copied().filter(|rule| rule.covers_name(stem)).collect();
                if rules.iter().any(|rule| rule.lines.is_empty()) {
                    tests.push(file);
                } else if !rules.is_empty() {
                    undecided.insert(file, rules);
                }
            }
        }
        self.read_each(undecided.keys().copied(), MAX_SOURCES, |file, text| {
            if undecided[file].iter().any(|rule| rule.lines.start_a_line_of(&text)) {
                tests.push(file);
            }
        });
        sorted(tests)
    }

    fn frameworks(&mut self, tests: &[&str]) -> Result<Vec<String>> {
        let conventions = self.conventions;
        let mut used = BTreeSet::new();
        let manifests = self.named(&conventions.manifests)?;
        self.read_each(manifests.iter().map(String::as_str), MAX_MANIFESTS, |_, text| {
            used.extend(conventions.named_in(text));
        });

        let configs = self.named(conventions.frameworks.iter().flat_map(|framework| &framework.config_files))?;
        let config_names: BTreeSet<&str> = configs.iter().map(|file| path::file_name(file)).collect();
        for framework in &conventions.frameworks {
            let is_configured = framework.config_files.iter().any(|name| config_names.contains(name.as_str()));
            if is_configured || (framework.built_in && !tests.is_empty()) {
                used.insert(&framework.name);
            }
        }

        let mut unseen: Vec<_> = conventions.frameworks.iter().collect();
        unseen.retain(|framework| !framework.lines.is_empty() && !used.contains(framework.name.as_str()));
        if !unseen.is_empty() {
            self.read_each(sample(tests), SAMPLED_FILES, |_, text| {
                let found = unseen.extract_if(.., |framework| framework.lines.start_a_line_of(&text));
                used.extend(found.map(|framework| framework.name.as_str()));
            });
        }
        Ok(used.into_iter().map(str::to_owned).collect())
    }

    fn named<'n>(&self, names: impl IntoIterator<Item = &'n String>) -> Result<Vec<String>> {
        let mut files = files_named(self.host, names)?;
        files.retain(|file| !self.is_ignored(file));
        Ok(files)
    }

    /// Only the first loss is reported, since a missing grant would else give one for each file.
    fn read_each<'f>(
        &mut self,
        files: impl Iterator<Item = &'f str>,
        limit: usize,
        mut take: impl FnMut(&'f str, String),
    ) {
        let mut bytes = 0;
        let mut refused = None;
        for (index, file) in files.enumerate() {
            if index == limit || bytes > MAX_BYTES {
                self.report_loss(file, &format!("the search stops here, at {limit} files or {} MiB", MAX_BYTES >> 20));
                break;
            }
            match self.host.read_text(file, caps::FILE) {
                Ok(text) => {
                    bytes += text.len();
                    take(file, text);
                }
                Err(refusal) => refused = refused.or(Some((file, refusal))),
            }
        }
        if let Some((file, refusal)) = refused {
            self.report_loss(file, &refusal.message);
        }
    }

    fn report_loss(&mut self, file: &str, cause: &str) {
        let message = format!("some tests or frameworks of {} may be left out: {cause}", self.conventions.name);
        self.report.warn("tests.count_partial", file, message).lower(Confidence::Medium);
    }
}

/// Neighbours mostly share a framework, so the first file of each folder comes before the others.
fn sample<'f>(tests: &[&'f str]) -> impl Iterator<Item = &'f str> {
    let mut folders = BTreeSet::new();
    let (firsts, others): (Vec<&str>, Vec<&str>) = tests.iter().partition(|file| folders.insert(path::parent(file)));
    firsts.into_iter().chain(others).take(SAMPLED_FILES)
}
