//! One package or folder, merged over all projects.

use std::collections::BTreeSet;

use codegenie_document::hashes::Hash;
use serde::Serialize;

use super::license::License;

#[derive(Debug, Default)]
pub(super) struct Component {
    /// For a package, its purl.
    pub(super) reference: String,
    pub(super) purl: Option<String>,
    pub(super) name: String,
    pub(super) version: Option<String>,
    pub(super) need: Need,
    pub(super) license: Option<License>,
    pub(super) hashes: BTreeSet<Hash>,
    pub(super) occurrences: BTreeSet<Occurrence>,
    /// None where what it depends on is unknown.
    pub(super) dependencies: Option<BTreeSet<String>>,
}

/// Of several, the greatest stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    #[default]
    Development,
    Unknown,
    Runtime,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct Occurrence {
    pub(super) location: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) line: Option<u32>,
}

impl Component {
    /// Notes one more use of it, which is for development, is not, or can't tell.
    pub(super) fn add_use(&mut self, dev: Option<bool>) {
        self.need = self.need.max(match dev {
            Some(true) => Need::Development,
            Some(false) => Need::Runtime,
            None => Need::Unknown,
        });
    }

    pub(super) fn depend_on(&mut self, references: impl IntoIterator<Item = String>) {
        self.dependencies.get_or_insert_default().extend(references);
    }

    /// Whether it is a project or a member, and not something that one depends on.
    pub(super) fn is_application(&self) -> bool {
        self.purl.is_none() && self.reference.starts_with("folder:")
    }

    /// Those that could have come from a standard algorithm.
    pub(super) fn standard_hashes(&self) -> impl Iterator<Item = &Hash> {
        self.hashes.iter().filter(|hash| hash.is_well_formed())
    }

    pub(super) fn add_license(&mut self, written: Option<&str>) {
        self.license = self.license.take().or_else(|| License::parse(written?));
    }
}
