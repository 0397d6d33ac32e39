//! Brings the store up to date with the remotes.

mod facts;
mod git;
mod mirrors;
mod process_group;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use codegenie_base::parallel::{self, Turns};
use codegenie_base::{Error, Result};
use codegenie_config::programs::Programs;
use codegenie_document::Snapshot;
use codegenie_sanitize::Sanitizer;
use facts::Facts;
use git::Git;
pub use mirrors::{FetchLimits, Mirrors};

use crate::address;
use crate::store::{Repo, RepoId, Store, Time, findings, repos};

/// A slow remote holds up the rest of its batch, and no other.
const MAX_BATCH: usize = 20;
const MAX_CAUSE_CHARACTERS: usize = 500;

/// What a sync needs of the code that gathers.
pub trait Scanner: Send + Sync {
    /// The facts of one commit of a bare repository. Its diagnostics must tell of any file that was excluded.
    fn snapshot(&self, git_dir: &Path, commit: &str) -> Result<Snapshot>;

    /// The same text for as long as the same commit would give the same facts.
    fn fingerprint(&self) -> String;

    /// By kind of finding, the probe that declares it.
    fn finding_kinds(&self) -> BTreeMap<String, String>;

    /// How many repositories it should have at once.
    fn jobs(&self) -> usize;
}

/// What came of one repository.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Synced {
    /// Its facts are still those of its head.
    Unchanged,
    /// They are now those of this commit.
    Gathered(String),
    /// It is stale or failed, for this cause.
    Failed(String),
}

/// All that is the same for every repository.
pub struct Syncer {
    scanner: Box<dyn Scanner>,
    settings: String,
    mirrors: Mirrors,
    limits: FetchLimits,
    programs: Programs,
    sanitizer: Sanitizer,
    /// Many threads can wait for the network, but only so many more repositories may be held in memory.
    turns: Turns,
}

impl Syncer {
    /// `sanitizer` is for what git prints.
    pub fn new(scanner: Box<dyn Scanner>, mirrors: Mirrors, limits: FetchLimits, sanitizer: Sanitizer) -> Result<Self> {
        let programs = Programs::outside(None);
        programs.find("git").ok_or_else(git::missing)?;
        let settings = format!("{:.32}{}", scanner.fingerprint(), env!("CODEGENIE_FLEET_BUILD"));
        let turns = Turns::new(scanner.jobs());
        Ok(Self { scanner, settings, mirrors, limits, programs, sanitizer, turns })
    }

    /// Makes its probes and settings the fleet's. A repository that was gathered with others is stale until it is synced.
    pub fn begin(&self, store: &Store) -> Result<()> {
        store.write(|transaction| {
            repos::note_settings(transaction, &self.settings)?;
            findings::replace_kinds(transaction, &self.scanner.finding_kinds())
        })
    }

    /// Syncs these repositories in batches, on so many threads.
    pub fn sync(
        &self,
        store: &Store,
        ids: &[RepoId],
        threads: usize,
        report: &(dyn Fn(&Repo, Synced) + Sync),
    ) -> Result<()> {
        self.begin(store)?;
        let batches: Vec<&[RepoId]> = ids.chunks((ids.len() / threads.saturating_mul(4)).clamp(1, MAX_BATCH)).collect();
        parallel::try_map(&batches, threads, |batch| self.sync_batch(store, batch, report)).map(drop)
    }

    /// Syncs these repositories one after another, and reports each. To do it twice changes nothing.
    ///
    /// What goes wrong with one repository is stored as its state. Only a store that can't take even that is an error.
    pub fn sync_batch(&self, store: &Store, ids: &[RepoId], report: &dyn Fn(&Repo, Synced)) -> Result<()> {
        let mut git = Git::new(&self.programs, self.limits.time);
        for &id in ids {
            let Some(repo) = store.read(|transaction| repos::one(transaction, id))? else { continue };
            let ended = catch_unwind(AssertUnwindSafe(|| self.sync_one(store, &mut git, &repo)));
            let synced = match ended.unwrap_or_else(|_| Err(Error::failed("codegenie crashed on it"))) {
                Ok(synced) => synced,
                Err(error) => {
                    let cause = self.sanitizer.shortened(&error.to_string(), MAX_CAUSE_CHARACTERS);
                    store.write(|transaction| repos::note_failure(transaction, id, &cause))?;
                    Synced::Failed(cause)
                }
            };
            tracing::info!(event = "fleet.synced", repo = repo.address, outcome = ?synced);
            report(&repo, synced);
        }
        Ok(())
    }

    fn sync_one(&self, store: &Store, git: &mut Git<'_>, repo: &Repo) -> Result<Synced> {
        // People may write to the store themselves.
        address::check(&repo.remote)?;
        address::require_present(&repo.remote)?;
        let head = git.head(&repo.remote)?;
        if repo.commit.as_ref() == Some(&head) && repo.settings.as_ref() == Some(&self.settings) {
            store.write(|transaction| repos::note_unchanged(transaction, repo, Time::now()?))?;
            return Ok(Synced::Unchanged);
        }
        store.write(|transaction| repos::note_head(transaction, repo.id, &head))?;

        let mirror = self.mirrors.lock(&repo.remote)?;
        let commit = mirror.update(git, &repo.remote, &head, self.limits.bytes)?;
        let _turn = self.turns.take();
        let facts = match self.scanner.snapshot(&mirror.folder, &commit) {
            Ok(snapshot) => Facts::of(&snapshot)?,
            // The mirror may be what is broken.
            Err(error) => return mirror.delete().and(Err(error)),
        };
        store.write(|transaction| facts.store(transaction, repo.id, &commit, &self.settings, Time::now()?))?;
        Ok(facts.passing_fault.map_or(Synced::Gathered(commit), Synced::Failed))
    }
}
