//! The lines that Claude Code prints with `--output-format stream-json`.

use serde::Deserialize;
use serde_json::Value;

use super::completion::or_default;
use crate::budget::Tokens;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Event {
    System {
        session_id: Option<String>,
    },
    /// One reply comes as several of these, each with the reply's id and usage.
    Assistant {
        message: Message,
    },
    User {
        message: Message,
    },
    Result(Summary),
    #[serde(other)]
    Other,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Message {
    pub(super) id: Option<String>,
    #[serde(deserialize_with = "or_default")]
    pub(super) content: Vec<Block>,
    #[serde(deserialize_with = "or_default")]
    pub(super) usage: Usage,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Block {
    ToolUse {
        id: Option<String>,
        #[serde(default)]
        name: String,
        #[serde(default)]
        input: Value,
    },
    ToolResult {
        tool_use_id: Option<String>,
        is_error: Option<bool>,
        #[serde(default)]
        content: Value,
    },
    #[serde(other)]
    Other,
}

/// The last event.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Summary {
    pub(super) subtype: String,
    pub(super) is_error: Option<bool>,
    /// The model's last words. A failure has `errors` in their place.
    pub(super) result: Option<String>,
    #[serde(deserialize_with = "or_default")]
    pub(super) errors: Vec<String>,
    pub(super) stop_reason: Option<String>,
    /// Of all the replies.
    #[serde(deserialize_with = "or_default")]
    pub(super) usage: Usage,
}

#[derive(Default, Deserialize)]
pub(super) struct Usage {
    input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

impl Usage {
    pub(super) fn tokens(&self) -> Tokens {
        let inputs = [self.input_tokens, self.cache_creation_input_tokens, self.cache_read_input_tokens];
        let input = inputs.into_iter().flatten().fold(0, u64::saturating_add);
        Tokens { input, output: self.output_tokens.unwrap_or(0), is_estimated: false }
    }
}
