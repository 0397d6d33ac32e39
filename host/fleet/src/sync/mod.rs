//! Brings the store up to date with the remotes.

mod facts;
mod git;
mod mirrors;
mod outcome;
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
pub use outcome::{Counts, Synced};

use crate::address;
use crate::store::{Repo, RepoId, Store, Time, findings, repos};

/// A slow remote holds up the rest of its batch, and no other.
pub const MAX_BATCH: usize = 20;
/// How often a repository is begun again because another sync saw another head.
const MAX_RESTARTS: usize = 3;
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

    /// Stands for its probes, its settings and this release.
    pub fn settings(&self) -> &str {
        &self.settings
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
        parallel::try_map(&batches, threads, |batch| {
            self.sync_batch(store, batch.iter().copied(), &mut |repo, synced| report(repo, synced))
        })
        .map(drop)
    }

    /// Syncs these repositories one after another, and reports each. To do it twice changes nothing.
    ///
    /// What goes wrong with one repository is stored as its state. Only a store that can't take even that is an error.
    pub fn sync_batch(
        &self,
        store: &Store,
        ids: impl Iterator<Item = RepoId>,
        report: &mut dyn FnMut(&Repo, Synced),
    ) -> Result<()> {
        let mut git = Git::new(&self.programs, self.limits.time);
        for id in ids {
            if let Some((repo, synced)) = self.sync_one(store, &mut git, id)? {
                synced.trace(&repo);
                report(&repo, synced);
            }
        }
        Ok(())
    }

    /// None if it has been removed.
    fn sync_one(&self, store: &Store, git: &mut Git<'_>, id: RepoId) -> Result<Option<(Repo, Synced)>> {
        let mut restarts = 0;
        while let Some(repo) = store.read(|transaction| repos::one(transaction, id))? {
            let ended = catch_unwind(AssertUnwindSafe(|| self.attempt(store, git, &repo)));
            let error = match ended {
                Ok(Ok(Some(synced))) => return Ok(Some((repo, synced))),
                Ok(Ok(None)) if restarts < MAX_RESTARTS => {
                    restarts += 1;
                    continue;
                }
                Ok(Ok(None)) => Error::failed("other syncs kept finding it at another commit"),
                Ok(Err(error)) => error,
                Err(_) => Error::failed("codegenie crashed on it"),
            };
            let cause = self.sanitizer.shortened(&error.to_string(), MAX_CAUSE_CHARACTERS);
            return store.fail(id, &cause).map(|()| Some((repo, Synced::Failed(cause))));
        }
        Ok(None)
    }

    /// None if another sync has seen another head meanwhile. Which of the two is the later, only the remote knows.
    fn attempt(&self, store: &Store, git: &mut Git<'_>, repo: &Repo) -> Result<Option<Synced>> {
        // People may write to the store themselves.
        address::check(&repo.remote)?;
        address::require_present(&repo.remote)?;
        let head = git.head(&repo.remote)?;
        if repo.commit.as_ref() == Some(&head) && repo.settings.as_ref() == Some(&self.settings) {
            store.write(|transaction| repos::note_unchanged(transaction, repo, Time::now()?))?;
            return Ok(Some(Synced::Unchanged));
        }
        if !store.write(|transaction| repos::note_head(transaction, repo, &head))? {
            return Ok(None);
        }

        let mirror = self.mirrors.lock(&repo.remote)?;
        let commit = mirror.update(git, &repo.remote, &head, self.limits.bytes)?;
        let _turn = self.turns.take();
        let facts = match self.scanner.snapshot(&mirror.folder, &commit) {
            Ok(snapshot) => Facts::of(&snapshot)?,
            // The mirror may be what is broken.
            Err(error) => return mirror.delete().and(Err(error)),
        };
        let stored = store.write(|transaction| {
            let held = repos::held(transaction, repo.id)?.filter(|held| held.head.as_ref() == Some(&head));
            held.map(|held| facts.store(transaction, &held, &commit, &self.settings, Time::now()?)).transpose()
        })?;
        Ok(stored.map(|()| facts.passing_fault.map_or(Synced::Gathered(commit), Synced::Failed)))
    }
}
