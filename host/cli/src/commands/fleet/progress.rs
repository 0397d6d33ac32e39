//! Shows how far a sync has come: as a bar on a terminal, and as a line now and then in a log.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use codegenie_fleet_core::Counts;
use indicatif::ProgressBar;

use crate::{logging, terminal};

const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// It vanishes when it is dropped.
pub struct Progress {
    bar: ProgressBar,
    logged: Instant,
}

impl Progress {
    /// Of so many repositories, if that is known.
    pub fn of(length: Option<usize>) -> Self {
        let template =
            if length.is_some() { "{bar:40} {pos}/{len} repositories, {eta} left" } else { "{pos} repositories" };
        Self { bar: terminal::progress(length.map(|length| length as u64), template), logged: Instant::now() }
    }

    /// These are done by now.
    pub fn show(&mut self, counts: Counts) {
        self.bar.set_position(counts.all() as u64);
        if self.logged.elapsed() >= LOG_INTERVAL && !io::stderr().is_terminal() && !logging::is_json() {
            let of = self.bar.length().map_or(String::new(), |length| format!("/{length}"));
            terminal::note(&format!("{}{of}: {counts}", counts.all()));
            self.logged = Instant::now();
        }
    }

    /// Runs what writes to stderr, with the bar out of its way.
    pub fn aside(&self, write: impl FnOnce()) {
        self.bar.suspend(write);
    }
}
