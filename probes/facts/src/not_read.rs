//! The manifests and lockfiles whose packages are in no graph. The host works them out.

use serde::{Deserialize, Serialize};

/// The name under which a probe asks for the lockfiles among them, as for a catalog. Such a probe runs
/// after those that give graphs, and only in a repository that has a lockfile.
pub const LOCKFILES: &str = "unread_lockfiles";

/// A file that the `ecosystems` catalog names, and that no graph accounts for.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct UnreadFile {
    /// Its path.
    pub path: String,
    /// The purl type of its packages.
    pub ecosystem: String,
    /// What it is.
    pub kind: FileKind,
    /// Of its bytes; none if it is too large, may hold secrets, or is a link that is not followed.
    pub sha256: Option<String>,
}

/// What a file says of packages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FileKind {
    /// What is asked for.
    Manifest,
    /// What is installed.
    Lockfile,
}
