//! What one call may use, and the meter that holds it to that.

use std::time::{Duration, Instant};

use wasmtime::ResourceLimiter;

use crate::Failure;

/// A few milliseconds of work, after which the guest lets the timer run.
pub(crate) const FUEL_BETWEEN_YIELDS: u64 = 10_000_000;
/// The most that a guest passes in one call: the largest slice and raw artifact, with room to spare.
pub(crate) const MAX_TRANSFER: usize = 96 << 20;

const MAX_HOST_CALLS: u64 = 1_000_000;
const MAX_BYTES_READ: u64 = 2 << 30;
/// Questions are remembered for the cache, so they cost the host memory.
const MAX_BYTES_ASKED: u64 = 32 << 20;

/// The limits that a user can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Limits {
    /// About one unit for each WebAssembly instruction.
    pub fuel: u64,
    /// All memories and tables together.
    pub memory_bytes: u64,
    /// Wall time, host calls included.
    pub timeout_seconds: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { fuel: 60_000_000_000, memory_bytes: 1 << 30, timeout_seconds: 30 }
    }
}

impl Limits {
    pub(crate) fn timeout(self) -> Duration {
        Duration::from_secs(self.timeout_seconds)
    }
}

/// What a call used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// Units of fuel.
    pub fuel: u64,
    /// Bytes of memories and tables.
    pub peak_memory: u64,
}

pub(crate) struct Meter {
    limits: Limits,
    started: Instant,
    memory: u64,
    host_calls: u64,
    bytes_asked: u64,
    bytes_read: u64,
}

impl Meter {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { limits, started: Instant::now(), memory: 0, host_calls: 0, bytes_asked: 0, bytes_read: 0 }
    }

    /// WebAssembly memory never shrinks, so this is also the peak.
    pub(crate) fn memory(&self) -> u64 {
        self.memory
    }

    /// Counts a call, WASI's included. A guest that lives in host calls burns too little fuel to
    /// yield, so the clock is checked here too.
    pub(crate) fn host_call(&mut self) -> wasmtime::Result<()> {
        if self.started.elapsed() > self.limits.timeout() {
            return Err(Failure::TimedOut(self.limits.timeout_seconds).into());
        }
        spend(&mut self.host_calls, 1, MAX_HOST_CALLS, "host calls")
    }

    pub(crate) fn asked(&mut self, bytes: usize) -> wasmtime::Result<()> {
        spend(&mut self.bytes_asked, bytes, MAX_BYTES_ASKED, "bytes of paths and globs")
    }

    pub(crate) fn read(&mut self, bytes: usize) -> wasmtime::Result<()> {
        spend(&mut self.bytes_read, bytes, MAX_BYTES_READ, "bytes read")
    }

    fn grow(&mut self, current: usize, desired: usize, maximum: Option<usize>, unit: u64) -> wasmtime::Result<bool> {
        if maximum.is_some_and(|maximum| desired > maximum) {
            return Ok(false);
        }
        let total = self.memory.saturating_add((desired.saturating_sub(current) as u64).saturating_mul(unit));
        if total > self.limits.memory_bytes {
            // A trap, not a failed `memory.grow`, which the guest would report as a crash of its own.
            return Err(Failure::MemoryExceeded(self.limits.memory_bytes).into());
        }
        self.memory = total;
        Ok(true)
    }
}

fn spend(spent: &mut u64, amount: usize, budget: u64, what: &str) -> wasmtime::Result<()> {
    *spent = spent.saturating_add(amount as u64);
    if *spent > budget { Err(Failure::BudgetExceeded(format!("{budget} {what}")).into()) } else { Ok(()) }
}

// wasmtime's `StoreLimits` caps each memory alone, which a component with many would slip past.
impl ResourceLimiter for Meter {
    fn memory_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> wasmtime::Result<bool> {
        self.grow(current, desired, maximum, 1)
    }

    fn table_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> wasmtime::Result<bool> {
        self.grow(current, desired, maximum, size_of::<usize>() as u64)
    }

    fn instances(&self) -> usize {
        1000
    }

    fn tables(&self) -> usize {
        256
    }

    /// Each one reserves gigabytes of address space, however small it is.
    fn memories(&self) -> usize {
        64
    }
}
