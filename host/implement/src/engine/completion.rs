//! The messages of the chat completions API, as they are sent, received and saved.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::budget::Tokens;

/// A `finish_reason` with one of these in it means that the server, and not the model, ended the reply.
const CUT_REASONS: [&str; 7] = ["length", "max_tokens", "filter", "safety", "error", "abort", "insufficient"];

#[derive(Serialize)]
pub(super) struct Request<'a> {
    pub(super) model: &'a str,
    pub(super) messages: &'a [Message],
    pub(super) tools: &'a Value,
    pub(super) tool_choice: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Role {
    System,
    User,
    Assistant,
    Tool,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(super) struct Message {
    pub(super) role: Role,
    pub(super) content: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) tool_calls: Vec<ToolCall>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) tool_call_id: Option<String>,
    #[serde(flatten)]
    pub(super) reasoning: Reasoning,
}

impl Message {
    pub(super) fn new(role: Role, content: impl Into<String>) -> Self {
        Self {
            role,
            content: content.into(),
            tool_calls: Vec::new(),
            tool_call_id: None,
            reasoning: Reasoning::default(),
        }
    }
}

/// What a server must be sent back as it came, or it refuses the next request.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(super) struct Reasoning {
    /// DeepSeek's.
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_content: Option<Value>,
    /// Gemini's, with the signature of its thoughts.
    #[serde(skip_serializing_if = "Option::is_none")]
    extra_content: Option<Value>,
    /// OpenRouter's form of both.
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_details: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(super) struct ToolCall {
    #[serde(default, deserialize_with = "or_default")]
    pub(super) id: String,
    #[serde(rename = "type", skip_deserializing)]
    kind: CallKind,
    #[serde(default, deserialize_with = "or_default")]
    pub(super) function: Function,
    #[serde(flatten)]
    reasoning: Reasoning,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum CallKind {
    #[default]
    Function,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(super) struct Function {
    #[serde(default, deserialize_with = "or_default")]
    pub(super) name: String,
    /// JSON in a string, though some servers send it parsed.
    #[serde(default)]
    pub(super) arguments: Value,
}

#[derive(Deserialize)]
pub(super) struct Completion {
    pub(super) choices: Vec<Choice>,
    #[serde(default, deserialize_with = "or_default")]
    pub(super) usage: Usage,
}

#[derive(Deserialize)]
pub(super) struct Choice {
    pub(super) message: Reply,
    #[serde(default, deserialize_with = "or_default")]
    finish_reason: String,
}

impl Choice {
    /// The server's word for why the reply is not whole.
    pub(super) fn cut_reason(&self) -> Option<String> {
        let reason = self.finish_reason.to_lowercase();
        CUT_REASONS.iter().any(|word| reason.contains(word)).then_some(reason)
    }
}

#[derive(Deserialize)]
pub(super) struct Reply {
    content: Option<Content>,
    tool_calls: Option<Vec<ToolCall>>,
    #[serde(flatten)]
    reasoning: Reasoning,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Parts(Vec<Part>),
}

#[derive(Deserialize)]
struct Part {
    #[serde(default, deserialize_with = "or_default")]
    text: String,
}

impl From<Reply> for Message {
    fn from(reply: Reply) -> Self {
        let content = match reply.content {
            Some(Content::Text(text)) => text,
            Some(Content::Parts(parts)) => parts.into_iter().map(|part| part.text).collect(),
            None => String::new(),
        };
        let tool_calls = reply.tool_calls.unwrap_or_default();
        Self { tool_calls, reasoning: reply.reasoning, ..Self::new(Role::Assistant, content) }
    }
}

#[derive(Default, Deserialize)]
pub(super) struct Usage {
    prompt_tokens: Option<u64>,
    completion_tokens: Option<u64>,
    total_tokens: Option<u64>,
}

impl Usage {
    /// None if the server did not count, which some say with zeros.
    pub(super) fn tokens(&self) -> Option<Tokens> {
        let input = self.prompt_tokens.unwrap_or(0);
        // Some count reasoning only in the total.
        let rest = self.total_tokens.unwrap_or(0).saturating_sub(input);
        let tokens = Tokens { input, output: rest.max(self.completion_tokens.unwrap_or(0)), is_estimated: false };
        Some(tokens).filter(|tokens| tokens.total() > 0)
    }
}

/// For a field that servers leave null, or fill with another type, without the reply being the worse for it.
pub(super) fn or_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Default + for<'any> Deserialize<'any>,
{
    Ok(T::deserialize(Value::deserialize(deserializer)?).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn choice(choice: Value) -> Choice {
        serde_json::from_value(choice).unwrap()
    }

    #[test]
    fn reasoning_goes_back_as_it_came_even_after_being_saved() {
        let signature = json!({"google": {"thought_signature": "c2ln"}});
        let function = json!({"name": "list", "arguments": "{}"});
        let call = json!({"id": "1", "type": "function", "function": function, "extra_content": signature});
        let sent = json!({
            "role": "assistant", "content": "", "tool_calls": [call], "reasoning_content": "", "extra_content": signature,
        });
        let saved = json!(Message::from(choice(json!({"message": sent})).message));
        assert_eq!(json!(serde_json::from_value::<Message>(saved).unwrap()), sent);
    }

    #[test]
    fn nulls_and_fields_that_a_server_would_refuse_are_not_sent_back() {
        let parts = json!([{"type": "thinking"}, {"type": "text", "text": "Done."}]);
        let sent = json!({"content": parts, "tool_calls": null, "reasoning_content": null, "refusal": null});
        let message = Message::from(choice(json!({"message": sent, "finish_reason": null})).message);
        assert_eq!(json!(message), json!({"role": "assistant", "content": "Done."}));
    }

    #[test]
    fn a_reply_is_cut_if_the_server_ended_it() {
        let is_cut = |reason| choice(json!({"message": {}, "finish_reason": reason})).cut_reason().is_some();
        assert_eq!(["length", "model_length", "MAX_TOKENS", "content_filter"].map(is_cut), [true; 4]);
        assert_eq!(["stop", "tool_calls", "eos_token", ""].map(is_cut), [false; 4]);
    }

    #[test]
    fn reasoning_that_only_the_total_has_is_output() {
        let tokens =
            |usage| serde_json::from_value::<Usage>(usage).unwrap().tokens().map(|one| (one.input, one.output));
        assert_eq!(tokens(json!({"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 40})), Some((10, 30)));
        assert_eq!(tokens(json!({"prompt_tokens": 10, "completion_tokens": 2})), Some((10, 2)));
        assert_eq!(tokens(json!({"prompt_tokens": 0, "completion_tokens": null})), None);
    }
}
