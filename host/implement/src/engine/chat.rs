//! The loop in which a chat model calls our tools until it has no more to do.

use std::fmt;

use crate::untyped::{items, text};
use codegenie_base::{Error, Result};
use serde_json::{Value, json};

use super::endpoint::{Completion, Endpoint};
use super::{Engine, Turn, described, history};

/// About 60,000 tokens. It shrinks if the server says that it is too much.
const MAX_HISTORY_BYTES: usize = 240_000;

pub(super) struct Chat(pub(super) Endpoint);

impl fmt::Display for Chat {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl Engine for Chat {
    fn take(&self, mut turn: Turn<'_>) -> Result<String> {
        let mut messages = items(turn.memory).to_vec();
        if messages.is_empty() {
            messages.push(json!({"role": "system", "content": turn.instructions}));
        }
        // A turn that was stopped before any reply is asked again, and not twice.
        if messages.last().is_none_or(|last| last["role"] != "user") {
            messages.push(json!({"role": "user", "content": turn.prompt}));
        }
        let ended = self.converse(&mut turn, &mut messages);
        *turn.memory = messages.into();
        ended
    }
}

impl Chat {
    fn converse(&self, turn: &mut Turn<'_>, messages: &mut Vec<Value>) -> Result<String> {
        let mut max_bytes = MAX_HISTORY_BYTES;
        for iteration in 0..turn.max_iterations {
            let reply = self.reply(turn, messages, &mut max_bytes)?;
            let calls: Vec<Call> = items(&reply["tool_calls"])
                .iter()
                .enumerate()
                .map(|(index, call)| Call::new(call, iteration, index))
                .collect();
            let words = text(&reply["content"]);
            if calls.is_empty() {
                messages.push(json!({"role": "assistant", "content": words}));
                return Ok(words.to_owned());
            }
            // Only a whole step is kept, since a server refuses a call that has no answer.
            let mut step = vec![
                json!({"role": "assistant", "content": words, "tool_calls": calls.iter().map(Call::echo).collect::<Value>()}),
            ];
            for call in &calls {
                step.push(json!({"role": "tool", "tool_call_id": call.id, "content": call.answer(turn)?}));
            }
            messages.extend(step);
        }
        let words = format!("The model was stopped after {} replies.", turn.max_iterations);
        (turn.say)(&words);
        Ok(words)
    }

    fn reply(&self, turn: &Turn<'_>, messages: &mut Vec<Value>, max_bytes: &mut usize) -> Result<Value> {
        history::trim(messages, *max_bytes);
        loop {
            turn.deadline.check()?;
            if let Completion::Message(message) = self.0.complete(messages, &turn.tools.definitions(), turn.deadline)? {
                return Ok(message);
            }
            let refused = history::size(messages);
            *max_bytes = refused * 2 / 3;
            history::trim(messages, *max_bytes);
            if history::size(messages) >= refused {
                return Err(Error::failed(format!("the task does not fit the context of {self}"))
                    .hint("shorten the spec, or use a model with more room"));
            }
        }
    }
}

struct Call {
    id: String,
    name: String,
    /// As they were sent, and why they are not usable.
    arguments: Result<Value, (String, String)>,
}

impl Call {
    fn new(call: &Value, iteration: u32, index: usize) -> Self {
        let arguments = match &call["function"]["arguments"] {
            Value::Null => Ok(json!({})),
            Value::String(json) if json.trim().is_empty() => Ok(json!({})),
            Value::String(json) => {
                serde_json::from_str(json).map(Value::Object).map_err(|error| (json.clone(), error.to_string()))
            }
            parsed => Ok(parsed.clone()),
        };
        let id = call["id"]
            .as_str()
            .filter(|id| !id.is_empty())
            .map_or_else(|| format!("call_{iteration}_{index}"), str::to_owned);
        Self { id, name: text(&call["function"]["name"]).to_owned(), arguments }
    }

    /// Some servers parse the history's arguments, and refuse all of it if one is malformed.
    fn echo(&self) -> Value {
        let arguments = self.arguments.as_ref().map_or("{}".to_owned(), Value::to_string);
        json!({"id": self.id, "type": "function", "function": {"name": self.name, "arguments": arguments}})
    }

    fn answer(&self, turn: &mut Turn<'_>) -> Result<String> {
        let logged = self.arguments.clone().unwrap_or_else(|(sent, _)| sent.into());
        turn.audit.log("tool_call", &json!({"id": self.id, "tool": self.name, "arguments": logged}))?;
        (turn.say)(&described(&self.name, &logged));
        let answer = match &self.arguments {
            Ok(arguments) => turn.tools.call(&self.name, arguments, turn.deadline).map_err(|error| error.to_string()),
            Err((_, cause)) => Err(format!("the arguments are not a JSON object: {cause}")),
        };
        let (is_error, output) = (answer.is_err(), answer.unwrap_or_else(|cause| format!("Error: {cause}")));
        turn.audit.log("tool_result", &json!({"id": self.id, "is_error": is_error, "output": output}))?;
        turn.deadline.check().map(|()| output)
    }
}
