//! The names of the repository's files, and which of them are its own.

use std::collections::BTreeSet;

use codegenie_probe_common::fixtures::{Fixtures, Vendors};
use codegenie_probe_common::projects;
use codegenie_sdk::{Host, Report, Result, path};

/// The files beside which a `vendor` folder holds installed dependencies.
const VENDORING: [&str; 4] = ["Cargo.toml", "composer.json", "Gemfile", "go.mod"];

pub(crate) struct Tree {
    /// Sorted.
    files: Vec<String>,
    /// Whether each is neither test data nor a dependency's.
    is_own: Vec<bool>,
}

impl Tree {
    pub(crate) fn list(host: &impl Host) -> Result<Self> {
        let mut files = host.files(&["**"])?;
        files.sort();
        let fixtures = Fixtures::load(host)?;
        let vendors = Vendors::beside(files.iter().filter(|file| VENDORING.contains(&path::file_name(file))));
        let is_aside = |file: &str| fixtures.hold(file) || (file.contains("vendor/") && vendors.hold(file));
        let mut is_own: Vec<bool> = files.iter().map(|file| !is_aside(file)).collect();

        // A workspace installs its members wherever they lie.
        if files.iter().zip(&is_own).any(|(file, is_own)| !is_own && path::file_name(file) == "package.json") {
            let projects = projects::find(host, &mut Report::default())?;
            let members: BTreeSet<&str> = projects.iter().flat_map(|one| &one.members).map(String::as_str).collect();
            for (file, is_own) in files.iter().zip(&mut is_own).filter(|(_, is_own)| !**is_own) {
                let member = path::ancestors(file).find(|folder| members.contains(folder));
                *is_own = member.is_some_and(|member| {
                    is_aside(&path::join(member, "package.json"))
                        && path::below(member, file).is_some_and(|rest| !fixtures.hold(rest))
                });
            }
        }
        Ok(Self { files, is_own })
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(String::as_str)
    }

    pub(crate) fn own(&self) -> impl Iterator<Item = &str> {
        self.all().zip(&self.is_own).filter_map(|(file, is_own)| is_own.then_some(file))
    }

    /// Its own files whose path ends in these whole names.
    pub(crate) fn own_named(&self, ending: &str) -> impl Iterator<Item = &str> {
        self.own().filter(move |file| ends_in(file, ending))
    }

    pub(crate) fn has(&self, file: &str) -> bool {
        self.files.binary_search_by(|other| other.as_str().cmp(file)).is_ok()
    }

    pub(crate) fn has_beside(&self, file: &str, name: &str) -> bool {
        self.has(&path::join(path::parent(file), name))
    }

    /// The file that a manifest in `folder` names, if there is one.
    pub(crate) fn resolve(&self, folder: &str, written: &str) -> Option<String> {
        path::resolve(folder, written).filter(|file| self.has(file))
    }

    /// The files in `folder`, at any depth.
    pub(crate) fn below(&self, folder: &str) -> &[String] {
        let prefix = path::join(folder, "");
        let rest = &self.files[self.files.partition_point(|file| *file < prefix)..];
        &rest[..rest.partition_point(|file| file.starts_with(&prefix))]
    }

    /// The files that an interpreter may take `module` for: itself, or else with an extension or as a folder.
    pub(crate) fn programs(&self, module: &str) -> Vec<String> {
        const EXTENSIONS: [&str; 12] = ["js", "cjs", "mjs", "ts", "cts", "mts", "tsx", "jsx", "py", "rb", "cmd", "bat"];
        const ENTRIES: [&str; 4] = ["index.js", "index.ts", "__main__.py", "__init__.py"];
        if self.has(module) {
            return vec![module.to_owned()];
        }
        let completed = EXTENSIONS.iter().map(|extension| format!("{module}.{extension}"));
        completed.chain(ENTRIES.map(|entry| path::join(module, entry))).filter(|file| self.has(file)).collect()
    }
}

pub(crate) fn ends_in(file: &str, ending: &str) -> bool {
    file.strip_suffix(ending).is_some_and(|start| start.is_empty() || start.ends_with('/'))
}
