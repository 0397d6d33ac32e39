//! Trims a conversation to a size. The instructions and the task stay, and no call loses its answer.

use serde_json::Value;

/// The instructions and the task.
const ALWAYS_KEPT: usize = 2;
const LEFT_OUT: &str = "[This output was dropped to save room. Call the tool again if you need it.]";

pub(super) fn size(messages: &[Value]) -> usize {
    messages.iter().map(|message| message.to_string().len()).sum()
}

/// First the oldest outputs go, then the oldest steps. The last step stays, cut if need be.
pub(super) fn trim(messages: &mut Vec<Value>, max_bytes: usize) {
    let starts_step = |message: &Value| message["role"] != "tool";
    let last_step = |messages: &[Value]| messages.iter().rposition(starts_step).unwrap_or(0);
    let (mut excess, last) = (size(messages).saturating_sub(max_bytes), last_step(messages));
    for message in messages[..last].iter_mut().filter(|message| !starts_step(message)) {
        let saved = message["content"].to_string().len().saturating_sub(LEFT_OUT.len() + 2);
        if excess > 0 && saved > 0 {
            (message["content"], excess) = (LEFT_OUT.into(), excess.saturating_sub(saved));
        }
    }
    while excess > 0 && last_step(messages) > ALWAYS_KEPT {
        let length = 1 + messages[ALWAYS_KEPT + 1..].iter().take_while(|message| !starts_step(message)).count();
        excess = excess.saturating_sub(size(&messages.drain(ALWAYS_KEPT..ALWAYS_KEPT + length).collect::<Vec<_>>()));
    }
    for message in messages.iter_mut().skip(ALWAYS_KEPT) {
        let Some(text) = message["content"].as_str().filter(|text| excess > 0 && text.len() > 1000) else { continue };
        let kept = text.floor_char_boundary(text.len().saturating_sub(excess + 20).max(500));
        (excess, message["content"]) =
            (excess.saturating_sub(text.len() - kept), format!("{} [Cut.]", &text[..kept]).into());
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn whatever_the_size_the_task_and_the_last_step_stay_and_calls_keep_their_answers() {
        let mut whole = vec![json!({"role": "system"}), json!({"role": "user", "content": "the task"})];
        for step in 0..20 {
            whole.push(json!({"role": "assistant", "step": step}));
            whole.extend(vec![json!({"role": "tool", "step": step, "content": "é".repeat(1000)}); 2]);
        }
        for max_bytes in [100_000, 30_000, 6_000, 2_500] {
            let mut messages = whole.clone();
            trim(&mut messages, max_bytes);
            assert!(size(&messages) <= max_bytes, "{max_bytes}");
            assert_eq!((&messages[..2], &messages[messages.len() - 1]["step"]), (&whole[..2], &json!(19)));
            assert!(
                messages[2..]
                    .chunks(3)
                    .all(|step| step[0]["role"] == "assistant" && step[0]["step"] == step[2]["step"])
            );
            assert_eq!(messages == whole, max_bytes == 100_000);
        }
    }
}
