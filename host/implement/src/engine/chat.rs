//! The loop in which a chat model calls our tools until it has no more to do.

use std::fmt;

use codegenie_base::{Error, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::completion::{Choice, Message, Role, ToolCall};
use super::endpoint::{Answer, Endpoint};
use super::repetition::{self, Repetition};
use super::{Ended, Engine, Turn, Unfinished, described, history};
use crate::prompts;

/// About 60,000 tokens. It shrinks if the server says that it is too much.
const MAX_HISTORY_BYTES: usize = 240_000;
/// In a row. Each may cost as many tokens as a reply can have.
const MAX_CUT_REPLIES: u32 = 3;

pub(super) struct Chat(pub(super) Endpoint);

impl fmt::Display for Chat {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl Engine for Chat {
    fn take(&self, mut turn: Turn<'_>) -> Result<Ended> {
        let saved = Option::<Vec<Message>>::deserialize(&*turn.memory).map_err(|error| {
            Error::failed("the saved conversation can't be read")
                .because(error)
                .hint("name the spec without `--resume`; the branch keeps its work")
        })?;
        let mut messages = saved.unwrap_or_else(|| vec![Message::new(Role::System, turn.instructions)]);
        match messages.last_mut().filter(|last| last.role == Role::User) {
            // A turn that was stopped before any reply is asked again, and not twice.
            Some(last) if turn.prompt == prompts::GO_ON || last.content.contains(&turn.prompt) => {}
            // Some chat templates refuse two messages of the user's in a row.
            Some(last) => last.content += &format!("\n\n{}", turn.prompt),
            None => messages.push(Message::new(Role::User, &turn.prompt)),
        }
        let ended = self.converse(&mut turn, &mut messages);
        *turn.memory = json!(messages);
        ended
    }
}

impl Chat {
    fn converse(&self, turn: &mut Turn<'_>, messages: &mut Vec<Message>) -> Result<Ended> {
        let mut max_bytes = MAX_HISTORY_BYTES;
        let mut repetition = Repetition::default();
        let mut cut_replies = 0;
        for iteration in 1..=turn.max_iterations {
            let choice = self.reply(turn, messages, &mut max_bytes)?;
            let cut_reason = choice.cut_reason();
            let mut reply = Message::from(choice.message);
            if let Some(reason) = cut_reason {
                turn.audit.log("cut_reply", &json!({"finish_reason": reason}))?;
                (turn.say)(&format!("a reply was cut short ({reason}), so none of its calls is run"));
                messages.extend(without_calls(reply));
                cut_replies += 1;
                if cut_replies == MAX_CUT_REPLIES || iteration == turn.max_iterations {
                    return Ok(Unfinished::Cut(reason).into());
                }
                continue;
            }
            cut_replies = 0;
            if reply.tool_calls.is_empty() {
                let words = reply.content.clone();
                messages.push(reply);
                return Ok(Ended { words, unfinished: None });
            }

            let numbered = reply.tool_calls.iter_mut().enumerate();
            let calls: Vec<Call> = numbered.map(|(index, call)| Call::take(call, iteration, index)).collect();
            let rounds = repetition.note(calls.iter().map(|call| (call.name.as_str(), &call.arguments)));
            if rounds >= repetition::STOP_AT {
                return Ok(Unfinished::Repeated.into());
            }
            let warning = if rounds >= repetition::WARN_AT { prompts::REPEATING } else { "" };
            // Only a whole step is kept, since a server refuses a call that has no answer.
            let mut step = vec![reply];
            for call in calls {
                let answer = Message::new(Role::Tool, call.answer(turn)? + warning);
                step.push(Message { tool_call_id: Some(call.id), ..answer });
            }
            messages.extend(step);
        }
        Ok(Unfinished::OutOfReplies(turn.max_iterations).into())
    }

    fn reply(&self, turn: &Turn<'_>, messages: &mut Vec<Message>, max_bytes: &mut usize) -> Result<Choice> {
        history::trim(messages, *max_bytes);
        loop {
            turn.meter.budget.check()?;
            turn.deadline.check()?;
            let refusal = match self.0.complete(messages, &turn.tools.definitions(), turn.deadline, turn.say)? {
                Answer::Reply(choice, tokens) => return turn.count(tokens).map(|()| *choice),
                Answer::TooLong(refusal) => refusal,
            };
            let refused = history::size(messages);
            *max_bytes = refused * 2 / 3;
            history::trim(messages, *max_bytes);
            if history::size(messages) >= refused {
                return Err(Error::failed(format!("the task does not fit the context of {self}, which {refusal}"))
                    .hint("shorten the spec, or use a model with more room"));
            }
        }
    }
}

/// A cut reply, and what the model is told of it. Even a call that parses may lack the end of its file.
fn without_calls(mut reply: Message) -> [Message; 2] {
    reply.tool_calls.clear();
    // Servers refuse a message with neither words nor calls.
    reply.content += " [Cut.]";
    [reply, Message::new(Role::User, prompts::CUT)]
}

struct Call {
    id: String,
    name: String,
    /// Parsed, or else as they were sent.
    arguments: Value,
    /// Why they are not usable.
    fault: Option<serde_json::Error>,
}

impl Call {
    /// Leaves `call` fit to be sent back: some servers parse the history's arguments, and refuse all of it for one.
    fn take(call: &mut ToolCall, iteration: u32, index: usize) -> Self {
        let (arguments, fault) = match call.function.arguments.take() {
            Value::Null => (json!({}), None),
            Value::String(json) if json.trim().is_empty() => (json!({}), None),
            Value::String(json) => match serde_json::from_str(&json) {
                Ok(fields) => (Value::Object(fields), None),
                Err(error) => (json.into(), Some(error)),
            },
            parsed => (parsed, None),
        };
        call.function.arguments = if fault.is_some() { "{}".into() } else { arguments.to_string().into() };
        if call.id.is_empty() {
            call.id = format!("call_{iteration}_{index}");
        }
        Self { id: call.id.clone(), name: call.function.name.clone(), arguments, fault }
    }

    fn answer(&self, turn: &mut Turn<'_>) -> Result<String> {
        turn.audit.log("tool_call", &json!({"id": self.id, "tool": self.name, "arguments": self.arguments}))?;
        (turn.say)(&described(&self.name, &self.arguments));
        let answer = match &self.fault {
            None => turn.tools.call(&self.name, &self.arguments, turn.deadline).map_err(|error| error.to_string()),
            Some(cause) => Err(format!("the arguments are not a JSON object: {cause}")),
        };
        let is_error = answer.is_err();
        let output = answer.unwrap_or_else(|cause| format!("Error: {cause}"));
        turn.audit.log("tool_result", &json!({"id": self.id, "is_error": is_error, "output": output}))?;
        turn.deadline.check().map(|()| output)
    }
}
