//! The knowledge manifest. Its doc comments become `schema/knowledge-manifest.schema.json`.

mod in_use;
mod package;
mod source;

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

pub use in_use::*;
pub use package::*;
pub use source::*;

/// What `codegenie research` writes.
#[derive(Clone, Debug, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    /// The version of this format.
    pub schema_version: &'static str,
    /// When it was assembled, in UTC.
    pub generated_at: String,
    /// The program that wrote it.
    pub generator: Generator,
    /// What it was made from.
    pub input: Input,
    /// The settings that decide its content.
    pub policy: Policy,
    /// How the run went.
    pub research: Execution,
    /// What it holds.
    pub summary: Summary,
    /// Sorted by `id`.
    pub packages: Vec<Package>,
    /// Sorted by `id`.
    pub sources: Vec<Source>,
    /// How the store was used.
    pub cache: CacheUse,
    /// Sorted by package, code, source and message.
    pub warnings: Vec<Warning>,
}

impl Manifest {
    /// The packages of some registry for which it gave no current answer. A 404 is an answer.
    pub fn unasked(&self) -> Vec<&Package> {
        let has_failed = |source: &&Source| {
            source.kind == Kind::Registry && matches!(source.status, SourceStatus::Unavailable | SourceStatus::Stale)
        };
        let failed: BTreeSet<&String> = self.sources.iter().filter(has_failed).map(|source| &source.id).collect();
        // Only a lockfile shows what a catalog's entry is, so it may well be a registry's.
        let is_hidden = |one: &Occurrence| {
            one.locked_version.is_none()
                && one.declared_version.as_ref().is_some_and(|range| range.starts_with("catalog:"))
        };
        let is_unasked = |package: &&Package| {
            package.status == Status::Unavailable
                || package.source_ids.iter().any(|id| failed.contains(id))
                || package.occurrences.iter().any(is_hidden)
        };
        self.packages.iter().filter(is_unasked).collect()
    }
}

/// A program.
#[derive(Clone, Debug, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Generator {
    /// Its name.
    pub name: &'static str,
    /// Its version.
    pub version: &'static str,
}

/// A gathered document.
#[derive(Clone, Debug, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Input {
    /// The version of its format.
    pub schema_version: String,
    /// The name of its file.
    pub artifact: &'static str,
    /// Of its bytes, which hold the digests of the raw artifacts.
    pub artifact_digest: String,
    /// What it describes.
    pub repository: Repository,
}

/// A scanned repository.
#[derive(Clone, Debug, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Repository {
    /// The name of its folder.
    pub root: String,
    /// Its commit.
    pub git_commit: Option<String>,
}

/// Settings, without secrets.
#[derive(Clone, Debug, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Policy {
    /// Whether the network could be used.
    pub mode: Mode,
    /// By `npm`, `pypi`, `github` or an npm scope. A token in a path is written as `REDACTED`.
    pub registry_bases: BTreeMap<String, String>,
    /// The registries that those were said to stand for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mirror_of: Vec<String>,
    /// Changes with the times below.
    pub ttl_policy_version: &'static str,
    /// How long each kind of reply is used without asking again.
    pub ttl_seconds: BTreeMap<&'static str, u64>,
    /// Whether release indexes list them. They do.
    pub include_prereleases: bool,
    /// Changes with the rules for what is fetched.
    pub source_allowlist_version: &'static str,
    /// Whether publishers' links were fetched.
    pub check_links: bool,
}

/// Whether a run could use the network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Mode {
    /// It could.
    Online,
    /// It opened no socket.
    Offline,
}

/// One run.
#[derive(Clone, Debug, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Execution {
    /// A digest of the input's digest, the policy and the content digest of every source.
    pub research_id: String,
    /// When it began.
    pub started_at: String,
    /// When it ended.
    pub completed_at: String,
    /// The time in between.
    pub duration_ms: u64,
    /// Declarations in the repository.
    pub input_occurrence_count: usize,
    /// Distinct packages among them.
    pub input_package_count: usize,
    /// Those that are not `invalid`.
    pub researched_package_count: usize,
    /// Source records.
    pub source_count: usize,
    /// Replies taken from the store with no request.
    pub cache_hit_count: usize,
    /// Replies that the store did not have.
    pub cache_miss_count: usize,
    /// Stored replies that were asked for again.
    pub cache_revalidation_count: usize,
    /// Requests that were repeated.
    pub retry_count: usize,
    /// Packages that are `partial` or `unavailable`.
    pub partial_failure_count: usize,
}

/// Counts of what a manifest holds.
#[derive(Clone, Debug, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// Declarations in the repository.
    pub input_occurrence_count: usize,
    /// Package records.
    pub package_count: usize,
    /// Those that are `resolved`.
    pub resolved_package_count: usize,
    /// Those that are `partial`.
    pub partial_package_count: usize,
    /// The rest.
    pub unresolved_package_count: usize,
    /// Source records.
    pub source_count: usize,
    /// Replies taken from the store with no request.
    pub cache_hit_count: usize,
    /// Warnings.
    pub warning_count: usize,
    /// By purl type: how many packages were not asked about, for want of a client or an address.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub ecosystems_without_registry: BTreeMap<String, usize>,
}

/// What the store did for a run.
#[derive(Clone, Debug, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CacheUse {
    /// Whether it could be renewed.
    pub mode: Mode,
    /// As `policy.ttlPolicyVersion`.
    pub policy_version: &'static str,
    /// Replies taken from it with no request.
    pub hit_count: usize,
    /// Replies that it did not have.
    pub miss_count: usize,
    /// Replies that were asked for again.
    pub revalidation_count: usize,
    /// Replies that were used although they had expired.
    pub stale_count: usize,
}

/// Something that is missing or in doubt.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Warning {
    /// The package; null if it concerns many.
    pub package_id: Option<String>,
    /// What kind of thing.
    pub code: Code,
    /// The source.
    pub source_id: Option<String>,
    /// What happened.
    pub message: String,
    /// Whether a later run may do better.
    pub retryable: bool,
}

/// A kind of warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, JsonSchema, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Code {
    /// An expired reply was used.
    CacheExpired,
    /// A link to documentation is not usable, or leads nowhere.
    DocumentationNotFound,
    /// The dependency is no registry's package.
    InvalidPackageReference,
    /// The registry does not list a version that is locked or pinned.
    LockedVersionNotFound,
    /// The run was offline, and the store has no reply.
    OfflineCacheMiss,
    /// The repository may take the name from another place than the registry that would be asked.
    OtherRegistry,
    /// The registry has no such package.
    PackageNotFound,
    /// A service asked for a longer pause than is waited for.
    RegistryRateLimited,
    /// A reply has the wrong type or shape, or is too large.
    RegistryResponseInvalid,
    /// A service failed, refused, or has no known address.
    RegistryUnavailable,
    /// The publisher links to GitHub releases, and there are none.
    ReleaseMetadataNotFound,
    /// A link to a repository is not usable, or leads nowhere.
    RepositoryNotFound,
    /// Two statements disagree, and neither was chosen.
    SourceConflict,
    /// A stored reply is from a release that kept no licence, reason or runtime for each version.
    StoredReplyIncomplete,
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_schema_is_up_to_date() {
        codegenie_probe_common::testing::assert_schema_at::<super::Manifest>("knowledge-manifest");
    }
}
