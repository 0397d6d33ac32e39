//! What a run is given.

use std::path::PathBuf;

use codegenie_config::ResearchConfig;
use codegenie_config::programs::Programs;

/// How many requests are under way at once.
pub(crate) const WORKERS: usize = 32;

/// Is told what is being done, and how many of how many are finished.
pub type Progress<'a> = &'a (dyn Fn(&str, usize, usize) + Sync);

/// When the network is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Network {
    /// For what the store lacks, or has had too long.
    WhenNeeded,
    /// For everything.
    Always,
    /// Never.
    Never,
}

/// All that a run depends on, besides the snapshot and the clock.
pub struct Settings<'a> {
    /// The user's, with the flags merged in.
    pub config: &'a ResearchConfig,
    /// The registries whose packages the user's own serve too.
    pub mirror_of: &'a [String],
    /// When the network is used.
    pub network: Network,
    /// The store's folder; none to keep nothing.
    pub store: Option<PathBuf>,
    /// Where `npm`, `yarn` and `pip` may be found, and which settings files are the user's own.
    pub programs: &'a Programs,
    /// Whether they may be run.
    pub exec: bool,
    /// For a progress bar.
    pub progress: Progress<'a>,
}
