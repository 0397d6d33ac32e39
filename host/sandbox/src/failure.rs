//! The ways in which a call can end without a result.

use wasmtime::Trap;

use crate::Limits;

/// Why a probe gave nothing. Each message continues the words "probe `name`".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// It ran too many instructions.
    #[error("ran out of fuel ({0} units)")]
    FuelExhausted(u64),
    /// Its memories and tables grew too large together, or are too many.
    #[error("needed more than its {0} bytes of memory")]
    MemoryExceeded(u64),
    /// It took too long.
    #[error("did not finish within {0} s")]
    TimedOut(u64),
    /// It asked too much of the host.
    #[error("went past its budget of {0}")]
    BudgetExceeded(String),
    /// It handed over more than the host takes.
    #[error("gave too much: {0}")]
    OutputTooLarge(String),
    /// It crashed.
    #[error("crashed: {0}")]
    Trapped(String),
    /// It returned an error.
    #[error("failed: {0}")]
    Returned(String),
}

impl Failure {
    /// The diagnostic id.
    pub fn id(&self) -> &'static str {
        match self {
            Self::FuelExhausted(_) => "probe.fuel_exhausted",
            Self::MemoryExceeded(_) => "probe.memory_exceeded",
            Self::TimedOut(_) => "probe.timed_out",
            Self::BudgetExceeded(_) => "probe.budget_exceeded",
            Self::OutputTooLarge(_) => "probe.output_too_large",
            Self::Trapped(_) => "probe.trapped",
            Self::Returned(_) => "probe.failed",
        }
    }

    pub(crate) fn classify(error: &wasmtime::Error, limits: Limits, log: &str) -> Self {
        if let Some(failure) = error.downcast_ref::<Self>() {
            return failure.clone();
        }
        let cause = error.root_cause().to_string();
        // wasmtime has no public types for the two refusals that are matched by their text.
        match error.downcast_ref::<Trap>() {
            Some(Trap::OutOfFuel) => Self::FuelExhausted(limits.fuel),
            None if cause.contains("too much data is being copied") => {
                Self::OutputTooLarge(format!("more than {} bytes at once", crate::limits::MAX_TRANSFER))
            }
            None if cause.contains("resource limit exceeded") => Self::MemoryExceeded(limits.memory_bytes),
            _ => Self::Trapped(match last_words(log) {
                Some(words) => format!("{words} ({cause})"),
                None => cause,
            }),
        }
    }
}

/// The end of a guest's log, where a panic or an exception leaves its message.
fn last_words(log: &str) -> Option<String> {
    let telling = log.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("note: run with"));
    let mut lines: Vec<&str> = telling.rev().take(3).collect();
    lines.reverse();
    (!lines.is_empty()).then(|| lines.join(" "))
}
