//! Which repositories have a package, and through what.

use std::collections::HashMap;

use codegenie_base::{Result, words};
use codegenie_vuln_provenance::{Doubt, Entry, Match, Outcome, Question, Verdict};
use jiff::SignedDuration;
use schemars::JsonSchema;
use serde::Serialize;

use super::SCHEMA_VERSION;
use super::coverage::{Coverage, Fleet};
use crate::store::chains::Chains;
use crate::store::packages::PackageId;
use crate::store::uses::{self, StoredUse, Tense};
use crate::store::{Repo, RepoId, Store, Time, Transaction, blind_spots, packages};

/// An answer is held in memory.
const MAX_USES: usize = 500_000;
const MAX_SIMILAR: usize = 10;
const BETWEEN_SYNCS: &str = "only the commits that a sync gathered are known, and none before or between them";

/// Which facts a question is put to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scope {
    /// Whether those of earlier syncs count too.
    pub ever: bool,
    /// A repository that was last checked longer ago is not covered.
    pub max_age: Option<SignedDuration>,
}

/// What `codegenie fleet find --format json` prints.
#[derive(Debug, JsonSchema, Serialize)]
pub struct Found {
    /// The version of this format.
    pub schema_version: &'static str,
    /// It is `absent` only if every repository is covered.
    pub outcome: Outcome,
    /// Sorted by repository, file, package and advisory.
    pub results: Vec<Hit>,
    /// How far this goes.
    #[serde(flatten)]
    pub coverage: Coverage,
}

/// A package in one project.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, JsonSchema, Serialize)]
pub struct Hit {
    /// As it was added.
    pub repo: String,
    /// The file that lists the package: the lockfile, if there is one.
    pub path: String,
    /// Its purl type.
    pub ecosystem: String,
    /// As its registry writes it.
    pub name: String,
    /// Null if nothing locks it.
    pub version: Option<String>,
    /// When a sync first found it there.
    pub first_seen: Time,
    /// When one last did.
    pub last_seen: Time,
    /// When one found that it was gone; null while it is there.
    pub gone_at: Option<Time>,
    /// The last commit that was seen to have it.
    pub commit: String,
    /// The project's folder.
    pub project: String,
    /// Whether only development needs it; null if its graph can't tell.
    pub dev: Option<bool>,
    /// Each `name@version` from a direct dependency to the package: the shortest way that ships, else the shortest.
    /// Past 32, it starts with `…`.
    pub chain: Vec<String>,
    /// The file that declares the start of `chain`; null if none is known to.
    pub manifest_path: Option<String>,
    /// The id of the OSV record that affects it.
    pub advisory: Option<String>,
    /// That record's other ids.
    pub aliases: Vec<String>,
    /// The first later version that the record calls fixed.
    pub fixed_in: Option<String>,
}

/// The packages that bear on a question.
type Candidates = HashMap<PackageId, (Entry, Verdict)>;

/// Answers from one state of the store, whatever a sync does meanwhile.
pub fn find(store: &Store, question: &Question<'_>, scope: Scope) -> Result<Found> {
    store.read(|transaction| {
        let mut fleet = Fleet::read(transaction, scope.max_age)?;
        let keys = question.search_keys();
        let (ids, entries): (Vec<_>, Vec<_>) = packages::with_keys(transaction, keys.as_ref())?.into_iter().unzip();
        let stored = blind_spots::of_packages(transaction, keys.as_ref(), scope.ever)?.into_iter();
        let (owners, spots): (Vec<_>, Vec<_>) =
            stored.map(|one| ((one.repo, one.gone_at), one.spot.into_blind_spot())).unzip();
        let verdicts = question.judge(&entries, &spots)?;

        for (((repo, gone_at), spot), could_hide) in owners.into_iter().zip(spots).zip(verdicts.blind_spots) {
            if could_hide {
                fleet.doubt(repo, spot.doubt, gone_at);
            }
        }
        let judged = ids.into_iter().zip(entries).zip(verdicts.entries);
        let candidates: Candidates =
            judged.filter_map(|((id, entry), verdict)| Some((id, (entry, verdict?)))).collect();
        let mut uses = meant_uses(transaction, &candidates, scope.ever)?;
        for one in &uses {
            for doubt in &candidates[&one.package].1.doubts {
                fleet.doubt(one.repo, Doubt::clone(doubt).at(&one.listed_in), one.gone_at());
            }
        }
        uses.retain(|one| candidates[&one.package].1.is_found);
        let results = hits(transaction, &fleet.repos, &candidates, uses)?;

        let mut warnings = verdicts.warnings;
        if results.is_empty() {
            warnings.extend(near_miss(transaction, &candidates, &verdicts.similar, scope.ever)?);
        }
        warnings.extend(scope.ever.then(|| BETWEEN_SYNCS.to_owned()));
        let coverage = fleet.coverage(verdicts.doubts, warnings);
        let outcome = Outcome::of(!results.is_empty(), !coverage.is_whole());
        Ok(Found { schema_version: SCHEMA_VERSION, outcome, results, coverage })
    })
}

