//! One package or folder, merged over all projects, and its entry in the bill.

use std::collections::BTreeSet;

use codegenie_document::hashes::Hash;
use serde::Serialize;

/// The schema's limit.
const MAX_VERSION: usize = 1024;

#[derive(Default)]
pub(super) struct Component {
    /// For a package, its purl.
    pub(super) reference: String,
    pub(super) name: String,
    pub(super) version: Option<String>,
    pub(super) need: Need,
    pub(super) license: Option<String>,
    pub(super) hashes: BTreeSet<Hash>,
    pub(super) occurrences: BTreeSet<Occurrence>,
    /// None where what it depends on is unknown.
    pub(super) dependencies: Option<BTreeSet<String>>,
}

/// Of several, the greatest stands.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    #[default]
    Development,
    Unknown,
    Runtime,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct Occurrence {
    pub(super) location: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) line: Option<u32>,
}

#[derive(Serialize)]
pub(super) struct Entry<'a> {
    #[serde(rename = "type")]
    kind: &'static str,
    #[serde(rename = "bom-ref")]
    reference: &'a str,
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scope: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    purl: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hashes: Vec<HashEntry<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    licenses: Option<[License<'a>; 1]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    evidence: Option<Evidence<'a>>,
}

#[derive(Serialize)]
struct HashEntry<'a> {
    alg: String,
    content: &'a str,
}

#[derive(Serialize)]
struct License<'a> {
    expression: &'a str,
}

#[derive(Serialize)]
struct Evidence<'a> {
    occurrences: &'a BTreeSet<Occurrence>,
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

    pub(super) fn entry(&self) -> Entry<'_> {
        let hashes = self.hashes.iter().filter(|hash| hash.is_well_formed());
        Entry {
            kind: if self.reference.starts_with("folder:") { "application" } else { "library" },
            reference: &self.reference,
            name: &self.name,
            version: self.version.as_deref().filter(|version| version.len() <= MAX_VERSION),
            scope: match self.need {
                Need::Development => Some("excluded"),
                Need::Unknown => None,
                Need::Runtime => Some("required"),
            },
            purl: Some(self.reference.as_str()).filter(|reference| reference.starts_with("pkg:")),
            hashes: hashes
                .map(|hash| HashEntry {
                    alg: hash.algorithm.to_uppercase().replace("SHA", "SHA-"),
                    content: &hash.value,
                })
                .collect(),
            licenses: self.license.as_deref().map(|expression| [License { expression }]),
            evidence: (!self.occurrences.is_empty()).then_some(Evidence { occurrences: &self.occurrences }),
        }
    }
}
