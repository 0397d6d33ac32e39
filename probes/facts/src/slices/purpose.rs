//! What a Dockerfile or a compose file is for.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a container is for, when that is not to ship the product.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each is called what it is")]
pub enum Purpose {
    Development,
    Test,
    Devcontainer,
}

impl Purpose {
    /// Its name, as the document spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Development => "development",
            Self::Test => "test",
            Self::Devcontainer => "devcontainer",
        }
    }
}
