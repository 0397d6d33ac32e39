//! The lockfiles whose packages are in no graph.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Slice;

impl Slice for Unread {
    const PROBE: &str = "unread_lockfiles";
    const NAME: &str = "unread_lockfiles";
}

/// The lockfiles whose packages are in no graph.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Unread {
    /// Those that are broken, binary, beaten by another, a member's own, or of an ecosystem that is not read.
    pub files: Vec<File>,
}

/// One lockfile.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct File {
    /// Its path.
    pub path: String,
    /// Of its bytes; null if it is too large, or a link that is not followed.
    pub sha256: Option<String>,
}