/// What the user may have meant, where nothing is found.
fn near_miss(
    transaction: &mut Transaction<'_>,
    candidates: &Candidates,
    similar: &[String],
    ever: bool,
) -> Result<Option<String>> {
    let ids: Vec<PackageId> =
        candidates.iter().filter(|(_, (_, verdict))| verdict.is_found).map(|(id, _)| *id).collect();
    if !ever && uses::any_past(transaction, &ids)? {
        return Ok(Some("it was there at an earlier sync; `--ever` says where and when".to_owned()));
    }
    Ok((!similar.is_empty()).then(|| format!("the fleet has or had {}", words::listed(similar, MAX_SIMILAR))))
}

/// The uses of `candidates` that the question means, in each repository.
fn meant_uses(transaction: &mut Transaction<'_>, candidates: &Candidates, ever: bool) -> Result<Vec<StoredUse>> {
    let mut ids: Vec<PackageId> = candidates.keys().copied().collect();
    ids.sort_unstable();
    let mut by_repo: HashMap<RepoId, Vec<(i64, StoredUse)>> = HashMap::new();
    for one in uses::present(transaction, &ids, MAX_USES)? {
        if let Tense::Present((project, _)) = one.tense {
            by_repo.entry(one.repo).or_default().push((project, one));
        }
    }
    let mut meant = Vec::new();
    for mut own in by_repo.into_values() {
        Verdict::narrow(&mut own, |(project, one)| (*project, &candidates[&one.package].1));
        meant.extend(own.into_iter().map(|(_, one)| one));
    }
    if ever {
        // What else a repository had at the time is not known, so none of these gives way to another.
        meant.extend(uses::past(transaction, &ids, MAX_USES)?);
    }
    Ok(meant)
}

fn hits(
    transaction: &mut Transaction<'_>,
    repos: &[Repo],
    candidates: &Candidates,
    uses: Vec<StoredUse>,
) -> Result<Vec<Hit>> {
    let repos: HashMap<RepoId, &Repo> = repos.iter().map(|repo| (repo.id, repo)).collect();
    let present = uses.iter().filter_map(|one| if let Tense::Present(key) = one.tense { Some(key) } else { None });
    let chains = Chains::to(transaction, present)?;
    let mut hits = Vec::new();
    for one in uses {
        // Rows outlive a repository that someone deleted with foreign keys off.
        let Some(repo) = repos.get(&one.repo) else { continue };
        let (entry, verdict) = &candidates[&one.package];
        let hit = hit(repo, entry, one, &chains);
        hits.extend(verdict.advisories.iter().map(|Match { id, aliases, fixed_in }| Hit {
            advisory: Some(id.clone()),
            aliases: aliases.clone(),
            fixed_in: fixed_in.clone(),
            ..hit.clone()
        }));
        hits.extend(verdict.advisories.is_empty().then_some(hit));
    }
    hits.sort_unstable();
    hits.dedup();
    Ok(hits)
}

fn hit(repo: &Repo, entry: &Entry, stored: StoredUse, chains: &Chains) -> Hit {
    let gone_at = stored.gone_at();
    let (commit, last_seen, chain) = match stored.tense {
        Tense::Present(key) => {
            (repo.commit.clone().unwrap_or_default(), repo.checked_at.unwrap_or(stored.first_seen), chains.of(key))
        }
        Tense::Past(past) => (past.commit, past.last_seen, past.chain),
    };
    Hit {
        repo: repo.address.clone(),
        path: stored.listed_in,
        ecosystem: entry.ecosystem.clone(),
        name: entry.name.clone(),
        version: entry.version.clone(),
        first_seen: stored.first_seen,
        last_seen,
        gone_at,
        commit,
        project: stored.folder,
        dev: stored.dev,
        chain: chain.links,
        manifest_path: chain.manifest,
        advisory: None,
        aliases: Vec::new(),
        fixed_in: None,
    }
}
