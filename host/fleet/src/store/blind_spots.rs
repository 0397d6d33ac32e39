//! Where a repository could have a package or a finding that its rows don't show.

use std::collections::{BTreeSet, HashMap};

use codegenie_base::{Cause, Error, Result};
use codegenie_vuln_provenance::{BlindSpot, Doubt, Entry, Reach};

use super::database::{Columns, parameters};
use super::repos::{RepoId, Time};
use super::{Transaction, packages, words};

/// The reach of those that could hide a finding. No question about packages has it for a key.
const FINDINGS: &str = "/findings";

const SELECT: &str = "SELECT id, repo_id, gone_at, search_key, reach, ecosystem, name, version, cause, path, details \
                      FROM blind_spots";

/// A row, less its repository and its time.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Spot {
    key: String,
    reach: String,
    ecosystem: Option<String>,
    name: Option<String>,
    version: Option<String>,
    doubt: Doubt,
}

pub(crate) struct StoredSpot {
    id: i64,
    pub(crate) repo: RepoId,
    /// When a sync first saw that it was gone.
    pub(crate) gone_at: Option<Time>,
    pub(crate) spot: Spot,
}

impl Spot {
    pub(crate) fn of_packages(BlindSpot { reach, doubt }: BlindSpot) -> Self {
        match reach {
            Reach::Anything => Self::new("anything", doubt),
            Reach::Ecosystem(name) => Self { ecosystem: Some(name), ..Self::new("ecosystem", doubt) },
            Reach::AskedImage => Self::new("asked_image", doubt),
            Reach::ImageLike(written) => Self { name: Some(written), ..Self::new("image_like", doubt) },
            Reach::Package(entry) => {
                let entry = packages::as_stored(entry);
                Self {
                    key: packages::key(&entry),
                    ecosystem: Some(entry.ecosystem),
                    name: Some(entry.name),
                    version: entry.version,
                    ..Self::new("package", doubt)
                }
            }
        }
    }

    /// One that could hide the findings of `probe`, or of any.
    pub(crate) fn of_findings(probe: Option<&str>, doubt: Doubt) -> Self {
        Self { key: FINDINGS.to_owned(), name: probe.map(str::to_owned), ..Self::new("findings", doubt) }
    }

    fn new(reach: &str, doubt: Doubt) -> Self {
        Self { key: String::new(), reach: reach.to_owned(), ecosystem: None, name: None, version: None, doubt }
    }

    /// All but its doubt.
    pub(crate) fn scope(&self) -> impl PartialEq {
        (&self.key, &self.reach, &self.ecosystem, &self.name, &self.version)
    }

    pub(crate) fn doubt_mut(&mut self) -> &mut Doubt {
        &mut self.doubt
    }

    pub(crate) fn into_blind_spot(self) -> BlindSpot {
        let reach = match (self.reach.as_str(), self.ecosystem, self.name) {
            ("ecosystem", Some(name), _) => Reach::Ecosystem(name),
            ("asked_image", ..) => Reach::AskedImage,
            ("image_like", _, Some(written)) => Reach::ImageLike(written),
            ("package", Some(ecosystem), Some(name)) => {
                Reach::Package(Entry { ecosystem, name, version: self.version, ..Entry::default() })
            }
            _ => Reach::Anything,
        };
        BlindSpot { reach, doubt: self.doubt }
    }

    /// Its doubt, if it could hide a finding of one of these probes.
    pub(crate) fn into_doubt_of(self, is_asked: impl Fn(&str) -> bool) -> Option<Doubt> {
        self.name.as_deref().is_none_or(is_asked).then_some(self.doubt)
    }
}

/// Those that could hide a package with one of these keys, or any. With `ever`, also those that are gone.
pub(crate) fn of_packages(
    transaction: &mut Transaction<'_>,
    keys: Option<&BTreeSet<String>>,
    ever: bool,
) -> Result<Vec<StoredSpot>> {
    let select = format!("{SELECT} WHERE {}", if ever { "" } else { "gone_at IS NULL AND" });
    let Some(keys) = keys else {
        return transaction.rows(&format!("{select} search_key <> $1"), &parameters![FINDINGS], read);
    };
    let keys: Vec<_> = keys.iter().map(|key| parameters![*key]).collect();
    transaction.rows_for(&format!("{select} search_key IN (VALUES {{values}})"), &keys, read)
}

pub(crate) fn of_findings(transaction: &mut Transaction<'_>) -> Result<Vec<StoredSpot>> {
    transaction.rows(&format!("{SELECT} WHERE search_key = $1 AND gone_at IS NULL"), &parameters![FINDINGS], read)
}

/// Those that are gone stay, since they could have hidden something while they lasted.
pub(crate) fn replace(transaction: &mut Transaction<'_>, repo: RepoId, spots: &[Spot], now: Time) -> Result<()> {
    let old =
        transaction.rows(&format!("{SELECT} WHERE repo_id = $1 AND gone_at IS NULL"), &parameters![repo], read)?;
    let mut gone: HashMap<Spot, i64> = old.into_iter().map(|one| (one.spot, one.id)).collect();
    let added: Vec<&Spot> = spots.iter().filter(|spot| gone.remove(spot).is_none()).collect();

    let ids: Vec<_> = gone.values().map(|id| parameters![*id]).collect();
    let update = format!("UPDATE blind_spots SET gone_at = {} WHERE id IN (VALUES {{values}})", now.0);
    transaction.execute_for(&update, &ids)?;

    let causes = added.iter().map(|spot| words::of(&spot.doubt.cause)).collect::<Result<Vec<_>, Error>>()?;
    let tuples = added.iter().zip(&causes).map(|(Spot { key, reach, ecosystem, name, version, doubt }, cause)| {
        parameters![repo, *key, *reach, *ecosystem, *name, *version, *cause, doubt.path, doubt.details]
    });
    transaction.execute_for(
        "INSERT INTO blind_spots (repo_id, search_key, reach, ecosystem, name, version, cause, path, details) \
         VALUES {values}",
        &tuples.collect::<Vec<_>>(),
    )
}

fn read(row: &mut Columns<'_>) -> Result<StoredSpot, Cause> {
    Ok(StoredSpot {
        id: row.required()?,
        repo: row.required()?,
        gone_at: row.optional()?,
        spot: Spot {
            key: row.required()?,
            reach: row.required()?,
            ecosystem: row.optional()?,
            name: row.optional()?,
            version: row.optional()?,
            doubt: Doubt { cause: words::read(row)?, path: row.optional()?, details: row.required()? },
        },
    })
}
