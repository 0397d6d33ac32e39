//! What the manifest says of the versions that a repository uses.

use schemars::JsonSchema;
use serde::Serialize;

/// The release that versions in use are measured against.
#[derive(Clone, Debug, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Target {
    /// As the registry writes it.
    pub version: String,
    /// Whether it is `latest`. If the registry names none, it is the highest that is neither yanked nor a pre-release.
    pub is_latest: bool,
    /// When it was published.
    pub published_at: Option<String>,
    /// The runtime that it needs, as in `node >=20` or `python >=3.10`.
    pub runtime: Option<String>,
}

/// One range with its version, however many manifests have them. What is null is not known.
#[derive(Clone, Debug, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct InUse {
    /// What is declared, without the name of an alias.
    pub range: Option<String>,
    /// Where `version` comes from.
    pub basis: Basis,
    /// As the registry writes it, if it lists it.
    pub version: Option<String>,
    /// Whether the registry lists it.
    pub listed: Option<bool>,
    /// This version's own licence, written like `metadata.license`.
    pub license: Option<String>,
    /// The runtime that this version needs.
    pub runtime: Option<String>,
    /// Whether npm has a deprecation message for it.
    pub deprecated: Option<bool>,
    /// Whether every one of its files is yanked.
    pub yanked: Option<bool>,
    /// Why it is deprecated or yanked.
    pub reason: Option<String>,
    /// The highest release in `range` that is not yanked; a pre-release only if there is no other.
    pub newest_in_range: Option<String>,
    /// Whether `target` is higher, and differs in the first number that is not zero.
    pub is_major_step: Option<bool>,
    /// The releases after it, up to and with `target`. Yanked ones and pre-releases on the way don't count.
    pub releases_behind: Option<usize>,
    /// The whole days from its publication to that of `target`.
    pub days_behind: Option<u64>,
    /// Those releases, the oldest first.
    #[serde(skip)]
    pub versions_behind: Vec<String>,
}

/// Why a version counts as in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Basis {
    /// It is an occurrence's `lockedVersion`.
    Locked,
    /// The range allows no other.
    Pinned,
    /// Nothing fixes one, so it is `latest` if the range allows that, and else the newest in range.
    Range,
}
