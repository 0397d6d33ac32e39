//! The repository's files by folder. Each is read and parsed at most once, and what can't be is reported.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;

use codegenie_probe_common::FastMap;
use codegenie_sdk::{Confidence, Node, Refusal, RefusalKind, Repo, Report, Result, caps, jsonc, path, toml, yaml};

use crate::catalog::Catalog;
use crate::names::Meaning;
use crate::pattern;

/// Owns the paths and texts, so that parsed trees can borrow from them.
pub(crate) struct Listing {
    paths: Vec<String>,
    texts: Vec<OnceCell<Option<String>>>,
}

impl Listing {
    pub(crate) fn of(repo: &impl Repo) -> Result<Self> {
        let paths = repo.files(&["**"])?;
        Ok(Self { texts: vec![OnceCell::new(); paths.len()], paths })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct File<'a> {
    index: usize,
    pub(crate) path: &'a str,
    pub(crate) name: &'a str,
}

/// Leaves out test data and vendored code.
pub(crate) struct Files<'a> {
    repo: &'a dyn Repo,
    listing: &'a Listing,
    /// Each folder's files are sorted by name.
    by_folder: FastMap<&'a str, Vec<File<'a>>>,
    /// The shallowest first, and then by name.
    pub(crate) folders: Vec<&'a str>,
    trees: Vec<OnceCell<Option<Box<Node<'a>>>>>,
    losses: RefCell<BTreeMap<&'a str, Refusal>>,
}

impl<'a> Files<'a> {
    pub(crate) fn new(repo: &'a dyn Repo, listing: &'a Listing, catalog: &Catalog) -> Self {
        let mut by_folder = FastMap::<&str, Vec<File<'a>>>::default();
        for (index, path) in listing.paths.iter().enumerate() {
            by_folder.entry(path::parent(path)).or_default().push(File { index, path, name: path::file_name(path) });
        }
        let mut is_foreign = FastMap::<&str, bool>::default();
        by_folder.retain(|&folder, _| {
            !folder.split('/').any(|name| {
                let judge = || catalog.fixtures.is_folder(name) || catalog.names.is(Meaning::VendoredFolder, name);
                *is_foreign.entry(name).or_insert_with(judge)
            })
        });
        let mut folders: Vec<&str> = by_folder.keys().copied().collect();
        folders.sort_by_cached_key(|&folder| (path::depth(folder), folder));
        let trees = vec![OnceCell::new(); listing.paths.len()];
        Self { repo, listing, by_folder, folders, trees, losses: RefCell::default() }
    }

    pub(crate) fn within(&self, folder: &str) -> &[File<'a>] {
        self.by_folder.get(folder).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn get(&self, path: &str) -> Option<File<'a>> {
        self.named(path::parent(path), path::file_name(path))
    }

    fn named(&self, folder: &str, name: &str) -> Option<File<'a>> {
        let files = self.within(folder);
        files.binary_search_by_key(&name, |file| file.name).ok().map(|at| files[at])
    }

    /// The files that the patterns name from `folder`, in the patterns' order.
    pub(crate) fn matching(&self, folder: &str, patterns: &[String]) -> Vec<File<'a>> {
        let mut found = Vec::new();
        for pattern in patterns {
            let name = path::file_name(pattern);
            let below = (name.len() < pattern.len()).then(|| path::join(folder, path::parent(pattern)));
            let folder = below.as_deref().unwrap_or(folder);
            if name.contains('*') {
                found.extend(self.within(folder).iter().filter(|file| pattern::fits(name, file.name)));
            } else {
                found.extend(self.named(folder, name));
            }
        }
        found
    }

    pub(crate) fn text(&self, file: File<'a>) -> Option<&'a str> {
        let read = || self.accept(file, self.repo.read_text(file.path, caps::MANIFEST));
        self.listing.texts[file.index].get_or_init(read).as_deref()
    }

    /// Looks into a source file, which is too plentiful to keep and too slight a clue to report.
    pub(crate) fn source_has(&self, file: File<'a>, markers: &[String]) -> bool {
        let text = self.repo.read_text(file.path, caps::FILE).unwrap_or_default();
        markers.iter().any(|marker| text.contains(marker.as_str()))
    }

    /// JSON and YAML are known by their extensions. Files without one, such as a Pipfile, are TOML.
    pub(crate) fn tree(&self, file: File<'a>) -> Option<&Node<'a>> {
        let parse = || {
            let text = self.text(file)?;
            let parsed = match extension(file.name) {
                "json" | "jsonc" => jsonc::parse(text),
                // Bare keys and single quotes are YAML's flow style too.
                "json5" => jsonc::parse(text).or_else(|refusal| yaml::parse(text).map_err(|_| refusal)),
                "yml" | "yaml" => yaml::parse(text),
                _ => toml::parse(text),
            };
            self.accept(file, parsed).map(Box::new)
        };
        self.trees[file.index].get_or_init(parse).as_deref()
    }

    /// The value at a dotted key.
    pub(crate) fn value(&self, file: File<'a>, key: &str) -> Option<&Node<'a>> {
        key.split('.').try_fold(self.tree(file)?, Node::get)
    }

    pub(crate) fn accept<T>(&self, file: File<'a>, result: std::result::Result<T, Refusal>) -> Option<T> {
        result.map_err(|refusal| self.losses.borrow_mut().insert(file.path, refusal)).ok()
    }

    pub(crate) fn report_losses(&self, report: &mut Report) {
        for (path, Refusal { kind, line, message }) in self.losses.take() {
            report.lower(Confidence::Low);
            // `node_build_system`, which runs first, has said what is wrong with it.
            if path::file_name(path) == "package.json" {
                continue;
            }
            let advice = match kind {
                RefusalKind::NotGranted => "; add it to `probes.build_plan.grants`",
                _ => "",
            };
            let message = format!("the plan was made without it: {message}{advice}");
            report.warn("build_plan.file_skipped", (path, line), message);
        }
    }
}

pub(crate) fn extension(name: &str) -> &str {
    name.bytes().rposition(|byte| byte == b'.').map_or("", |dot| &name[dot + 1..])
}
