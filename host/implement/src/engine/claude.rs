//! The Claude Code program. Its tools are its own and run outside our sandbox, so it gets none that runs anything.

use std::cell::Cell;
use std::collections::HashMap;
use std::fmt;

use codegenie_base::{Error, Result};
use codegenie_config::programs::Programs;
use codegenie_sdk::text::excerpt;
use serde_json::{Value, json};

use super::claude_events::{Block, Event, Message, Summary};
use super::repetition::{self, Repetition};
use super::{Ended, Engine, Turn, Unfinished, described};
use crate::budget::Tokens;
use crate::process::{self, Finished};

pub(super) const PROGRAM: &str = "claude";
const READING: &str = "Read,Glob,Grep";
const WRITING: &str = "Read,Glob,Grep,Edit,Write";
/// The values of `stop_reason` for a reply that the model did not end itself.
const CUT_REASONS: [&str; 3] = ["max_tokens", "model_context_window_exceeded", "refusal"];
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
    fn take(&self, turn: Turn<'_>) -> Result<Ended> {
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
        let input_bytes = input.len();

        let mut stream = Stream::default();
        let mut followed = Ok(());
        let is_enough = Cell::new(false);
        let mut take = |line: &str| {
            let Ok(event) = serde_json::from_str::<Event>(line) else { return false };
            stream.bytes += line.len();
            followed = followed.clone().and(stream.follow(event, &turn));
            is_enough.set(followed.is_err() || stream.is_looping || turn.meter.budget.check().is_err());
            true
        };
        let finished = process::converse_until(&mut claude, input, turn.deadline, &mut take, &|| is_enough.get());
        if let Some(id) = &stream.session {
            *turn.memory = id.as_str().into();
        }
        let finished = finished?;
        followed?;
        if stream.session.is_some() && stream.counted.total() == 0 {
            turn.count(Tokens::estimated(input_bytes, stream.bytes))?;
        }
        if let Some(ended) = stream.ended(turn.max_iterations) {
            return Ok(ended);
        }
        if is_enough.get() {
            turn.meter.budget.check()?;
        }
        turn.deadline.check()?;
        // A session that can't be found would fail every later try.
        if stream.session.is_none() {
            *turn.memory = Value::Null;
        }
        Err(failure(stream.summary, &finished))
    }
}

/// What one call of the program has printed so far.
#[derive(Default)]
struct Stream {
    session: Option<String>,
    summary: Option<Summary>,
    repetition: Repetition,
    is_looping: bool,
    /// What has been counted of each reply, by its id.
    replies: HashMap<String, Tokens>,
    counted: Tokens,
    bytes: usize,
}

impl Stream {
    fn follow(&mut self, event: Event, turn: &Turn<'_>) -> Result<()> {
        match event {
            Event::System { session_id } => {
                // It becomes an argument, and must not pass for a flag.
                let id = session_id.filter(|id| id.starts_with(|first: char| first.is_ascii_alphanumeric()));
                self.session = id.or(self.session.take());
                Ok(())
            }
            Event::Assistant { message } | Event::User { message } => self.follow_message(message, turn),
            Event::Result(summary) => {
                // Each reply's own count of its output is only a start.
                let rest = summary.usage.tokens().beyond(self.counted);
                self.summary.get_or_insert(summary);
                self.count(rest, turn)
            }
            Event::Other => Ok(()),
        }
    }

    fn follow_message(&mut self, message: Message, turn: &Turn<'_>) -> Result<()> {
        let mut tokens = message.usage.tokens();
        if let Some(id) = message.id {
            let earlier = self.replies.entry(id).or_default();
            tokens = tokens.beyond(*earlier);
            *earlier = earlier.plus(tokens);
        }
        self.count(tokens, turn)?;
        for block in message.content {
            match block {
                Block::ToolUse { id, name, input } => {
                    (turn.say)(&described(&name, &input));
                    turn.audit.log("tool_call", &json!({"id": id, "tool": name, "arguments": input}))?;
                    self.is_looping |= self.repetition.note([(name.as_str(), &input)]) >= repetition::STOP_AT;
                }
                Block::ToolResult { tool_use_id, is_error, content } => {
                    let details = json!({"id": tool_use_id, "is_error": is_error == Some(true), "output": content});
                    turn.audit.log("tool_result", &details)?;
                }
                Block::Other => {}
            }
        }
        Ok(())
    }

    fn count(&mut self, tokens: Tokens, turn: &Turn<'_>) -> Result<()> {
        self.counted = self.counted.plus(tokens);
        if tokens.total() > 0 { turn.count(tokens) } else { Ok(()) }
    }

    /// None if the program failed.
    fn ended(&self, max_iterations: u32) -> Option<Ended> {
        if self.is_looping {
            return Some(Unfinished::Repeated.into());
        }
        let summary = self.summary.as_ref()?;
        match summary.subtype.as_str() {
            "error_max_turns" => Some(Unfinished::OutOfReplies(max_iterations).into()),
            "success" if summary.is_error != Some(true) => {
                let cut_reason = summary.stop_reason.clone().filter(|reason| CUT_REASONS.contains(&reason.as_str()));
                Some(Ended {
                    words: summary.result.clone().unwrap_or_default(),
                    unfinished: cut_reason.map(Unfinished::Cut),
                })
            }
            _ => None,
        }
    }
}

fn failure(summary: Option<Summary>, finished: &Finished) -> Error {
    let cause = match summary {
        Some(Summary { subtype, errors, result, .. }) => {
            let said: Vec<String> = errors.into_iter().chain(result).filter(|words| !words.is_empty()).collect();
            format!("reported `{subtype}`: {}", said.join("; "))
        }
        None => format!("{} and gave no result: {}", finished.ending(), finished.output.trim()),
    };
    Error::failed(format!("claude {}", excerpt(&cause)))
}
