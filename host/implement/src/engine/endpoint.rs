//! One request to an OpenAI-compatible chat endpoint, with bounded retries.

use std::fmt;
use std::io::Read;
use std::time::{Duration, SystemTime};

use codegenie_base::{Error, Result};
use codegenie_http::{Client, Reach, Trouble, backoff, retry_after};
use serde_json::Value;
use url::Url;

use super::completion::{Choice, Completion, Message, Request};
use super::refusal::Refusal;
use crate::budget::Tokens;
use crate::options::EngineChoice;
use crate::process::Deadline;

const ROUTER: &str = "https://router.huggingface.co/v1";
const DEFAULT_MODEL: &str = "Qwen/Qwen3-Coder-480B-A35B-Instruct";
const DEFAULT_KEY_VARIABLE: &str = "HF_TOKEN";
/// For a server that is broken or away.
const MAX_ATTEMPTS: u32 = 6;
/// For a rate limit, which most servers count by the minute.
const MAX_RATE_LIMIT_WAIT: Duration = Duration::from_secs(300);
const MAX_PAUSE: Duration = Duration::from_secs(120);
const MAX_BYTES: u64 = 16 << 20;
/// A local model may think for long. The turn's own deadline comes first.
const PATIENCE: Duration = Duration::from_secs(24 * 3600);

pub(super) struct Endpoint {
    url: Url,
    model: String,
    token: Option<String>,
    client: Client,
}

pub(super) enum Answer {
    Reply(Box<Choice>, Tokens),
    TooLong(Refusal),
}

/// One response, read whole.
struct Response {
    status: u16,
    asked_pause: Option<Duration>,
    body: String,
}

/// The API key. A variable that the user named must have one.
pub(super) fn token(choice: &EngineChoice) -> Result<Option<String>> {
    let name = choice.api_key_env.as_deref().unwrap_or(DEFAULT_KEY_VARIABLE);
    let token = std::env::var(name).ok().map(|token| token.trim().to_owned()).filter(|token| !token.is_empty());
    if token.is_some() || choice.api_key_env.is_none() {
        return Ok(token);
    }
    // What doesn't look like a name may be the key itself.
    let is_name = name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
    let variable = if is_name { format!("`{name}`") } else { "the variable".to_owned() };
    Err(Error::failed(format!("{variable}, which `--api-key-env` names, is not set"))
        .hint("the flag takes the name of a variable that holds the key"))
}

impl fmt::Display for Endpoint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A local server ignores the name, and answers with whatever it has loaded.
        let model = if self.model == DEFAULT_MODEL && !self.url.as_str().starts_with(ROUTER) {
            "the model"
        } else {
            &self.model
        };
        write!(out, "{model} at {}", self.url.origin().ascii_serialization())
    }
}

impl Endpoint {
    pub(super) fn new(choice: &EngineChoice) -> Result<Self> {
        let token = token(choice)?;
        if choice.endpoint.is_none() && token.is_none() {
            return Err(
                Error::failed("Hugging Face's router needs a token").hint("set `HF_TOKEN`, or pass `--endpoint URL`")
            );
        }
        let base =
            choice.endpoint.as_deref().unwrap_or(ROUTER).trim_end_matches('/').trim_end_matches("/chat/completions");
        let url = Url::parse(&format!("{base}/chat/completions")).ok().filter(|url| {
            ["http", "https"].contains(&url.scheme()) && url.username().is_empty() && url.password().is_none()
        });
        Ok(Self {
            url: url.ok_or_else(|| {
                Error::usage("`--endpoint` must be an address such as http://localhost:8080/v1, without credentials")
            })?,
            model: choice.model.clone().unwrap_or(DEFAULT_MODEL.to_owned()),
            token,
            client: codegenie_http::client(Reach::Anywhere, PATIENCE).map_err(Error::failed)?,
        })
    }

