//! Counts tokens, and holds all the specs of one command to `--max-tokens` and `--deadline`.

use std::cell::Cell;
use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use codegenie_base::words::{counted, grouped};
use codegenie_base::{Error, Result};
use serde::Serialize;

use crate::options::Options;

/// Usual for English and for code.
const BYTES_PER_TOKEN: u64 = 4;

/// Like a signal, it is about the whole process.
static END: OnceLock<Instant> = OnceLock::new();

/// What a model read and wrote.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tokens {
    /// Cached ones included.
    pub input: u64,
    /// Reasoning included.
    pub output: u64,
    /// Whether some were reckoned from the length of the text, since the engine gave no count.
    pub is_estimated: bool,
}

impl Tokens {
    pub(crate) fn estimated(input_bytes: usize, output_bytes: usize) -> Self {
        let tokens = |bytes: usize| (bytes as u64).div_ceil(BYTES_PER_TOKEN);
        Self { input: tokens(input_bytes), output: tokens(output_bytes), is_estimated: true }
    }

    /// Input and output together.
    pub fn total(self) -> u64 {
        self.input.saturating_add(self.output)
    }

    /// The sum of two counts.
    pub fn plus(self, other: Self) -> Self {
        Self {
            input: self.input.saturating_add(other.input),
            output: self.output.saturating_add(other.output),
            is_estimated: self.is_estimated || other.is_estimated,
        }
    }

    /// What this count has beyond an earlier one of the same replies.
    pub(crate) fn beyond(self, earlier: Self) -> Self {
        Self {
            input: self.input.saturating_sub(earlier.input),
            output: self.output.saturating_sub(earlier.output),
            ..self
        }
    }
}

impl fmt::Display for Tokens {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let remark = if self.is_estimated { ", estimated where the engine gave no count" } else { "" };
        write!(out, "{} ({} in, {} out){remark}", grouped(self.total()), grouped(self.input), grouped(self.output))
    }
}

pub(crate) struct Budget {
    max_tokens: Option<u64>,
    spent: AtomicU64,
}

impl Budget {
    /// The time runs from here.
    pub(crate) fn start(options: &Options) -> Self {
        if let Some(end) = options.deadline.and_then(|time| Instant::now().checked_add(time)) {
            END.get_or_init(|| end);
        }
        Self { max_tokens: options.max_tokens, spent: AtomicU64::new(0) }
    }

    /// An error once the tokens or the time are used up.
    pub(crate) fn check(&self) -> Result<()> {
        within_deadline()?;
        let spent = self.spent.load(Ordering::Relaxed);
        match self.max_tokens.filter(|max| spent >= *max) {
            Some(max) => {
                let message =
                    format!("the model has used {}, and the limit is {}", counted(spent, "token"), grouped(max));
                Err(Error::failed(message).hint("raise `--max-tokens`; a resumed run counts from zero"))
            }
            None => Ok(()),
        }
    }
}

pub(crate) fn within_deadline() -> Result<()> {
    if END.get().is_some_and(|end| Instant::now() >= *end) {
        return Err(Error::failed("the deadline has passed").hint("raise `--deadline`"));
    }
    Ok(())
}

/// `time`, or what is left until the deadline if that is less.
pub(crate) fn time_allowed(time: Duration) -> Duration {
    END.get().map_or(time, |end| time.min(end.saturating_duration_since(Instant::now())))
}

/// One spec's share of the budget.
pub(crate) struct Meter<'a> {
    pub(crate) budget: &'a Budget,
    used: Cell<Tokens>,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(budget: &'a Budget) -> Self {
        Self { budget, used: Cell::default() }
    }

    pub(crate) fn add(&self, tokens: Tokens) {
        self.used.set(self.used.get().plus(tokens));
        // No reply is this large, and a server's nonsense must not wrap the sum around.
        self.budget.spent.fetch_add(tokens.total().min(u32::MAX.into()), Ordering::Relaxed);
    }

    pub(crate) fn used(&self) -> Tokens {
        self.used.get()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn specs_share_the_limit_and_keep_their_own_counts() {
        let budget = Budget { max_tokens: Some(2000), spent: AtomicU64::new(0) };
        let (first, second) = (Meter::new(&budget), Meter::new(&budget));
        first.add(Tokens { input: 1200, output: 300, is_estimated: false });
        assert!(budget.check().is_ok());
        second.add(Tokens::estimated(1999, 4));
        assert_eq!(budget.check().unwrap_err().to_string(), "the model has used 2,001 tokens, and the limit is 2,000");
        assert_eq!(first.used().to_string(), "1,500 (1,200 in, 300 out)");
        assert_eq!(second.used().to_string(), "501 (500 in, 1 out), estimated where the engine gave no count");
    }
}
