//! What a reviewer should look at, in all repositories.

use std::collections::{BTreeSet, HashMap};

use codegenie_base::{Error, Result};
use codegenie_document::Severity;
use jiff::SignedDuration;
use schemars::JsonSchema;
use serde::Serialize;

use super::SCHEMA_VERSION;
use super::coverage::{Coverage, Fleet};
use crate::store::findings::{self, Kinds, StoredFinding};
use crate::store::{Repo, RepoId, Store, blind_spots};

/// Which findings are asked for.
#[derive(Clone, Debug)]
pub struct FindingsFilter {
    /// The least that counts.
    pub severity: Severity,
    /// Kinds, or families such as `ci.*`. With none, every kind counts but those that are normal to have.
    pub kinds: Vec<String>,
    /// A repository that was last checked longer ago is not covered.
    pub max_age: Option<SignedDuration>,
}

/// What `codegenie fleet findings --format json` prints.
#[derive(Debug, JsonSchema, Serialize)]
pub struct FleetFindings {
    /// The version of this format.
    pub schema_version: &'static str,
    /// The worst first, then by repository and file.
    pub results: Vec<FleetFinding>,
    /// How far this goes.
    #[serde(flatten)]
    pub coverage: Coverage,
}

/// A finding in one repository.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, JsonSchema, Serialize)]
pub struct FleetFinding {
    /// `high`, `medium` or `low`.
    #[schemars(with = "String")]
    pub severity: Severity,
    /// As it was added.
    pub repo: String,
    /// The commit that has it.
    pub commit: String,
    /// The file.
    pub path: String,
    /// The line, counted from 1.
    pub line: Option<u32>,
    /// Its kind.
    pub id: String,
    /// What tells it from others of its kind in that file.
    pub subject: String,
    /// What was found, for a person.
    pub message: String,
}

/// Answers from one state of the store, whatever a sync does meanwhile.
pub fn findings(store: &Store, filter: &FindingsFilter) -> Result<FleetFindings> {
    store.read(|transaction| {
        let mut fleet = Fleet::read(transaction, filter.max_age)?;
        let known = findings::kinds(transaction)?;
        let kinds = named_kinds(&filter.kinds, &known)?;
        let probes: BTreeSet<&str> = kinds.iter().map(|kind| known[*kind].as_str()).collect();
        for one in blind_spots::of_findings(transaction)? {
            if let Some(doubt) = one.spot.into_doubt_of(|probe| probes.is_empty() || probes.contains(probe)) {
                fleet.doubt(one.repo, doubt, None);
            }
        }

        let mut severities = vec![Severity::High, Severity::Medium, Severity::Low];
        severities.retain(|severity| *severity <= filter.severity);
        let repos: HashMap<RepoId, &Repo> = fleet.repos.iter().map(|repo| (repo.id, repo)).collect();
        let stored = findings::matching(transaction, &severities, &kinds)?.into_iter();
        let mut results: Vec<_> = stored.filter_map(|(repo, one)| Some(in_repo(repos.get(&repo)?, one))).collect();
        results.sort_unstable();
        Ok(FleetFindings { schema_version: SCHEMA_VERSION, results, coverage: fleet.coverage(Vec::new(), Vec::new()) })
    })
}

/// A name that no probe declares is an error, since a slip would pass for an all-clear.
fn named_kinds<'k>(names: &[String], known: &'k Kinds) -> Result<Vec<&'k String>> {
    let mut kinds = BTreeSet::new();
    for name in names {
        let is_named = |kind: &&String| name.strip_suffix('*').map_or(*kind == name, |start| kind.starts_with(start));
        if !known.keys().any(|kind| is_named(&kind)) {
            let error = Error::usage(format!("no probe of the last sync has the kind `{name}`"));
            return Err(error.suggest(name, known.keys().map(String::as_str)));
        }
        kinds.extend(known.keys().filter(is_named));
    }
    Ok(kinds.into_iter().collect())
}

fn in_repo(repo: &Repo, StoredFinding { finding, severity, .. }: StoredFinding) -> FleetFinding {
    FleetFinding {
        severity,
        repo: repo.address.clone(),
        commit: repo.commit.clone().unwrap_or_default(),
        path: finding.path,
        line: finding.line,
        id: finding.id,
        subject: finding.subject,
        message: finding.message,
    }
}
