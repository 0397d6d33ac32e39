//! The repositories of the fleet, and how far each one's facts can be relied on.

use codegenie_base::{Cause, Result, clock};
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use super::database::{Columns, FromColumn, Row, parameters};
use super::{Store, Transaction};
use crate::address::Address;

/// Names a repository for as long as it is in the fleet, and none after it.
pub type RepoId = i64;

const SELECT: &str = "SELECT id, address, remote, head, commit_id, repos.settings, fleet.settings, watched_since, \
                      gathered_at, checked_at, error FROM repos CROSS JOIN fleet";

/// One repository.
#[derive(Clone, Debug, Serialize)]
pub struct Repo {
    /// Its row.
    #[serde(skip)]
    pub id: RepoId,
    /// As it was added.
    #[serde(rename = "repo")]
    pub address: String,
    /// What git is given.
    pub remote: String,
    /// How far its facts can be relied on.
    pub state: State,
    /// Why it is not fresh.
    pub cause: Option<String>,
    /// The commit that its facts are of.
    pub commit: Option<String>,
    /// When it was first gathered.
    pub watched_since: Option<Time>,
    /// When it was last gathered.
    pub gathered_at: Option<Time>,
    /// When that commit was last seen to be its head.
    pub checked_at: Option<Time>,
    /// Stands for the probes and settings that it was gathered with.
    #[serde(skip)]
    pub(crate) settings: Option<String>,
    /// As a sync last saw it.
    #[serde(skip)]
    pub(crate) head: Option<String>,
}

/// How far a repository's facts can be relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// It has none, since every sync of it failed.
    Failed,
    /// They may be out of date.
    Stale,
    /// It has none, since no sync has reached it.
    Pending,
    /// They are of its head, as the last sync saw it.
    Fresh,
}

impl State {
    /// As JSON has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Failed => "failed",
            Self::Stale => "stale",
            Self::Pending => "pending",
            Self::Fresh => "fresh",
        }
    }
}

/// A second, written as `2026-01-31T12:00:00Z`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, schemars::JsonSchema, Serialize)]
#[serde(into = "String")]
#[schemars(inline, with = "String")]
pub struct Time(pub(crate) i64);

impl Time {
    /// Or what `SOURCE_DATE_EPOCH` says.
    pub fn now() -> Result<Self> {
        Ok(Self(clock::fixed_time()?.unwrap_or_else(Timestamp::now).as_second()))
    }
}

impl From<Time> for String {
    fn from(time: Time) -> Self {
        clock::utc(Timestamp::from_second(time.0).unwrap_or_default())
    }
}

impl FromColumn for Time {
    fn read(row: &dyn Row, column: usize) -> Result<Option<Self>, Cause> {
        Ok(row.integer(column)?.map(Self))
    }
}

impl Repo {
    fn read(row: &mut Columns<'_>) -> Result<Self, Cause> {
        let id = row.required()?;
        let address = row.required()?;
        let remote = row.required()?;
        let head: Option<String> = row.optional()?;
        let commit: Option<String> = row.optional()?;
        let settings: Option<String> = row.optional()?;
        let latest_settings: Option<String> = row.optional()?;
        let watched_since = row.optional()?;
        let gathered_at = row.optional()?;
        let checked_at = row.optional()?;
        let stale = |cause: &str| (State::Stale, Some(cause.to_owned()));
        let (state, cause) = match row.optional()? {
            Some(error) if commit.is_none() => (State::Failed, Some(error)),
            Some(error) => (State::Stale, Some(error)),
            None if commit.is_none() => (State::Pending, Some("no sync has reached it yet".to_owned())),
            None if head != commit => stale("its head has moved, and the sync has not finished"),
            None if settings != latest_settings => stale("it was gathered with other probes or settings"),
            None => (State::Fresh, None),
        };
        Ok(Self { id, address, remote, state, cause, commit, watched_since, gathered_at, checked_at, settings, head })
    }
}

impl Store {
    /// Adds those that the fleet lacks, and says how many they were.
    pub fn add(&self, addresses: &[Address]) -> Result<usize> {
        const INSERT: &str =
            "INSERT INTO repos (address, remote, identity) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING id";
        self.write(|transaction| {
            let mut added = 0;
            for address in addresses {
                let identity = address.identity.as_str();
                let mut insert = |shown: &str| {
                    transaction
                        .rows(INSERT, &parameters![shown, address.remote, identity], |_| Ok(()))
                        .map(|rows| rows.len())
                };
                // `.` may already stand for another folder.
                added += match insert(&address.written)? {
                    0 if address.written != address.remote => insert(&address.remote)?,
                    count => count,
                };
            }
            Ok(added)
        })
    }

