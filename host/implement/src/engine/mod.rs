//! Whatever turns a prompt into changed files.

mod chat;
mod claude;
mod endpoint;
mod history;

use std::fmt;
use std::path::Path;

use codegenie_base::{Error, Result};
use codegenie_config::programs::Programs;
use serde_json::Value;

use crate::audit::Audit;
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
    pub(crate) max_iterations: u32,
    pub(crate) deadline: Deadline,
    pub(crate) say: &'a dyn Fn(&str),
}

pub(crate) trait Engine: fmt::Display + Sync {
    /// Gives the model's last words. Using up the iterations is no error: verification will judge.
    fn take(&self, turn: Turn<'_>) -> Result<String>;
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
            (Some(kind), _) => kind,
            (None, None) if programs.find(claude::PROGRAM).is_some() => EngineKind::Claude,
            (None, None) if endpoint::token().is_none() => {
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

/// A tool's name, and the argument that says most about the call.
fn described(tool: &str, arguments: &Value) -> String {
    let subject = ["command", "pattern", "path", "file_path"].iter().find_map(|key| arguments[key].as_str());
    format!("{tool} {}", subject.unwrap_or_default())
}
