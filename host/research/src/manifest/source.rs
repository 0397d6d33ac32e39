//! What the manifest says of where a fact came from.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

/// A place that was asked, or that a publisher names.
#[derive(Clone, Debug, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Source {
    /// Such as `npm:react:registry` or `github:facebook/react:releases`.
    pub id: String,
    /// What it is.
    pub kind: Kind,
    /// Whose word it is.
    pub authority: Authority,
    /// How well its tie to the package is shown.
    pub trust: Trust,
    /// The sources that show it.
    pub evidence_source_ids: BTreeSet<String>,
    /// Its address, after any redirects. One that is plain HTTP is fetched only if the user named it.
    pub url: String,
    /// The address that was asked, if that is another.
    pub api_url: Option<String>,
    /// What came of asking.
    pub status: SourceStatus,
    /// The fields or roles that it supplies.
    pub supports: Vec<&'static str>,
    /// The statement that led to it.
    pub discovered_from: Option<Discovery>,
    /// The reply that was used.
    pub snapshot: Option<Snapshot>,
    /// The sources that it disagrees with.
    pub conflicts_with: BTreeSet<String>,
    /// A release feed's content.
    pub feed: Option<Feed>,
}

/// What a source is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    /// A package registry.
    Registry,
    /// A page that the publisher names. `trust` says if it is known to be the project's.
    OfficialDocumentation,
    /// A repository.
    SourceRepository,
    /// A repository's GitHub releases.
    ReleaseFeed,
    /// A third party's. None is collected.
    Community,
}

/// Whose word a source is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Authority {
    /// The registry's, on what was published.
    RegistryAuthoritative,
    /// The project's, as its repository confirms.
    OfficialProject,
    /// A publisher's alone.
    PublisherProvided,
    /// A third party's.
    Community,
}

/// How well a source is tied to its package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Trust {
    /// The verified repository names this page too.
    Official,
    /// A publisher supplied it, and that is all.
    Publisher,
    /// The package names this repository, and the repository's manifest names the package.
    Verified,
    /// It is a third party's.
    Community,
    /// The publisher's statements conflict.
    Unknown,
}

/// What came of asking a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum SourceStatus {
    /// It answered, or its stored reply is fresh.
    Available,
    /// It is not there.
    NotFound,
    /// It gave no usable reply.
    Unavailable,
    /// It was not asked.
    Unverified,
    /// Its stored reply was used although it had expired.
    Stale,
}

/// A field of another source.
#[derive(Clone, Debug, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Discovery {
    /// That source.
    pub source_id: String,
    /// The field's path in its reply.
    pub field: String,
}

/// One reply.
#[derive(Clone, Debug, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    /// The SHA-256 of its body; for several pages, of their digests.
    pub content_digest: String,
    /// Its type.
    pub media_type: String,
    /// When that body was fetched.
    pub retrieved_at: String,
    /// Whether it was still in date.
    pub freshness: Freshness,
    /// How this run came by it.
    pub retrieval: Retrieval,
}

/// Whether a reply was in date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Freshness {
    /// It was.
    Fresh,
    /// It had expired.
    Stale,
}

/// How a run came by a reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Retrieval {
    /// The server sent it.
    Fetched,
    /// The server said that the stored one still holds.
    Revalidated,
    /// From the store alone.
    Cached,
}

/// A repository's releases.
#[derive(Clone, Debug, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Feed {
    /// Whether every page was read.
    pub complete: bool,
    /// Sorted by tag, as text. Drafts are left out.
    pub releases: Vec<FeedRelease>,
}

/// One GitHub release.
#[derive(Clone, Debug, JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FeedRelease {
    /// Its tag.
    pub tag: String,
    /// Its name.
    pub title: Option<String>,
    /// Its page.
    pub url: Option<String>,
    /// When it was published.
    pub published_at: Option<String>,
    /// Whether it is marked as one.
    pub prerelease: bool,
    /// The SHA-256 of its notes, which stay in the store.
    pub body_digest: Option<String>,
    /// The notes themselves.
    #[serde(skip)]
    pub notes: Option<String>,
}
