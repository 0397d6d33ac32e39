//! Trims a conversation to a size. The instructions and the task stay, and no call loses its answer.

use super::completion::{Message, Role};

/// The instructions and the task.
const ALWAYS_KEPT: usize = 2;
const LEFT_OUT: &str = "[This output was dropped to save room. Call the tool again if you need it.]";

pub(super) fn size(messages: &[Message]) -> usize {
    messages.iter().map(size_of_one).sum()
}

fn size_of_one(message: &Message) -> usize {
    serde_json::to_string(message).map_or(0, |json| json.len())
}

/// First the oldest outputs go, then the oldest steps. The last step stays, cut if need be.
pub(super) fn trim(messages: &mut Vec<Message>, max_bytes: usize) {
    let starts_step = |message: &Message| message.role != Role::Tool;
    let last_step = |messages: &[Message]| messages.iter().rposition(starts_step).unwrap_or(0);
    let mut excess = size(messages).saturating_sub(max_bytes);
    let last = last_step(messages);
    for message in messages[..last].iter_mut().filter(|message| !starts_step(message)) {
        if excess > 0 && message.content.len() > LEFT_OUT.len() {
            let before = size_of_one(message);
            message.content = LEFT_OUT.to_owned();
            excess = excess.saturating_sub(before - size_of_one(message));
        }
    }
    while excess > 0 && last_step(messages) > ALWAYS_KEPT {
        let length = 1 + messages[ALWAYS_KEPT + 1..].iter().take_while(|message| !starts_step(message)).count();
        let dropped: Vec<Message> = messages.drain(ALWAYS_KEPT..ALWAYS_KEPT + length).collect();
        excess = excess.saturating_sub(size(&dropped));
    }
    for Message { content, .. } in messages.iter_mut().skip(ALWAYS_KEPT) {
        if excess > 0 && content.len() > 1000 {
            let kept = content.floor_char_boundary(content.len().saturating_sub(excess + 20).max(500));
            excess = excess.saturating_sub(content.len() - kept);
            content.replace_range(kept.., " [Cut.]");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whatever_the_size_the_task_and_the_last_step_stay_and_calls_keep_their_answers() {
        let mut whole = vec![Message::new(Role::System, ""), Message::new(Role::User, "the task")];
        for step in 0..20 {
            whole.push(Message::new(Role::Assistant, step.to_string()));
            let answer =
                Message { tool_call_id: Some(step.to_string()), ..Message::new(Role::Tool, "é".repeat(1000)) };
            whole.extend(vec![answer; 2]);
        }
        for max_bytes in [100_000, 30_000, 6_000, 2_500] {
            let mut messages = whole.clone();
            trim(&mut messages, max_bytes);
            assert!(size(&messages) <= max_bytes, "{max_bytes}");
            assert_eq!(messages[..2], whole[..2]);
            assert_eq!(messages[messages.len() - 1].tool_call_id.as_deref(), Some("19"));
            for step in messages[2..].chunks(3) {
                assert_eq!((step[0].role, Some(&step[0].content)), (Role::Assistant, step[2].tool_call_id.as_ref()));
            }
            assert_eq!(messages == whole, max_bytes == 100_000);
        }
    }
}
