//! Which repositories an answer does not speak for.

use std::collections::{BTreeSet, HashMap};

use codegenie_base::{Result, words};
use codegenie_vuln_provenance::Doubt;
use jiff::SignedDuration;
use schemars::JsonSchema;
use serde::Serialize;

use crate::store::{Repo, RepoId, State, Time, Transaction, empty_fleet, repos};

/// Of a repository's doubts, in its `reason`.
const MAX_NAMED: usize = 2;

/// How far an answer goes.
#[derive(Debug, JsonSchema, Serialize)]
pub struct Coverage {
    /// How many repositories the fleet has.
    pub repos: usize,
    /// When the repository that has waited longest was last checked, of those that are fresh.
    pub as_of: Option<Time>,
    /// The repositories that may have more than the results show, sorted. One may have results too.
    pub not_covered: Vec<NotCovered>,
    /// What could hide a result in any of them.
    pub doubts: Vec<Doubt>,
    /// What else to know.
    pub warnings: Vec<String>,
}

impl Coverage {
    /// Whether nothing could hide a result.
    pub fn is_whole(&self) -> bool {
        self.not_covered.is_empty() && self.doubts.is_empty()
    }
}

/// A repository that could not be searched in full.
#[derive(Debug, JsonSchema, Serialize)]
pub struct NotCovered {
    /// As it was added.
    pub repo: String,
    /// The cause, for programs.
    pub cause: Gap,
    /// The cause, for people.
    pub reason: String,
    /// What could hide a result in the commit that was gathered.
    pub doubts: Vec<Doubt>,
}

/// Why a repository is not covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, JsonSchema, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Gap {
    /// It has no facts.
    NeverGathered,
    /// Its facts may be out of date.
    Stale,
    /// It is fresh, and has doubts.
    InDoubt,
}

/// The repositories as one answer sees them, and the doubts that it has about each.
pub(super) struct Fleet {
    /// By address.
    pub(super) repos: Vec<Repo>,
    doubts: HashMap<RepoId, BTreeSet<Doubt>>,
}

impl Fleet {
    /// An empty one is an error, since nothing is found in it whatever is asked.
    pub(super) fn read(transaction: &mut Transaction<'_>, max_age: Option<SignedDuration>) -> Result<Self> {
        let repos = repos::all(transaction, max_age)?;
        if repos.is_empty() {
            return Err(empty_fleet());
        }
        Ok(Self { repos, doubts: HashMap::new() })
    }

    pub(super) fn doubt(&mut self, repo: RepoId, mut doubt: Doubt, gone_at: Option<Time>) {
        doubt.details.extend(gone_at.map(|time| format!(" (until {})", String::from(time))));
        self.doubts.entry(repo).or_default().insert(doubt);
    }

    pub(super) fn coverage(mut self, doubts: Vec<Doubt>, warnings: Vec<String>) -> Coverage {
        let fresh = self.repos.iter().filter(|repo| repo.state == State::Fresh);
        let as_of = fresh.filter_map(|repo| repo.checked_at).min();
        let repos = self.repos.len();
        let not_covered = self.repos.into_iter().filter_map(|repo| {
            let doubts = self.doubts.remove(&repo.id).unwrap_or_default();
            not_covered(repo, doubts.into_iter().collect())
        });
        Coverage { repos, as_of, not_covered: not_covered.collect(), doubts, warnings }
    }
}

fn not_covered(repo: Repo, doubts: Vec<Doubt>) -> Option<NotCovered> {
    let why = repo.cause.unwrap_or_default();
    let (cause, reason) = match repo.state {
        State::Pending | State::Failed => (Gap::NeverGathered, format!("never gathered: {why}")),
        State::Stale => (Gap::Stale, format!("stale: {why}")),
        State::Fresh if doubts.is_empty() => return None,
        State::Fresh => {
            let (named, more) = words::cut(&doubts, MAX_NAMED);
            (Gap::InDoubt, named.iter().map(in_words).chain(more).collect::<Vec<_>>().join("; "))
        }
    };
    Some(NotCovered { repo: repo.address, cause, reason, doubts })
}

fn in_words(Doubt { path, details, .. }: &Doubt) -> String {
    let place = path.as_ref().map(|path| format!("`{path}`")).filter(|place| !details.contains(place));
    place.map_or_else(|| details.clone(), |place| format!("{place}: {details}"))
}