    /// The one that is listed under `text`, or else is at `address`.
    pub fn lookup(&self, text: &str, address: Option<&Address>) -> Result<Option<Repo>> {
        let identity = address.map(|address| address.identity.as_str());
        let sql = format!("{SELECT} WHERE address = $1 OR identity = $2");
        let found = self.read(|transaction| transaction.rows(&sql, &parameters![text, identity], Repo::read))?;
        Ok(found.into_iter().max_by_key(|repo| repo.address == text))
    }

    /// Forgets a repository, with its facts and its history.
    pub fn remove(&self, id: RepoId) -> Result<()> {
        self.write(|transaction| transaction.execute("DELETE FROM repos WHERE id = $1", &parameters![id]))
    }

    /// Makes a repository stale or failed, until a sync of it succeeds.
    pub fn fail(&self, id: RepoId, cause: &str) -> Result<()> {
        self.write(|transaction| note_failure(transaction, id, cause))
    }

    /// Every repository, by address. One that was last checked more than `max_age` ago is stale.
    pub fn repos(&self, max_age: Option<SignedDuration>) -> Result<Vec<Repo>> {
        self.read(|transaction| all(transaction, max_age))
    }

    /// At most `limit` ids, in order, of those above `after`.
    pub fn ids(&self, after: RepoId, limit: i64) -> Result<Vec<RepoId>> {
        const SQL: &str = "SELECT id FROM repos WHERE id > $1 ORDER BY id LIMIT $2";
        self.read(|transaction| transaction.rows(SQL, &parameters![after, limit], |row| row.required()))
    }
}

pub(crate) fn all(transaction: &mut Transaction<'_>, max_age: Option<SignedDuration>) -> Result<Vec<Repo>> {
    let mut repos = transaction.rows(SELECT, &[], Repo::read)?;
    repos.sort_unstable_by(|a, b| a.address.cmp(&b.address));
    let Some(max_age) = max_age else { return Ok(repos) };
    let limit = Time(Time::now()?.0.saturating_sub(max_age.as_secs()));
    for repo in repos.iter_mut().filter(|repo| repo.state == State::Fresh && repo.checked_at < Some(limit)) {
        repo.state = State::Stale;
        repo.cause = Some(format!("no sync has checked it for more than {max_age:#}"));
    }
    Ok(repos)
}

/// None if it has been removed.
pub(crate) fn one(transaction: &mut Transaction<'_>, id: RepoId) -> Result<Option<Repo>> {
    Ok(transaction.rows(&format!("{SELECT} WHERE id = $1"), &parameters![id], Repo::read)?.pop())
}

/// Like [`one`], and no other transaction changes it until this one ends.
pub(crate) fn held(transaction: &mut Transaction<'_>, id: RepoId) -> Result<Option<Repo>> {
    transaction.execute("UPDATE repos SET head = head WHERE id = $1", &parameters![id])?;
    one(transaction, id)
}

/// From now on, a repository that was gathered with other settings is stale.
pub(crate) fn note_settings(transaction: &mut Transaction<'_>, settings: &str) -> Result<()> {
    transaction.execute("UPDATE fleet SET settings = $1", &parameters![settings])
}

/// Until its facts are of this commit, it is stale. False if another sync has seen a third since `repo` was read.
pub(crate) fn note_head(transaction: &mut Transaction<'_>, repo: &Repo, head: &str) -> Result<bool> {
    const SQL: &str = "UPDATE repos SET head = $1 WHERE id = $2 AND (head IS NULL OR head IN ($1, $3)) RETURNING id";
    Ok(!transaction.rows(SQL, &parameters![head, repo.id, repo.head], |_| Ok(()))?.is_empty())
}

/// Another sync may have seen it move since `repo` was read, and then knows better.
pub(crate) fn note_unchanged(transaction: &mut Transaction<'_>, repo: &Repo, now: Time) -> Result<()> {
    const SQL: &str = "UPDATE repos SET head = commit_id, checked_at = $1, error = NULL \
                       WHERE id = $2 AND head = $3 AND commit_id = $4";
    transaction.execute(SQL, &parameters![now.0, repo.id, repo.head, repo.commit])
}

pub(crate) fn note_failure(transaction: &mut Transaction<'_>, id: RepoId, cause: &str) -> Result<()> {
    transaction.execute("UPDATE repos SET error = $1 WHERE id = $2", &parameters![cause, id])
}

/// With no `settings`, the next sync gathers it again.
pub(crate) fn note_gathered(
    transaction: &mut Transaction<'_>,
    id: RepoId,
    commit: &str,
    settings: Option<&str>,
    now: Time,
) -> Result<()> {
    const SQL: &str = "UPDATE repos SET head = $1, commit_id = $1, settings = $2, gathered_at = $3, checked_at = $3, \
                       watched_since = COALESCE(watched_since, $3), error = NULL WHERE id = $4";
    transaction.execute(SQL, &parameters![commit, settings, now.0, id])
}
