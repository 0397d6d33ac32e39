//! Brings a repository's uses up to date. Only the rows that differ are written, and those that end become history.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use codegenie_base::{Cause, Error, Result, json};
use codegenie_vuln_provenance::{Entry, ProjectUses};

use crate::store::Transaction;
use crate::store::chains::{Chains, UseKey};
use crate::store::database::{Columns, parameters};
use crate::store::packages::{self, PackageId};
use crate::store::repos::{Repo, Time};

/// A row of `uses`, less its key and its time.
#[derive(PartialEq, Eq)]
struct Details {
    parent: Option<PackageId>,
    dev: Option<bool>,
    /// None for the project's own file.
    listed_in: Option<String>,
    declared_in: Option<String>,
}

struct OldUse {
    details: Details,
    first_seen: Time,
}

/// A project's ecosystem, folder and file.
type ProjectKey = [String; 3];

/// `repo` is as it stood before.
pub(crate) fn replace(
    transaction: &mut Transaction<'_>,
    repo: &Repo,
    projects: &[ProjectUses],
    now: Time,
) -> Result<()> {
    let old_projects = old_projects(transaction, repo)?;
    let (old, mut ids) = old_uses(transaction, repo)?;
    let entries = projects.iter().flat_map(|project| &project.uses).map(|one| &one.entry);
    let unknown = entries.filter(|entry| !ids.contains_key(entry)).collect();
    ids.extend(packages::ids(transaction, unknown)?);

    let project_ids = project_ids(transaction, repo, &old_projects, projects)?;
    let mut new = BTreeMap::new();
    for (project, &project_id) in projects.iter().zip(&project_ids) {
        add_rows(&mut new, project_id, project, &ids)?;
    }

    // A package that no longer ships, or now does, starts anew, so that the history says which it was when.
    let has_ended = |key: &UseKey, was: &OldUse| new.get(key).is_none_or(|is| is.dev != was.details.dev);
    let ended: Vec<(&UseKey, &OldUse)> = old.iter().filter(|(key, was)| has_ended(key, was)).collect();
    end(transaction, repo, &old_projects, &ended, now)?;

    let changed = new.iter().filter(|(key, is)| old.get(key).is_none_or(|was| was.details != **is));
    let tuples: Vec<_> = changed
        .map(|(key, is)| parameters![key.0, key.1, is.parent, is.dev, is.listed_in, is.declared_in, now.0])
        .collect();
    transaction.execute_for(
        "INSERT INTO uses (project_id, package_id, parent_id, dev, listed_in, declared_in, first_seen) VALUES {values} \
         ON CONFLICT (project_id, package_id) DO UPDATE \
         SET parent_id = excluded.parent_id, listed_in = excluded.listed_in, declared_in = excluded.declared_in",
        &tuples,
    )?;

    let kept: BTreeSet<&i64> = project_ids.iter().collect();
    let gone: Vec<_> = old_projects.keys().filter(|id| !kept.contains(id)).map(|id| parameters![*id]).collect();
    transaction.execute_for("DELETE FROM projects WHERE id IN (VALUES {values})", &gone)
}

fn old_projects(transaction: &mut Transaction<'_>, repo: &Repo) -> Result<BTreeMap<i64, ProjectKey>> {
    const SQL: &str = "SELECT id, ecosystem, folder, file FROM projects WHERE repo_id = $1";
    let read = |row: &mut Columns<'_>| Ok((row.required()?, [row.required()?, row.required()?, row.required()?]));
    Ok(transaction.rows(SQL, &parameters![repo.id], read)?.into_iter().collect())
}

fn old_uses(
    transaction: &mut Transaction<'_>,
    repo: &Repo,
) -> Result<(BTreeMap<UseKey, OldUse>, HashMap<Entry, PackageId>)> {
    let sql = format!(
        "SELECT project_id, package_id, parent_id, dev, listed_in, declared_in, first_seen, {} \
         FROM projects CROSS JOIN uses CROSS JOIN packages \
         WHERE repo_id = $1 AND project_id = projects.id AND packages.id = package_id",
        packages::COLUMNS
    );
    let read = |row: &mut Columns<'_>| -> Result<_, Cause> {
        let key: UseKey = (row.required()?, row.required()?);
        let details = Details {
            parent: row.optional()?,
            dev: row.optional()?,
            listed_in: row.optional()?,
            declared_in: row.optional()?,
        };
        Ok(((key, OldUse { details, first_seen: row.required()? }), (packages::read(row)?, key.1)))
    };
    Ok(transaction.rows(&sql, &parameters![repo.id], read)?.into_iter().unzip())
}

