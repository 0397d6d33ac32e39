//! What the probes of a run did, and what that cost.

use std::time::Duration;

use codegenie_base::words::{self, scaled};
use codegenie_document::Status;

use crate::highlights::join;

/// `--only` skips nearly all of them.
const MAX_SKIPPED: usize = 3;

/// One probe's part in a run.
pub struct ProbeCost<'a> {
    /// Its name.
    pub name: &'a str,
    /// How it ended.
    pub status: Status,
    /// Whether its result came from the cache.
    pub cached: bool,
    /// The time that this run spent on it.
    pub elapsed: Duration,
    /// What its result took when it was computed.
    pub fuel: u64,
}

/// One line for all, which names those that gave no facts though they should have.
pub fn costs_in_short(probes: &[ProbeCost<'_>]) -> String {
    let ended = |status| probes.iter().filter(move |probe| probe.status == status);
    let tally = |count: usize, verb: &str| (count > 0).then(|| format!("{count} {verb}"));
    let named = |status, verb: &str, limit| {
        let names: Vec<&str> = ended(status).map(|probe| probe.name).collect();
        tally(names.len(), verb).map(|tally| format!("{tally} ({})", words::listed(&names, limit)))
    };
    let tallies = [
        tally(ended(Status::Ok).filter(|probe| !probe.cached).count(), "ran"),
        tally(ended(Status::Ok).filter(|probe| probe.cached).count(), "cached"),
        named(Status::Failed, "failed", usize::MAX),
        named(Status::Skipped, "skipped", MAX_SKIPPED),
    ];
    let tallies = join(tallies, ", ").unwrap_or_else(|| "none applies".to_owned());
    let time = milliseconds(probes.iter().map(|probe| probe.elapsed).sum());
    let fuel = probes.iter().map(|probe| probe.fuel).fold(0, u64::saturating_add);
    format!("Probes: {tallies}; {time:.1} ms and {} fuel in all\n", scaled(fuel).trim_end())
}

/// A line for each.
pub fn cost_table(probes: &[ProbeCost<'_>]) -> String {
    let name_width = probes.iter().map(|probe| probe.name.len()).max().unwrap_or(0);
    probes.iter().map(|probe| format!("  {:name_width$}  {}\n", probe.name, cost(probe))).collect()
}

fn cost(probe: &ProbeCost<'_>) -> String {
    let verb = match probe.status {
        Status::Skipped => return "skipped".to_owned(),
        Status::NotApplicable => return "does not apply".to_owned(),
        Status::Failed => "failed",
        Status::Ok if probe.cached => "cached",
        Status::Ok => "ran",
    };
    format!("{verb:6} {:7.1} ms {:>8} fuel", milliseconds(probe.elapsed), scaled(probe.fuel))
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}
