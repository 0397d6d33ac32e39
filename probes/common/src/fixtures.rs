//! Tells test data and vendored code from the real thing.

use std::collections::BTreeSet;

use codegenie_sdk::{Host, Result, path};
use serde::Deserialize;

use crate::files_named;

/// The catalog that a probe must declare to use this module.
pub const CATALOG: &str = "fixture_folders";

/// The names of folders that hold test data.
#[derive(Debug)]
pub struct Fixtures(Vec<String>);

impl Fixtures {
    /// Reads the catalog.
    pub fn load(host: &impl Host) -> Result<Self> {
        #[derive(Deserialize)]
        struct Folder {
            name: String,
        }
        Ok(Self(host.catalog_entries::<Folder>(CATALOG)?.into_iter().map(|folder| folder.name).collect()))
    }

    /// Whether a folder of this name holds test data.
    pub fn is_folder(&self, name: &str) -> bool {
        self.0.iter().any(|known| known == name)
    }

    /// Whether `file` is test data.
    pub fn hold(&self, file: &str) -> bool {
        path::parent(file).split('/').any(|name| self.is_folder(name))
    }

    /// Like [`files_named`], without test data.
    pub fn named(&self, host: &impl Host, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Vec<String>> {
        Ok(files_named(host, names)?.into_iter().filter(|file| !self.hold(file)).collect())
    }
}

/// The folders that have one of an ecosystem's files, and so may have its dependencies installed in `vendor`.
pub struct Vendors<'a>(BTreeSet<&'a str>);

impl<'a> Vendors<'a> {
    /// Takes all the manifests and lockfiles of one ecosystem.
    pub fn beside(files: impl IntoIterator<Item = &'a String>) -> Self {
        Self(files.into_iter().map(|file| path::parent(file)).collect())
    }

    /// Whether `file` is an installed dependency's.
    pub fn hold(&self, file: &str) -> bool {
        path::ancestors(file).any(|above| path::file_name(above) == "vendor" && self.0.contains(path::parent(above)))
    }
}
