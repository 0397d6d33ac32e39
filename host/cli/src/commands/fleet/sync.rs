//! `fleet sync`

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use codegenie_base::Result;
use codegenie_fleet_core::{FetchLimits, RepoId, Store, Syncer, empty_fleet};
use codegenie_sanitize::Sanitizer;

use super::members;
use super::progress::Progress;
use super::scanner::CommitScanner;
use super::tally::Tally;
use crate::arguments::Global;
use crate::arguments::fleet::{Format, Place, Sync, Work};
use crate::exit::Exit;
use crate::setup;

const MAX_FETCHES: usize = 256;

impl Sync {
    /// Syncs in this process.
    pub fn run(self, global: &Global, place: &Place) -> Result<Exit> {
        let store = place.open()?;
        let (format, threads) = (self.format(), self.work.threads());
        let ids = self.chosen(global, &store)?;
        let syncer = self.work.syncer(global, place)?;

        let shared = Mutex::new((Tally::default(), Progress::of(Some(ids.len()))));
        syncer.sync(&store, &ids, threads, &|repo, synced| {
            let (tally, progress) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
            tally.count(repo, synced, progress);
            progress.show(tally.counts());
        })?;
        let (tally, progress) = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        drop(progress);
        tally.print(format)
    }

    /// What to print.
    pub fn format(&self) -> Format {
        self.output.format
    }

    /// The repositories that it names, or else all, in order. There is at least one.
    pub fn chosen(&self, global: &Global, store: &Store) -> Result<Vec<RepoId>> {
        let sanitizer = members::sanitizer(global)?;
        let named = self.repos.iter().map(|text| Ok(members::lookup(store, &sanitizer, text)?.id));
        let mut ids = if self.repos.is_empty() { store.ids(0, i64::MAX)? } else { named.collect::<Result<_>>()? };
        if ids.is_empty() {
            return Err(empty_fleet());
        }
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }
}

impl Work {
    /// How many batches are worked on at once.
    pub fn threads(&self) -> usize {
        self.fetches.get().min(MAX_FETCHES)
    }

    /// Leaves the result cache out, unless a folder is named for it.
    pub fn cached_only_if_asked(mut self) -> Self {
        self.scan.no_cache |= self.scan.cache_dir.is_none();
        self
    }

    /// Loads the configuration and the probes.
    pub fn syncer(mut self, global: &Global, place: &Place) -> Result<Syncer> {
        // This machine's programs are no fact of a remote.
        self.scan.no_exec = true;
        let gatherer = setup::gatherer(global, &self.scan, &[])?;
        let sanitizer = Sanitizer::for_config(gatherer.config(), &[])?;
        let limits = FetchLimits {
            time: Duration::from_secs(self.fetch_timeout.get()),
            bytes: self.fetch_limit.get().saturating_mul(1_000_000),
        };
        Syncer::new(Box::new(CommitScanner(gatherer)), place.mirrors()?, limits, sanitizer)
    }
}
