//! The limits that a user can set.

use serde::{Deserialize, Serialize};

/// A probe's limits as a manifest or a user writes them: any may be left out.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct LimitChanges {
    /// About one unit for each WebAssembly instruction.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fuel: Option<u64>,
    /// All memories and tables together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_bytes: Option<u64>,
    /// Wall time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout_seconds: Option<u64>,
}

/// What compiling one component may use.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CompileLimits {
    /// The child's heap.
    pub memory_bytes: u64,
    /// Wall time.
    pub timeout_seconds: u64,
}

impl Default for CompileLimits {
    fn default() -> Self {
        Self { memory_bytes: 4 << 30, timeout_seconds: 300 }
    }
}
