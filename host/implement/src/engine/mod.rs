//! Whatever turns a prompt into changed files.

mod chat;
mod claude;
mod claude_events;
mod completion;
mod endpoint;
mod history;
mod refusal;
mod repetition;

use std::fmt;
use std::path::Path;

use codegenie_base::{Error, Result};
use codegenie_config::programs::Programs;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::audit::Audit;
use crate::budget::{Meter, Tokens};
use crate::options::{EngineChoice, EngineKind};
use crate::process::Deadline;
use crate::tools::Toolbox;

/// One request to the model, which it may take many steps over.
pub(crate) struct Turn<'a> {
    /// The same for every turn of a conversation.
    pub(crate) instructions: &'a str,
    pub(crate) prompt: String,
    /// Null at first. The engine keeps it current, so that a turn that is stopped can go on.
    pub(crate) memory: &'a mut Value,
    pub(crate) worktree: &'a Path,
    pub(crate) tools: Toolbox<'a>,
    pub(crate) audit: &'a Audit<'a>,
    pub(crate) meter: &'a Meter<'a>,
    pub(crate) max_iterations: u32,
    pub(crate) deadline: Deadline,
    pub(crate) say: &'a dyn Fn(&str),
}

impl Turn<'_> {
    fn count(&self, tokens: Tokens) -> Result<()> {
        if tokens.is_estimated && !self.meter.used().is_estimated {
            (self.say)("the engine gives no `usage`, so tokens are estimated from the length of the text");
        }
        self.meter.add(tokens);
        self.audit.log("usage", &json!(tokens))
    }
}

/// How a turn ended.
pub(crate) struct Ended {
    /// The model's last words.
    pub(crate) words: String,
    /// None if the model itself said that it was done.
    pub(crate) unfinished: Option<Unfinished>,
}

/// Why a turn was ended for the model. It prints as a clause.
pub(crate) enum Unfinished {
    OutOfReplies(u32),
    /// With the engine's word for the reason.
    Cut(String),
    Repeated,
}

impl From<Unfinished> for Ended {
    fn from(unfinished: Unfinished) -> Self {
        Self { words: String::new(), unfinished: Some(unfinished) }
    }
}

impl fmt::Display for Unfinished {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfReplies(1) => write!(out, "the model used its only reply"),
            Self::OutOfReplies(count) => write!(out, "the model used all of its {count} replies"),
            Self::Cut(reason) => write!(out, "the model's last reply was cut short ({reason:.40})"),
            Self::Repeated => write!(out, "the model repeated the same calls {} times", repetition::STOP_AT),
        }
    }
}

pub(crate) trait Engine: fmt::Display + Sync {
    /// Running out of tokens or time is an error, after which the turn can be taken up again.
    fn take(&self, turn: Turn<'_>) -> Result<Ended>;
}

pub(crate) struct Selected {
    pub(crate) engine: Box<dyn Engine>,
    /// With its kind filled in.
    pub(crate) choice: EngineChoice,
}

impl Selected {
    pub(crate) fn choose(choice: &EngineChoice, programs: &Programs) -> Result<Self> {
        let kind = match (choice.kind, &choice.endpoint) {
            (Some(EngineKind::Claude), Some(_)) => {
                return Err(Error::usage("`--endpoint` is for `--engine huggingface`"));
            }
            (Some(EngineKind::Claude), None) if choice.api_key_env.is_some() => {
                return Err(Error::usage("`--api-key-env` is for `--engine huggingface`"));
            }
            (Some(kind), _) => kind,
            (None, _) if choice.api_key_env.is_some() => EngineKind::Huggingface,
            (None, None) if programs.find(claude::PROGRAM).is_some() => EngineKind::Claude,
            (None, None) if endpoint::token(choice)?.is_none() => {
                return Err(Error::failed("there is no engine")
                    .hint("install Claude Code, set `HF_TOKEN`, or pass `--endpoint URL`"));
            }
            (None, _) => EngineKind::Huggingface,
        };
        let engine: Box<dyn Engine> = match kind {
            EngineKind::Claude => Box::new(claude::Claude::new(programs, choice.model.clone())?),
            EngineKind::Huggingface => Box::new(chat::Chat(endpoint::Endpoint::new(choice)?)),
        };
        Ok(Self { engine, choice: EngineChoice { kind: Some(kind), ..choice.clone() } })
    }
}

/// The arguments, of our tools and of Claude Code's, that say most about a call.
#[derive(Default, Deserialize)]
struct Subject {
    command: Option<String>,
    pattern: Option<String>,
    path: Option<String>,
    file_path: Option<String>,
}

fn described(tool: &str, arguments: &Value) -> String {
    let Subject { command, pattern, path, file_path } = Subject::deserialize(arguments).unwrap_or_default();
    format!("{tool} {}", command.or(pattern).or(path).or(file_path).unwrap_or_default())
}