/// That of the old row for each, or of a new one. Dockerfiles and deployments each make a project of one key.
fn project_ids(
    transaction: &mut Transaction<'_>,
    repo: &Repo,
    old: &BTreeMap<i64, ProjectKey>,
    projects: &[ProjectUses],
) -> Result<Vec<i64>> {
    const INSERT: &str = "INSERT INTO projects (repo_id, ecosystem, folder, file) VALUES ($1, $2, $3, $4) RETURNING id";
    let mut unused: HashMap<[&String; 3], VecDeque<i64>> = HashMap::new();
    for (id, key) in old {
        unused.entry(key.each_ref()).or_default().push_back(*id);
    }
    let mut ids = Vec::new();
    for ProjectUses { ecosystem, folder, file, .. } in projects {
        match unused.get_mut(&[ecosystem, folder, file]).and_then(VecDeque::pop_front) {
            Some(id) => ids.push(id),
            None => {
                let values = parameters![repo.id, *ecosystem, *folder, *file];
                ids.extend(transaction.rows(INSERT, &values, |row| row.required::<i64>())?);
            }
        }
    }
    Ok(ids)
}

fn add_rows(
    rows: &mut BTreeMap<UseKey, Details>,
    project_id: i64,
    project: &ProjectUses,
    ids: &HashMap<Entry, PackageId>,
) -> Result<()> {
    let id = |entry: &Entry| {
        ids.get(entry).copied().ok_or_else(|| Error::failed(format!("the store lost the package `{}`", entry.name)))
    };
    for one in &project.uses {
        let parent = one.parent.map(|place| id(&project.uses[place].entry)).transpose()?;
        rows.entry((project_id, id(&one.entry)?)).or_insert_with(|| Details {
            parent,
            dev: one.dev,
            listed_in: (one.listed_in != project.file).then(|| one.listed_in.clone()),
            declared_in: one.declared_in.clone(),
        });
    }
    Ok(())
}

/// Moves them to `past_uses`, each with its chain as it stood.
fn end(
    transaction: &mut Transaction<'_>,
    repo: &Repo,
    projects: &BTreeMap<i64, ProjectKey>,
    ended: &[(&UseKey, &OldUse)],
    now: Time,
) -> Result<()> {
    let chains = Chains::to(transaction, ended.iter().map(|(key, _)| **key))?;
    let chain_of = |(key, _): &(&UseKey, &OldUse)| {
        let chain = chains.of(**key);
        Ok((json::line(&chain.links)?.trim_end().to_owned(), chain.manifest))
    };
    let chains = ended.iter().map(chain_of).collect::<Result<Vec<_>>>()?;
    let last_seen = repo.checked_at.unwrap_or(now);
    let tuples = ended.iter().zip(&chains).map(|((key, was), (chain, manifest))| {
        let [_, folder, file] = &projects[&key.0];
        let listed_in = was.details.listed_in.as_ref().unwrap_or(file);
        parameters![
            repo.id,
            key.1,
            repo.commit,
            *folder,
            *listed_in,
            *manifest,
            was.details.dev,
            *chain,
            was.first_seen.0,
            last_seen.0,
            now.0
        ]
    });
    transaction.execute_for(
        "INSERT INTO past_uses (repo_id, package_id, commit_id, folder, listed_in, manifest, dev, chain, first_seen, \
         last_seen, gone_at) VALUES {values}",
        &tuples.collect::<Vec<_>>(),
    )?;
    let keys: Vec<_> = ended.iter().map(|(key, _)| parameters![key.0, key.1]).collect();
    transaction.execute_for(
        "WITH ended (project_id, package_id) AS (VALUES {values}) \
         DELETE FROM uses WHERE (project_id, package_id) IN (SELECT project_id, package_id FROM ended)",
        &keys,
    )
}
