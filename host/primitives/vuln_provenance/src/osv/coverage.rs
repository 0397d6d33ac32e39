//! Which ecosystems the records are about, and which records no package can be matched to.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use codegenie_base::words::listed;
use codegenie_document::{Distribution, Ecosystem};

use super::record::{Record, split_release};
use super::release::{self, Fit};
use crate::evidence::Evidence;

const MAX_NAMED: usize = 5;

/// The records that a question is about.
pub(crate) enum Scope<'a> {
    All,
    /// Those that have the id that was asked.
    Called,
    /// Those that name a package which passes this test, or name none.
    Naming(&'a dyn Fn(&str) -> bool),
}

#[derive(Debug, Default)]
pub(super) struct Coverage {
    /// In lower case, those of the records that are asked about.
    ecosystems: BTreeSet<String>,
    /// Of each ecosystem met so far, since a database repeats a few of them very often.
    is_known: HashMap<String, bool>,
    /// Those of all records, each with its release, as in `Debian:12`.
    releases: BTreeSet<String>,
    unusable: Vec<Unusable>,
    /// Each record about the toolchain of one of the repository's projects.
    of_toolchains: Vec<Unusable>,
}

#[derive(Debug)]
struct Unusable {
    id: String,
    is_called: bool,
    /// An unknown ecosystem, and a name in it. None for a record that names no package.
    package: Option<(String, String)>,
}

impl Coverage {
    pub(super) fn note(&mut self, record: &Record, evidence: &Evidence<'_>, asked: Option<&str>) {
        if record.withdrawn.is_some() {
            return;
        }
        let is_called = asked.is_some_and(|id| record.is_called(id));
        let unusable = |package| Unusable { id: record.id.clone(), is_called, package };
        let mut packages = record.affected.iter().map(|one| &one.package).filter(|one| !one.name.is_empty()).peekable();
        if packages.peek().is_none() {
            self.unusable.push(unusable(None));
        }
        for package in packages {
            let ecosystem = split_release(&package.ecosystem).0;
            if !self.releases.contains(&package.ecosystem) {
                self.releases.insert(package.ecosystem.clone());
            }
            if !*self.is_known.entry(ecosystem.to_owned()).or_insert_with(|| is_known(evidence, ecosystem)) {
                self.unusable.push(unusable(Some((ecosystem.to_owned(), package.name.clone()))));
            }
            if evidence.has_toolchain(ecosystem, &package.name) {
                self.of_toolchains.push(unusable(Some((ecosystem.to_owned(), package.name.clone()))));
            }
            if is_called || asked.is_none() {
                self.ecosystems.insert(ecosystem.to_ascii_lowercase());
            }
        }
    }

    pub(super) fn has(&self, ecosystem: &Ecosystem) -> bool {
        self.ecosystems.contains(&ecosystem.osv.as_ref().unwrap_or(&ecosystem.name).to_ascii_lowercase())
    }

    /// Whether any record is for the release of `distribution` that has this `VERSION_ID`.
    pub(super) fn has_release(&self, distribution: &Distribution, version_id: &str) -> bool {
        self.releases.iter().map(|text| split_release(text)).any(|(name, release)| {
            name.eq_ignore_ascii_case(&distribution.osv)
                && release::fit(distribution, release, version_id, "") >= Fit::Own
        })
    }

    /// One for the records that name no package, and one for each unknown ecosystem and each toolchain.
    pub(super) fn warnings(&self, scope: &Scope<'_>) -> Vec<String> {
        let unusable = by_ecosystem(&self.unusable, scope).map(|(ecosystem, ids)| match ecosystem {
            Some(name) => format!("the ecosystem `{name:.100}` is unknown, so nothing in it is matched to {ids}"),
            None => format!("no `affected` package is named in {ids}"),
        });
        let of_toolchains = by_ecosystem(&self.of_toolchains, scope).map(|(ecosystem, ids)| {
            format!(
                "the version of {} that builds this is not known, so {ids} can't be judged",
                ecosystem.unwrap_or_default()
            )
        });
        unusable.chain(of_toolchains).collect()
    }
}

/// The ids of those in `scope`, as a list for a person.
fn by_ecosystem<'a>(
    records: &'a [Unusable],
    scope: &Scope<'_>,
) -> impl Iterator<Item = (Option<&'a str>, String)> + use<'a> {
    let in_scope = records.iter().filter(|one| match scope {
        Scope::All => true,
        Scope::Called => one.is_called,
        Scope::Naming(is_named) => one.package.as_ref().is_none_or(|(_, name)| is_named(name)),
    });
    let mut ids: BTreeMap<Option<&str>, BTreeSet<&str>> = BTreeMap::new();
    for one in in_scope {
        ids.entry(one.package.as_ref().map(|(ecosystem, _)| ecosystem.as_str())).or_default().insert(&one.id);
    }
    ids.into_iter().map(|(ecosystem, ids)| (ecosystem, listed(&Vec::from_iter(ids), MAX_NAMED)))
}

/// An ecosystem with no OSV name is matched under its own.
fn is_known(evidence: &Evidence<'_>, name: &str) -> bool {
    let goes_by_it = |own: &Ecosystem| own.osv.is_none() && own.name.eq_ignore_ascii_case(name);
    evidence.snapshot.ecosystems.has_osv_name(name) || evidence.subjects.iter().any(|one| goes_by_it(&one.ecosystem))
}
