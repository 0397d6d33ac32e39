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
mod notes;
mod package;
mod places;
mod privacy;
mod protocol;
mod public_url;
mod registries;
mod requests;
mod settings;
mod store;
#[cfg(test)]
mod tests;
mod upgrade;
mod verify;

use std::time::Duration;

use codegenie_base::Result;
use codegenie_base::clock::fixed_time;
use codegenie_base::digest::sha256;
use codegenie_document::Snapshot;
use jiff::Timestamp;

use addresses::{Addresses, PublicRegistries};
use fetch::Fetcher;
use manifest::Manifest;
pub use settings::{Network, Progress, Settings};

pub use assemble::to_json;
pub use notes::release_notes;

const DEFAULT_TIMEOUT_SECONDS: u64 = 15;

/// Researches every dependency that a manifest declares.
pub fn research(snapshot: &Snapshot, settings: &Settings<'_>) -> Result<Manifest> {
    let fixed = fixed_time()?;
    let now = || fixed.unwrap_or_else(Timestamp::now);
    let started = now();
    let mut requests = requests::of(snapshot)?;
    let addresses = Addresses::find(&requests, settings)?;
    privacy::withhold(&mut requests, &addresses, &PublicRegistries::new(settings));

    let patience = settings.config.timeout_seconds.map_or(DEFAULT_TIMEOUT_SECONDS, |seconds| seconds.get().min(3600));
    let fetcher = Fetcher::new(settings.network, settings.store.clone(), started, Duration::from_secs(patience));
    let mut packages = registries::research(&requests, &addresses, &fetcher, settings.progress)?;
    let mut shared = package::Shared::default();
    if let Some(api) = &addresses.github {
        let quota = github::add_releases(&mut packages, &mut shared, api, &fetcher, settings.progress)?;
        if settings.config.check_links {
            verify::repositories(&mut packages, api, &fetcher, quota, settings.progress)?;
        }
    }
    if settings.config.check_links {
        verify::documentation(&mut packages, &fetcher, settings.progress)?;
    }
    // Of the document as it is, or would be, in its file.
    let input_digest = match &snapshot.file_sha256 {
        Some(digest) => digest.clone(),
        None => sha256(codegenie_output::yaml::of(&snapshot.document)?.as_bytes()),
    };
    let run = assemble::Run {
        document: &snapshot.document,
        input_digest,
        settings,
        addresses: &addresses,
        counts: fetcher.finish(),
        started,
        completed: now(),
    };
    Ok(assemble::manifest(packages, shared, &run))
}
