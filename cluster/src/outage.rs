//! Tells once that something is wrong, and once that it is over, however often it is tried in between.

use std::sync::{Mutex, PoisonError};

use codegenie_base::Error;

/// One thing that can be down.
pub(crate) struct Outage {
    /// What to say when it is over.
    over: &'static str,
    /// The last warning, while it lasts.
    told: Mutex<Option<String>>,
}

impl Outage {
    pub(crate) fn ending_with(over: &'static str) -> Self {
        Self { over, told: Mutex::default() }
    }

    /// Takes the error of the latest try, if it failed.
    pub(crate) fn note(&self, error: Option<&Error>) {
        let warning = error.map(|error| match &error.hint {
            Some(hint) => format!("{error}; {hint}"),
            None => format!("{error}; trying again"),
        });
        let mut told = self.told.lock().unwrap_or_else(PoisonError::into_inner);
        match &warning {
            _ if warning == *told => {}
            Some(warning) => codegenie::warn(warning),
            None => codegenie::note(self.over),
        }
        *told = warning;
    }
}
