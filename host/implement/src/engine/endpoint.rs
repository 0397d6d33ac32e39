//! One request to an OpenAI-compatible chat endpoint, with bounded retries.

use std::fmt;
use std::io::Read;
use std::time::{Duration, SystemTime};

use codegenie_base::{Error, Result};
use codegenie_http::{Client, Reach, Trouble, backoff, retry_after};
use serde_json::{Value, json};
use url::Url;

use crate::options::EngineChoice;
use crate::process::Deadline;

const ROUTER: &str = "https://router.huggingface.co/v1";
const DEFAULT_MODEL: &str = "Qwen/Qwen3-Coder-480B-A35B-Instruct";
const MAX_ATTEMPTS: u32 = 6;
const MAX_PAUSE: Duration = Duration::from_secs(120);
const MAX_BYTES: u64 = 16 << 20;
/// A local model may think for long. The turn's own deadline comes first.
const PATIENCE: Duration = Duration::from_secs(24 * 3600);
/// How servers say that a conversation doesn't fit.
const TOO_LONG: [&str; 5] = ["context length", "context_length", "context size", "context window", "too long"];

pub(super) struct Endpoint {
    url: Url,
    model: String,
    token: Option<String>,
    client: Client,
}

pub(super) enum Completion {
    Message(Value),
    TooLong,
}

pub(super) fn token() -> Option<String> {
    std::env::var("HF_TOKEN").ok().map(|token| token.trim().to_owned()).filter(|token| !token.is_empty())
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
        if choice.endpoint.is_none() && token().is_none() {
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
            token: token(),
            client: codegenie_http::client(Reach::Anywhere, PATIENCE).map_err(Error::failed)?,
        })
    }

    pub(super) fn complete(&self, messages: &[Value], tools: &Value, deadline: Deadline) -> Result<Completion> {
        let body =
            json!({"model": self.model, "messages": messages, "tools": tools, "tool_choice": "auto"}).to_string();
        let mut attempts = 0;
        loop {
            attempts += 1;
            let request =
                self.client.post(self.url.clone()).header("content-type", "application/json").body(body.clone());
            let request = self.token.iter().fold(request, |request, token| request.bearer_auth(token));
            let exchange = move || -> Result<_, Trouble> {
                let response = request.send().map_err(|error| Trouble::of(&error))?;
                let (status, pause, mut bytes) =
                    (response.status().as_u16(), retry_after(response.headers(), SystemTime::now()), Vec::new());
                response.take(MAX_BYTES).read_to_end(&mut bytes).map_err(|error| Trouble::of(&error))?;
                Ok((status, pause, String::from_utf8_lossy(&bytes).into_owned()))
            };
            let (cause, pause) = match deadline.wait_for(exchange)? {
                Ok((200, _, text)) => return self.message(&text).map(Completion::Message),
                Ok((status @ (400 | 413 | 422), _, text))
                    if status == 413 || TOO_LONG.iter().any(|words| text.to_lowercase().contains(words)) =>
                {
                    return Ok(Completion::TooLong);
                }
                Ok((status @ (408 | 429 | 500..), pause, text)) => (refusal(status, &text), pause),
                Ok((status, _, text)) => return Err(Error::failed(format!("{self} {}", refusal(status, &text)))),
                Err(trouble) => (trouble.words().to_owned(), None),
            };
            let pause = pause.unwrap_or(backoff(attempts));
            if attempts == MAX_ATTEMPTS || pause > MAX_PAUSE {
                return Err(Error::failed(format!("{self} {cause}")));
            }
            deadline.sleep(pause)?;
        }
    }

    fn message(&self, text: &str) -> Result<Value> {
        let message = serde_json::from_str::<Value>(text)
            .ok()
            .and_then(|mut reply| Some(reply.pointer_mut("/choices/0/message")?.take()));
        let error =
            || Error::failed(format!("{self} sent no chat completion")).hint("`--endpoint` should end in `/v1`");
        message.filter(Value::is_object).ok_or_else(error)
    }
}

fn refusal(status: u16, body: &str) -> String {
    let reply: Value = serde_json::from_str(body).unwrap_or_default();
    let message = [&reply["error"]["message"], &reply["error"], &reply["message"]].into_iter().find_map(Value::as_str);
    format!("answered {status}{}", message.map_or(String::new(), |message| format!(": {message:.1000}")))
}