    pub(super) fn complete(
        &self,
        messages: &[Message],
        tools: &Value,
        deadline: Deadline,
        say: &dyn Fn(&str),
    ) -> Result<Answer> {
        let request = Request { model: &self.model, messages, tools, tool_choice: "auto" };
        let request = serde_json::to_string(&request).map_err(Error::failed)?;
        let mut retries = Retries::default();
        loop {
            let (cause, pause) = match self.post(&request, deadline)? {
                Ok(response) => {
                    if let Some(reply) = response.reply(&request) {
                        return Ok(reply);
                    }
                    let refusal = Refusal::new(response.status, &response.body);
                    let pause = match refusal.status {
                        _ if refusal.is_too_long => return Ok(Answer::TooLong(refusal)),
                        429 => retries.after_rate_limit(response.asked_pause),
                        408 | 500.. => retries.after_failure(response.asked_pause),
                        _ => return Err(self.refused(&refusal)),
                    };
                    (refusal.to_string(), pause)
                }
                Err(trouble) => (trouble.words().to_owned(), retries.after_failure(None)),
            };
            let pause = pause.ok_or_else(|| Error::failed(format!("{self} {cause}")))?;
            say(&format!("trying again in {:.1} s, since the server {cause}", pause.as_secs_f32()));
            deadline.sleep(pause)?;
        }
    }

    fn post(&self, body: &str, deadline: Deadline) -> Result<Result<Response, Trouble>> {
        let request =
            self.client.post(self.url.clone()).header("content-type", "application/json").body(body.to_owned());
        let request = self.token.iter().fold(request, |request, token| request.bearer_auth(token));
        deadline.wait_for(move || {
            let response = request.send().map_err(|error| Trouble::of(&error))?;
            let status = response.status().as_u16();
            let asked_pause = retry_after(response.headers(), SystemTime::now());
            let mut bytes = Vec::new();
            response.take(MAX_BYTES).read_to_end(&mut bytes).map_err(|error| Trouble::of(&error))?;
            Ok(Response { status, asked_pause, body: String::from_utf8_lossy(&bytes).into_owned() })
        })
    }

    fn refused(&self, refusal: &Refusal) -> Error {
        let error = Error::failed(format!("{self} {refusal}"));
        match refusal.status {
            401 | 403 if self.token.is_none() => error.hint("no key was sent; name its variable with `--api-key-env`"),
            200 | 404 if !self.url.path().ends_with("/v1/chat/completions") => {
                error.hint("`--endpoint` usually ends in `/v1`")
            }
            _ => error,
        }
    }
}

impl Response {
    fn reply(&self, request: &str) -> Option<Answer> {
        let completion: Completion = serde_json::from_str(&self.body).ok().filter(|_| self.status == 200)?;
        let tokens = completion.usage.tokens().unwrap_or(Tokens::estimated(request.len(), self.body.len()));
        completion.choices.into_iter().next().map(|choice| Answer::Reply(Box::new(choice), tokens))
    }
}

/// Gives the pause before the next attempt at one request, or None when it is time to give up.
#[derive(Default)]
struct Retries {
    failures: u32,
    rate_limits: u32,
    waited_for_rate_limit: Duration,
}

impl Retries {
    fn after_failure(&mut self, asked: Option<Duration>) -> Option<Duration> {
        self.failures += 1;
        Some(asked.unwrap_or(backoff(self.failures)))
            .filter(|pause| self.failures < MAX_ATTEMPTS && *pause <= MAX_PAUSE)
    }

    fn after_rate_limit(&mut self, asked: Option<Duration>) -> Option<Duration> {
        self.rate_limits += 1;
        // A server that keeps asking for no pause is not hammered.
        let pause = asked.unwrap_or_default().max(backoff(self.rate_limits));
        self.waited_for_rate_limit = self.waited_for_rate_limit.saturating_add(pause);
        (self.waited_for_rate_limit <= MAX_RATE_LIMIT_WAIT).then_some(pause)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_limit_is_waited_out_for_minutes_whatever_pause_it_asks_for() {
        for asked in [None, Some(0), Some(1), Some(60)] {
            let mut retries = Retries::default();
            let pauses = std::iter::from_fn(|| retries.after_rate_limit(asked.map(Duration::from_secs)));
            assert!((240..=300).contains(&pauses.sum::<Duration>().as_secs()), "{asked:?}");
        }
        assert_eq!(Retries::default().after_rate_limit(Some(Duration::MAX)), None);
    }
}
