//! Says which OSV records affect a package.

mod coverage;
mod files;
mod listing;
mod record;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use codegenie_base::Result;
use codegenie_document::{Ecosystem, loosest_spelling};

use crate::evidence::Evidence;
use crate::outcome::{Cause, Doubt};
use crate::subject::Subject;
use coverage::Coverage;
pub(crate) use coverage::Scope;
use record::{Record, Verdict};

/// The records that could concern one repository and image.
#[derive(Debug, Default)]
pub struct Advisories {
    pub(crate) path: PathBuf,
    /// Why each file that was passed over could not be used.
    skipped: Vec<String>,
    coverage: Coverage,
    /// Whether a record that is asked about names a distribution.
    pub(crate) has_system_packages: bool,
    /// How many records were read, kept or not.
    count: usize,
    records: Vec<Record>,
    /// By the loosest spelling of its name, which only narrows the search, the records that name a package.
    by_name: HashMap<String, BTreeSet<usize>>,
}

pub(crate) struct Match {
    pub(crate) id: String,
    pub(crate) aliases: Vec<String>,
    pub(crate) fixed_in: Option<String>,
}

impl Advisories {
    /// Reads a file, a zip or a folder of them. A whole database is large, so it keeps only the records
    /// that are called `asked`, or that name it or a package in `evidence`.
    pub fn read(path: &Path, evidence: &Evidence<'_>, asked: Option<&str>) -> Result<Self> {
        let sources =
            evidence.image.iter().flat_map(|image| image.copies.values().flatten()).map(|copy| copy.source().0);
        let sources = sources.chain(evidence.stand_ins.iter().map(|one| one.name.as_str()));
        let names: HashSet<String> =
            evidence.subjects.iter().map(|one| one.name.as_str()).chain(sources).map(loosest_spelling).collect();
        let mut newest: BTreeMap<String, Record> = BTreeMap::new();
        let mut count = 0;
        let mut has_system_packages = false;
        let mut coverage = Coverage::default();
        let skipped = files::read(path, &mut |record| {
            count += 1;
            coverage.note(&record, evidence, asked);
            has_system_packages |= asked.is_none_or(|id| record.is_called(id))
                && record.affected.iter().any(|one| listing::is_distro(&one.package, &evidence.snapshot.ecosystems));
            // A withdrawal may no longer name the package, and must still replace an older copy.
            let is_wanted = record.withdrawn.is_some()
                || asked.is_some_and(|id| record.is_called(id))
                || record.affected.iter().any(|one| names.contains(&loosest_spelling(&one.package.name)));
            if is_wanted && newest.get(&record.id).is_none_or(|old| old.modified < record.modified) {
                newest.insert(record.id.clone(), record);
            }
        })?;
        let mut advisories = Self {
            path: path.to_owned(),
            skipped,
            coverage,
            has_system_packages,
            count,
            records: newest.into_values().collect(),
            ..Self::default()
        };
        for (index, record) in advisories.records.iter().enumerate().filter(|(_, record)| record.withdrawn.is_none()) {
            for affected in &record.affected {
                advisories.by_name.entry(loosest_spelling(&affected.package.name)).or_default().insert(index);
            }
        }
        Ok(advisories)
    }

    pub(crate) fn knows(&self, id: &str) -> bool {
        self.records.iter().any(|record| record.is_called(id))
    }

    /// Whether a record, of those called `id`, names something like `name`.
    pub(crate) fn mention(&self, name: &str, id: Option<&str>) -> bool {
        let mut named = self.by_name.get(&loosest_spelling(name)).into_iter().flatten();
        named.any(|&index| id.is_none_or(|id| self.records[index].is_called(id)))
    }

    /// Whether a record that is asked about names a package of `ecosystem`.
    pub(crate) fn concern(&self, ecosystem: &Ecosystem) -> bool {
        self.coverage.has(ecosystem)
    }

    /// The files that were skipped, and the records in `scope` that no package can be matched to.
    pub(crate) fn unused(&self, scope: &Scope<'_>) -> impl Iterator<Item = Doubt> {
        let lines = self.skipped.iter().cloned().chain(self.coverage.warnings(scope));
        lines.map(|details| Doubt::new(Cause::AdvisoryNotUsed, details))
    }

    /// A warning for each withdrawn record called `id`. If none has that name, how many were read.
    pub(crate) fn require(&self, id: &str) -> Result<Vec<String>, usize> {
        let withdrawn = self.records.iter().filter(|record| record.is_called(id) && record.withdrawn.is_some());
        if self.knows(id) {
            Ok(withdrawn.map(|record| format!("{} was withdrawn", record.id)).collect())
        } else {
            Err(self.count)
        }
    }

    /// The records that affect `subject`, of those called `id`. What can't be decided goes into `unjudged`.
    pub(crate) fn affecting(
        &self,
        evidence: &Evidence<'_>,
        subject: &Subject,
        id: Option<&str>,
        unjudged: &mut BTreeSet<Doubt>,
    ) -> Vec<Match> {
        let Some(listing) = listing::Listing::of(evidence, subject, unjudged) else { return Vec::new() };
        let named = listing.names.iter().filter_map(|name| self.by_name.get(&loosest_spelling(name))).flatten();
        let records = named.collect::<BTreeSet<_>>().into_iter().map(|&index| &self.records[index]);
        let matches = records.filter(|record| id.is_none_or(|id| record.is_called(id))).filter_map(|record| {
            let entries = record.affected.iter().filter(|affected| listing.is(&affected.package));
            match entries.map(|affected| affected.judge(&subject.ecosystem, listing.version)).max()? {
                Verdict::Clear => None,
                Verdict::Unjudged(cause) => {
                    let details = format!("`{subject}` can't be judged against {}: {cause}", record.id);
                    unjudged.insert(Doubt::new(Cause::VersionNotJudged, details));
                    None
                }
                Verdict::Affected { fixed_in } => Some(Match {
                    id: record.id.clone(),
                    aliases: record.other_ids().cloned().collect::<BTreeSet<_>>().into_iter().collect(),
                    fixed_in,
                }),
            }
        });
        matches.collect()
    }
}
