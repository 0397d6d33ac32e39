//! Which project has which package, today and before.

mod replace;

use codegenie_base::{Cause, Error, Result};
pub(crate) use replace::replace;

use super::Transaction;
use super::chains::{Chain, UseKey};
use super::database::{Columns, parameters};
use super::packages::PackageId;
use super::repos::{RepoId, Time};

/// A package in a project.
pub(crate) struct StoredUse {
    pub(crate) repo: RepoId,
    pub(crate) package: PackageId,
    pub(crate) folder: String,
    pub(crate) listed_in: String,
    pub(crate) dev: Option<bool>,
    pub(crate) first_seen: Time,
    pub(crate) tense: Tense,
}

pub(crate) enum Tense {
    Present(UseKey),
    Past(Box<Past>),
}

/// How it stood when it was last there.
pub(crate) struct Past {
    pub(crate) commit: String,
    pub(crate) chain: Chain,
    pub(crate) last_seen: Time,
    pub(crate) gone_at: Time,
}

impl StoredUse {
    pub(crate) fn gone_at(&self) -> Option<Time> {
        match &self.tense {
            Tense::Present(_) => None,
            Tense::Past(past) => Some(past.gone_at),
        }
    }
}

/// The uses of these packages today. More than `limit` are an error.
pub(crate) fn present(transaction: &mut Transaction<'_>, ids: &[PackageId], limit: usize) -> Result<Vec<StoredUse>> {
    const SELECT: &str = "SELECT repo_id, package_id, folder, COALESCE(listed_in, file), dev, first_seen, project_id \
                          FROM uses CROSS JOIN projects WHERE projects.id = project_id AND";
    at_most(transaction, SELECT, ids, limit, |row, package| Ok(Tense::Present((row.required()?, package))))
}

/// Those that have ended.
pub(crate) fn past(transaction: &mut Transaction<'_>, ids: &[PackageId], limit: usize) -> Result<Vec<StoredUse>> {
    const SELECT: &str = "SELECT repo_id, package_id, folder, listed_in, dev, first_seen, commit_id, chain, manifest, \
                          last_seen, gone_at FROM past_uses WHERE";
    at_most(transaction, SELECT, ids, limit, |row, _| {
        let commit = row.required()?;
        let chain = Chain { links: serde_json::from_str(&row.required::<String>()?)?, manifest: row.optional()? };
        Ok(Tense::Past(Box::new(Past { commit, chain, last_seen: row.required()?, gone_at: row.required()? })))
    })
}

/// Whether one has ended.
pub(crate) fn any_past(transaction: &mut Transaction<'_>, ids: &[PackageId]) -> Result<bool> {
    const SQL: &str = "SELECT 1 FROM past_uses WHERE package_id IN (VALUES {values}) LIMIT 1";
    let tuples: Vec<_> = ids.iter().map(|id| parameters![*id]).collect();
    Ok(!transaction.rows_for(SQL, &tuples, |_| Ok(()))?.is_empty())
}

fn at_most(
    transaction: &mut Transaction<'_>,
    select: &str,
    ids: &[PackageId],
    limit: usize,
    tense: impl Fn(&mut Columns<'_>, PackageId) -> Result<Tense, Cause>,
) -> Result<Vec<StoredUse>> {
    const IDS_AT_ONCE: usize = 1000;
    let read = |row: &mut Columns<'_>| {
        let repo = row.required()?;
        let package = row.required()?;
        Ok(StoredUse {
            repo,
            package,
            folder: row.required()?,
            listed_in: row.required()?,
            dev: row.optional()?,
            first_seen: row.required()?,
            tense: tense(row, package)?,
        })
    };
    let mut uses = Vec::new();
    for chunk in ids.chunks(IDS_AT_ONCE) {
        let tuples: Vec<_> = chunk.iter().map(|id| parameters![*id]).collect();
        let sql = format!("{select} package_id IN (VALUES {{values}}) LIMIT {}", limit + 1 - uses.len());
        uses.extend(transaction.rows_for(&sql, &tuples, read)?);
        if uses.len() > limit {
            let limit = codegenie_base::words::grouped(limit as u64);
            let error = Error::failed(format!("the question is about more than {limit} uses of packages"));
            return Err(error.hint("ask about fewer, or query the store with SQL"));
        }
    }
    Ok(uses)
}
