//! Notices a model that goes round in circles. Only the calls count: a test's output differs by its timings.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;

/// At so many rounds of one cycle the model is warned, and then stopped.
pub(super) const WARN_AT: usize = 3;
pub(super) const STOP_AT: usize = 5;
const LONGEST_CYCLE: usize = 8;

#[derive(Default)]
pub(super) struct Repetition {
    steps: Vec<u64>,
}

impl Repetition {
    /// Takes a step's tools and arguments, and says how many times in a row the latest cycle has now come.
    pub(super) fn note<'a>(&mut self, calls: impl IntoIterator<Item = (&'a str, &'a Value)>) -> usize {
        let mut hasher = DefaultHasher::new();
        // The hash of a JSON object does not depend on the order of its keys.
        for call in calls {
            call.hash(&mut hasher);
        }
        self.steps.push(hasher.finish());
        (1..=LONGEST_CYCLE).map(|length| self.rounds_of(length)).max().unwrap_or(1)
    }

    fn rounds_of(&self, length: usize) -> usize {
        let latest = self.steps.rchunks_exact(length).next();
        self.steps.rchunks_exact(length).take_while(|round| Some(*round) == latest).count()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// The number of the step at which a model that calls these tools is stopped.
    fn stopped_at(tools: &str) -> Option<usize> {
        let mut repetition = Repetition::default();
        let is_stopped = |tool: char| repetition.note([("run", &json!({"command": tool}))]) >= STOP_AT;
        tools.chars().position(is_stopped).map(|index| index + 1)
    }

    #[test]
    fn one_call_or_a_short_cycle_is_stopped_and_progress_is_not() {
        assert_eq!(stopped_at("xyaaaaaaa"), Some(7));
        assert_eq!(stopped_at(&"abc".repeat(9)), Some(15));
        assert_eq!(stopped_at("aaaabaaaac"), None);
        assert_eq!(stopped_at("atbtctdtetftgt"), None);
    }

    #[test]
    fn the_order_of_arguments_makes_no_new_call() {
        let mut repetition = Repetition::default();
        repetition.note([("read", &json!({"path": "a", "line": 1}))]);
        assert_eq!(repetition.note([("read", &json!({"line": 1, "path": "a"}))]), 2);
    }
}
