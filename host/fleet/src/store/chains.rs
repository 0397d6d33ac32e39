//! Follows each package's parent up to a direct dependency.

use std::collections::{BTreeSet, HashMap};

use codegenie_base::{Cause, Result};

use super::Transaction;
use super::database::{Columns, parameters};
use super::packages::{self, PackageId};

/// A longer chain is cut at its start, which is then [`CUT`].
const MAX_LINKS: usize = 32;
const CUT: &str = "…";

/// A project's id, and a package's.
pub(crate) type UseKey = (i64, PackageId);

/// The uses that lie on the chains of some.
pub(crate) struct Chains(HashMap<UseKey, Link>);

struct Link {
    label: String,
    parent: Option<PackageId>,
    declared_in: Option<String>,
}

/// What leads to one use.
pub(crate) struct Chain {
    /// Each `name@version`, from a direct dependency to the package.
    pub(crate) links: Vec<String>,
    /// The file that declares the first, if one is known to.
    pub(crate) manifest: Option<String>,
}

impl Chains {
    /// It takes one statement for each link of the longest, however many there are.
    pub(crate) fn to(transaction: &mut Transaction<'_>, ends: impl Iterator<Item = UseKey>) -> Result<Self> {
        let sql = format!(
            "WITH wanted (project_id, package_id) AS (VALUES {{values}}) \
             SELECT uses.project_id, uses.package_id, parent_id, declared_in, {} \
             FROM wanted CROSS JOIN uses CROSS JOIN packages \
             WHERE uses.project_id = wanted.project_id AND uses.package_id = wanted.package_id \
             AND packages.id = uses.package_id",
            packages::COLUMNS
        );
        let mut links = HashMap::new();
        let mut wanted: BTreeSet<UseKey> = ends.collect();
        for _ in 0..MAX_LINKS {
            let tuples: Vec<_> = wanted.iter().map(|key| parameters![key.0, key.1]).collect();
            let found = transaction.rows_for(&sql, &tuples, read)?;
            wanted = found.iter().filter_map(|((project, _), link)| Some((*project, link.parent?))).collect();
            links.extend(found);
            wanted.retain(|key| !links.contains_key(key));
        }
        Ok(Self(links))
    }

    /// That of a direct dependency is the package alone, whatever else needs it.
    pub(crate) fn of(&self, (project, package): UseKey) -> Chain {
        let own = self.0.get(&(project, package));
        let most = if own.is_some_and(|link| link.declared_in.is_some()) { 1 } else { MAX_LINKS };
        let upward = std::iter::successors(own, |link| self.0.get(&(project, link.parent?)));
        let mut links: Vec<&Link> = upward.take(most).collect();
        links.reverse();
        let is_cut = links.len() == MAX_LINKS && links[0].parent.is_some();
        let labels = links.iter().map(|link| link.label.as_str());
        Chain {
            links: is_cut.then_some(CUT).into_iter().chain(labels).map(str::to_owned).collect(),
            manifest: links.first().filter(|_| !is_cut).and_then(|first| first.declared_in.clone()),
        }
    }
}

fn read(row: &mut Columns<'_>) -> Result<(UseKey, Link), Cause> {
    let key = (row.required()?, row.required()?);
    let parent = row.optional()?;
    let declared_in = row.optional()?;
    Ok((key, Link { parent, declared_in, label: packages::label(&packages::read(row)?) }))
}
