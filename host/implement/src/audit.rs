//! A line of JSON for every tool call and command, without secrets. It is only ever added to.

use std::fs::{File, OpenOptions};
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;

use codegenie_base::text::printable_json;
use codegenie_base::{Error, Result};
use codegenie_sanitize::Sanitizer;
use serde_json::{Value, json};

const MAX_TEXT: usize = 20_000;
/// The values of these may have no known shape.
const TOKEN_VARIABLES: [&str; 5] = ["HF_TOKEN", "ANTHROPIC_API_KEY", "GH_TOKEN", "GITHUB_TOKEN", "GITLAB_TOKEN"];
const MIN_TOKEN: usize = 8;

pub(crate) struct Audit<'a> {
    pub(crate) path: PathBuf,
    file: File,
    sanitizer: &'a Sanitizer,
    tokens: Vec<String>,
}

impl<'a> Audit<'a> {
    /// `key_variable` is the one that the user named for the engine's key.
    pub(crate) fn open(path: PathBuf, sanitizer: &'a Sanitizer, key_variable: Option<&str>) -> Result<Self> {
        let file = OpenOptions::new()
            .append(true)
            .create(true)
            .mode(0o600)
            .open(&path)
            .map_err(|error| Error::cannot("write", &path, error))?;
        let values = TOKEN_VARIABLES.into_iter().chain(key_variable).filter_map(|name| std::env::var(name).ok());
        let tokens = values.map(|token| token.trim().to_owned()).filter(|token| token.len() >= MIN_TOKEN);
        Ok(Self { path, file, sanitizer, tokens: tokens.collect() })
    }

    pub(crate) fn redacted(&self, text: &str) -> String {
        self.tokens.iter().fold(self.sanitizer.source(text), |text, token| text.replace(token, "<REDACTED:token>"))
    }

    /// Each string is cut after it is redacted, since half a token no longer has its shape.
    pub(crate) fn cleaned(&self, value: &Value, max_text: usize) -> Value {
        match value {
            Value::String(text) => self.redacted(text).chars().take(max_text).collect::<String>().into(),
            Value::Array(items) => items.iter().map(|item| self.cleaned(item, max_text)).collect(),
            Value::Object(fields) => {
                fields.iter().map(|(key, field)| (self.redacted(key), self.cleaned(field, max_text))).collect()
            }
            other => other.clone(),
        }
    }

    /// What can't be logged is not done, so a failure here stops the run.
    pub(crate) fn log(&self, event: &str, details: &Value) -> Result<()> {
        let time = jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%S%.3fZ").to_string();
        let line = printable_json(
            &json!({"time": time, "event": event, "details": self.cleaned(details, MAX_TEXT)}).to_string(),
        );
        (&self.file).write_all((line + "\n").as_bytes()).map_err(|error| Error::cannot("write", &self.path, error))
    }
}
