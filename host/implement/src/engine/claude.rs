//! The Claude Code program. Its tools are its own and run outside our sandbox, so it gets none that runs anything.

use std::fmt;

use crate::untyped::{items, text};
use codegenie_base::{Error, Result};
use codegenie_config::programs::Programs;
use serde_json::{Value, json};

use super::{Engine, Turn, described};
use crate::process;

pub(super) const PROGRAM: &str = "claude";
const READING: &str = "Read,Glob,Grep";
const WRITING: &str = "Read,Glob,Grep,Edit,Write";
/// The repository's settings and MCP servers are not loaded. The user's hooks are off, since they could run what the model wrote.
const FLAGS: [&str; 11] = [
    "--print",
    "--output-format",
    "stream-json",
    "--verbose",
    "--setting-sources",
    "user",
    "--strict-mcp-config",
    "--settings",
    r#"{"disableAllHooks":true}"#,
    "--disallowedTools",
    "Bash,WebFetch,WebSearch,Task,Edit(.git),Edit(.git/**)",
];

pub(super) struct Claude {
    programs: Programs,
    model: Option<String>,
}

impl Claude {
    pub(super) fn new(programs: &Programs, model: Option<String>) -> Result<Self> {
        programs.find(PROGRAM).map(|_| Self { programs: programs.clone(), model }).ok_or_else(missing)
    }
}

fn missing() -> Error {
    Error::failed("`claude` is not on PATH").hint("install Claude Code, or pass `--engine huggingface`")
}

impl fmt::Display for Claude {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Claude Code{}", self.model.as_ref().map_or(String::new(), |model| format!(" with {model}")))
    }
}

impl Engine for Claude {
    fn take(&self, turn: Turn<'_>) -> Result<String> {
        // git would obey these, and they may name the user's own index.
        let mut claude = self.programs.command(PROGRAM, |name| !name.starts_with("GIT_")).ok_or_else(missing)?;
        // With no rule that allows a tool, it may edit only in its folder, and can ask nobody for more.
        let (tools, mode) = if turn.tools.is_read_only { (READING, "default") } else { (WRITING, "acceptEdits") };
        claude.current_dir(turn.worktree).args(FLAGS).args(["--tools", tools, "--permission-mode", mode]);
        claude
            .args(["--max-turns", &turn.max_iterations.to_string()])
            .args(self.model.iter().flat_map(|model| ["--model", model]));
        let session = turn.memory.as_str().map(str::to_owned);
        claude.args(session.iter().flat_map(|id| ["--resume", id]));
        let input =
            if session.is_some() { turn.prompt.clone() } else { format!("{}\n\n{}", turn.instructions, turn.prompt) };

        let (mut result, mut logged, mut has_begun) = (None, Ok(()), false);
        let finished = process::converse(&mut claude, input, turn.deadline, &mut |line| {
            let Ok(event) = serde_json::from_str::<Value>(line) else { return false };
            let is_id = |id: &&str| id.starts_with(|first: char| first.is_ascii_alphanumeric());
            if let Some(id) = event["session_id"].as_str().filter(is_id).filter(|_| event["type"] != "result") {
                (*turn.memory, has_begun) = (id.into(), true);
            }
            logged = logged.clone().and_then(|()| log(&event, turn.audit, turn.say));
            result = result.take().or((event["type"] == "result").then_some(event));
            true
        })?;
        logged?;
        match result {
            Some(event) if event["subtype"] == "error_max_turns" => {
                Ok(format!("The model was stopped after {} replies.", turn.max_iterations))
            }
            Some(event) if event["subtype"] == "success" && event["is_error"] != true => {
                Ok(text(&event["result"]).to_owned())
            }
            failed => {
                turn.deadline.check()?;
                // A session that can't be found would fail every later try.
                if !has_begun {
                    *turn.memory = Value::Null;
                }
                let said =
                    failed.map(|event| format!("reported `{}`: {}", text(&event["subtype"]), text(&event["result"])));
                let cause = said
                    .unwrap_or_else(|| format!("{} and gave no result: {}", finished.ending(), finished.output.trim()));
                Err(Error::failed(format!("claude {cause:.2000}")))
            }
        }
    }
}

fn log(event: &Value, audit: &crate::audit::Audit<'_>, say: &dyn Fn(&str)) -> Result<()> {
    items(&event["message"]["content"]).iter().try_for_each(|block| match text(&block["type"]) {
        "tool_use" => {
            say(&described(text(&block["name"]), &block["input"]));
            audit.log("tool_call", &json!({"id": block["id"], "tool": block["name"], "arguments": block["input"]}))
        }
        "tool_result" => audit.log(
            "tool_result",
            &json!({"id": block["tool_use_id"], "is_error": block["is_error"] == true, "output": block["content"]}),
        ),
        _ => Ok(()),
    })
}
