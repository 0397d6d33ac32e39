//! What the manifest says of one package.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::{Code, InUse, Target};

/// One dependency, however many manifests declare it.
#[derive(Clone, Debug, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Package {
    /// Its purl type and name, as in `npm:name`. One that is no registry's has `#local`, `#remote` or `#invalid` after it.
    pub id: String,
    /// `node`, `python`, or the purl type of any other.
    pub ecosystem: String,
    /// How much is known. `resolved` says nothing of whether it is safe to upgrade.
    pub status: Status,
    /// What was looked up, and where.
    pub identity: Identity,
    /// Sorted by project, manifest, type and declared version.
    pub occurrences: Vec<Occurrence>,
    /// What its publisher says of the latest release.
    pub metadata: Metadata,
    /// What the registry calls latest, which need not be the highest.
    pub latest: Option<Latest>,
    /// What `inUse` is measured against.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Target>,
    /// Each range and version that the repository has, sorted as text; absent if no registry answered.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub in_use: Vec<InUse>,
    /// npm's tags, and the version of each.
    pub dist_tags: BTreeMap<String, String>,
    /// Every published version, sorted as text.
    pub release_index: Vec<Release>,
    /// Its sources.
    pub source_ids: BTreeSet<String>,
    /// The codes of its warnings.
    pub warning_codes: BTreeSet<Code>,
}

impl Package {
    /// Whether its ecosystem has no client, or no known address.
    pub fn has_no_registry(&self) -> bool {
        self.identity.registry_base_url.is_none() && self.warning_codes.contains(&Code::RegistryUnavailable)
    }
}

/// How much is known of a package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Status {
    /// The registry answered, and there is no warning.
    Resolved,
    /// The registry answered, but something is missing, stale or in doubt.
    Partial,
    /// The registry does not have it.
    NotFound,
    /// It is no registry's package, so none was asked.
    Invalid,
    /// Its registry could not be asked, or gave no usable reply, and none is stored.
    Unavailable,
}

/// A package, as a registry knows it.
#[derive(Clone, Debug, Default, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Identity {
    /// Its names in manifests, aliases included.
    pub declared_names: BTreeSet<String>,
    /// Its real name.
    pub normalized_name: String,
    /// Its purl type.
    pub registry: String,
    /// The registry that was asked.
    pub registry_base_url: Option<String>,
    /// Its document there.
    pub api_url: Option<String>,
    /// Its page there, if the registry names one.
    pub package_url: Option<String>,
}

/// One declaration.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Occurrence {
    /// The ecosystem and the folder of the project or member, as in `node:packages/api`.
    pub project_id: String,
    /// The file.
    pub manifest: String,
    /// `runtime`, `dev`, `optional`, `peer` or `unknown`.
    pub dependency_type: String,
    /// The range or reference, as written.
    pub declared_version: Option<String>,
    /// The name there.
    pub declared_name: String,
    /// The version that the lockfile gives it.
    pub locked_version: Option<String>,
}

/// A publisher's statements. A link here is HTTP or HTTPS, and names no private host.
#[derive(Clone, Debug, Default, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Metadata {
    /// One line about it.
    pub description: Option<String>,
    /// An SPDX expression, or the first line of whatever stands in its place.
    pub license: Option<String>,
    /// Its home page.
    pub homepage_url: Option<String>,
    /// Its documentation. For npm, that is the home page.
    pub documentation_url: Option<String>,
    /// Its source; null if the statements conflict.
    pub repository_url: Option<String>,
    /// Its folder there.
    pub repository_directory: Option<String>,
    /// Its issue tracker.
    pub issues_url: Option<String>,
    /// Its changelog.
    pub changelog_url: Option<String>,
    /// Its release notes.
    pub release_notes_url: Option<String>,
    /// Why the latest release is deprecated or yanked.
    pub deprecation_message: Option<String>,
    /// A Python project's status, such as `archived`.
    pub project_status: Option<String>,
}

/// A registry's latest release.
#[derive(Clone, Debug, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Latest {
    /// `dist-tag:latest` or `project-info-version`.
    pub selection: &'static str,
    /// The source that names it.
    pub source_id: String,
    /// The release.
    #[serde(flatten)]
    pub release: Release,
}

/// One published version. A flag is null where no source states it.
#[derive(Clone, Debug, Default, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Release {
    /// As the registry writes it.
    pub version: String,
    /// The tag of the GitHub release `name@version`, `vversion` or `version`.
    pub tag: Option<String>,
    /// When it, or its first file, was published.
    pub published_at: Option<String>,
    /// Its document at the registry.
    pub url: Option<String>,
    /// What that GitHub release says.
    pub prerelease: Option<bool>,
    /// Whether every one of its files is yanked.
    pub yanked: Option<bool>,
    /// Whether npm has a deprecation message for it.
    pub deprecated: Option<bool>,
    /// Where this comes from.
    pub source_ids: BTreeSet<String>,
}
