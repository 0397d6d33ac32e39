//! What a sync made of each repository, and of all.

use std::fmt;
use std::ops::AddAssign;

use codegenie_base::words::grouped;
use serde::{Deserialize, Serialize};

use crate::store::{Repo, State, Time};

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

impl Synced {
    /// What a sync in other processes did, by the repository's row before it `began` and after it.
    pub fn between(before: &Repo, after: &Repo, began: Time) -> Self {
        let facts = |repo: &Repo| (repo.commit.clone(), repo.settings.clone(), repo.gathered_at);
        match after.commit.clone().filter(|_| after.state == State::Fresh) {
            None => Self::Failed(after.cause.clone().unwrap_or_default()),
            Some(commit) if facts(before) != facts(after) => Self::Gathered(commit),
            // The clocks may differ, so a time that has moved at all will do.
            Some(_) if after.checked_at != before.checked_at || after.checked_at >= Some(began) => Self::Unchanged,
            Some(_) => Self::Failed("the sync left no trace on it; is this store a copy of the workers'?".to_owned()),
        }
    }

    pub(crate) fn trace(&self, repo: &Repo) {
        let (outcome, commit, cause) = match self {
            Self::Unchanged => ("unchanged", None, None),
            Self::Gathered(commit) => ("gathered", Some(commit), None),
            Self::Failed(cause) => ("failed", None, Some(cause)),
        };
        tracing::info!(event = "fleet.synced", repo = repo.address, outcome, commit, cause);
    }
}

/// How many repositories had each kind of [`Synced`].
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[allow(missing_docs, reason = "each is named for its kind")]
pub struct Counts {
    pub gathered: usize,
    pub unchanged: usize,
    pub failed: usize,
}

impl Counts {
    /// Of every kind.
    pub fn all(self) -> usize {
        self.gathered + self.unchanged + self.failed
    }
}

impl From<&Synced> for Counts {
    fn from(synced: &Synced) -> Self {
        match synced {
            Synced::Gathered(_) => Self { gathered: 1, ..Self::default() },
            Synced::Unchanged => Self { unchanged: 1, ..Self::default() },
            Synced::Failed(_) => Self { failed: 1, ..Self::default() },
        }
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, more: Self) {
        self.gathered += more.gathered;
        self.unchanged += more.unchanged;
        self.failed += more.failed;
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [gathered, unchanged, failed] =
            [self.gathered, self.unchanged, self.failed].map(|count| grouped(count as u64));
        write!(f, "{gathered} gathered, {unchanged} unchanged, {failed} failed")
    }
}
