//! Collects what registries know about each dependency, with the source of every fact.
//!
//! Its only input from a repository is what gather wrote. It draws no conclusion about upgrades, and
//! a failure costs one source of one package. The order of replies never shows in the result.

mod addresses;
mod assemble;
mod bounded;
mod fetch;
mod github;
mod links;
pub mod manifest;
mod package;
mod parallel;
mod registries;
mod store;
mod verify;
mod wanted;

use std::path::PathBuf;
use std::time::Duration;

use codegenie_gather::programs::Programs;
use codegenie_gather::{Facts, ResearchConfig, Result, fixed_time};
use jiff::Timestamp;

use addresses::Addresses;
pub use assemble::to_json;
use fetch::Fetcher;
use manifest::Manifest;

const DEFAULT_TIMEOUT_SECONDS: u64 = 15;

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

/// All that a run depends on, besides the facts and the clock.
pub struct Settings<'a> {
    /// The user's, with the flags merged in.
    pub config: &'a ResearchConfig,
    /// When the network is used.
    pub network: Network,
    /// The store's folder; none to keep nothing.
    pub store: Option<PathBuf>,
    /// Where `npm` and `pip` may be found, and which settings files are the user's own.
    pub programs: &'a Programs,
    /// Whether they may be run.
    pub exec: bool,
    /// Is told what is being done, and how many of how many are finished.
    pub progress: &'a (dyn Fn(&str, usize, usize) + Sync),
}

/// Researches every dependency that a manifest declares.
pub fn research(facts: &Facts, settings: &Settings<'_>) -> Result<Manifest> {
    let fixed = fixed_time()?;
    let now = || fixed.unwrap_or_else(Timestamp::now);
    let started = now();
    let wanted = wanted::packages(facts)?;
    let addresses = Addresses::find(&wanted, settings)?;

    let patience = settings.config.timeout_seconds.map_or(DEFAULT_TIMEOUT_SECONDS, |seconds| seconds.get().min(3600));
    let fetcher = Fetcher::new(settings.network, settings.store.clone(), started, Duration::from_secs(patience));
    let mut packages = registries::research(&wanted, &addresses, &fetcher, settings.progress);
    let mut shared = package::Shared::default();
    if let Some(api) = &addresses.github {
        let quota = github::add_releases(&mut packages, &mut shared, api, &fetcher, settings.progress);
        if settings.config.check_links {
            verify::repositories(&mut packages, api, &fetcher, quota, settings.progress);
        }
    }
    if settings.config.check_links {
        verify::documentation(&mut packages, &fetcher, settings.progress);
    }
    let run =
        assemble::Run { facts, settings, addresses: &addresses, counts: fetcher.finish(), started, completed: now() };
    Ok(assemble::manifest(packages, shared, &run))
}
