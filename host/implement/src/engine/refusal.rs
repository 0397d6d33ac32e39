//! What a chat server means when it sends no completion. Each has its own shape for that.

use std::fmt;

use codegenie_sdk::text::excerpt;
use serde::Deserialize;

use super::completion::or_default;

/// How servers say that a conversation doesn't fit.
const TOO_LONG: [&str; 10] = [
    "context length",
    "context_length",
    "context size",
    "context window",
    "context limit",
    "too long",
    "maximum model length",
    // Text Generation Inference, and Together.
    "`inputs` tokens + `max_new_tokens` must be",
    "`inputs` must have less than",
    // Gemini.
    "exceeds the maximum number of tokens",
];

#[derive(Default, Deserialize)]
#[serde(untagged)]
enum Complaint {
    #[default]
    Absent,
    Words(String),
    Several(Vec<Complaint>),
    Described(Box<Fields>),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    #[serde(deserialize_with = "or_default")]
    error: Complaint,
    #[serde(deserialize_with = "or_default")]
    message: Complaint,
    /// FastAPI's, where each item of a list has a `msg`.
    #[serde(deserialize_with = "or_default")]
    detail: Complaint,
    #[serde(deserialize_with = "or_default")]
    msg: Complaint,
    #[serde(deserialize_with = "or_default")]
    errors: Complaint,
    #[serde(deserialize_with = "or_default")]
    code: Option<u16>,
}

impl Complaint {
    fn words(&self) -> Option<String> {
        match self {
            Self::Absent => None,
            Self::Words(words) => Some(words.clone()).filter(|words| !words.trim().is_empty()),
            Self::Several(all) => all.iter().filter_map(Self::words).reduce(|first, next| format!("{first}; {next}")),
            Self::Described(fields) => {
                let Fields { error, message, detail, msg, errors, .. } = &**fields;
                [error, message, detail, msg, errors].into_iter().find_map(Self::words)
            }
        }
    }

    fn code(&self) -> Option<u16> {
        let Self::Described(fields) = self else { return None };
        fields.error.code().or(fields.code)
    }
}

pub(super) struct Refusal {
    /// For a 200, the status that its body names: a gateway sends the 200 before its provider fails.
    pub(super) status: u16,
    words: Option<String>,
    pub(super) is_too_long: bool,
}

impl Refusal {
    pub(super) fn new(status: u16, body: &str) -> Self {
        let complaint = serde_json::from_str::<Complaint>(body).ok();
        let named =
            complaint.as_ref().and_then(Complaint::code).filter(|code| status == 200 && (400..600).contains(code));
        let status = named.unwrap_or(status);
        let is_page = body.trim_start().starts_with('<');
        let words = complaint.and_then(|complaint| complaint.words()).or((!is_page).then(|| body.to_owned()));
        let words = words.map(|words| words.split_whitespace().collect::<Vec<_>>().join(" "));

        // A 200 may hold the model's own prose, so there only the complaint is searched.
        let searched = if status == 200 { words.as_deref().unwrap_or_default() } else { body }.to_lowercase();
        let says_too_long = TOO_LONG.iter().any(|phrase| searched.contains(phrase));
        Self {
            status,
            words: words.filter(|words| !words.is_empty()).map(|words| excerpt(&words)),
            is_too_long: status == 413 || (matches!(status, 200 | 400 | 422) && says_too_long),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.status {
            200 => write!(out, "sent no chat completion")?,
            status => write!(out, "answered {status}")?,
        }
        self.words.iter().try_for_each(|words| write!(out, ": {words}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_servers_own_words_are_found_wherever_it_puts_them() {
        for (status, body, shown) in [
            (401, r#"{"error": {"message": "Bad key", "code": "invalid_api_key"}}"#, "answered 401: Bad key"),
            (404, r#"{"error": "No such model"}"#, "answered 404: No such model"),
            (400, r#"{"error": true, "message": "No tools"}"#, "answered 400: No tools"),
            (400, r#"[{"error": {"code": 400, "message": "No signature"}}]"#, "answered 400: No signature"),
            (404, r#"{"detail": "Not Found"}"#, "answered 404: Not Found"),
            (422, r#"{"detail": [{"loc": ["a"], "msg": "One"}, {"msg": "Two"}]}"#, "answered 422: One; Two"),
            (200, r#"{"error": {"message": "No credit"}}"#, "sent no chat completion: No credit"),
            (200, r#"{"error": {"message": "Slow down", "code": 429}}"#, "answered 429: Slow down"),
            (502, "upstream\nis down", "answered 502: upstream is down"),
            (502, "<html>", "answered 502"),
            (500, "", "answered 500"),
        ] {
            assert_eq!(Refusal::new(status, body).to_string(), shown);
        }
    }

    #[test]
    fn an_overflow_is_told_from_other_faults() {
        let is_too_long = |status, words: &str| Refusal::new(status, &format!(r#"{{"error": "{words}"}}"#)).is_too_long;
        assert!(is_too_long(422, "Input validation error: `inputs` must have less than 4096 tokens. Given: 5000"));
        assert!(is_too_long(400, "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 4097."));
        assert!(is_too_long(200, "The context length is exceeded"));
        assert!(!is_too_long(422, "Input validation error: `temperature` must be strictly positive"));
        assert!(!is_too_long(504, "It took too long"));
    }
}
