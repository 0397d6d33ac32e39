//! Says which OSV records affect a package.

mod coverage;
mod epochs;
mod files;
mod listing;
mod record;
mod release;
mod streams;
mod system;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use codegenie_base::Result;
use codegenie_document::{Ecosystem, loosest_spelling};

use crate::evidence::Evidence;
use crate::outcome::{Cause, Doubt};
use crate::sbom::Distro;
use crate::subject::Subject;
use coverage::Coverage;
pub(crate) use coverage::Scope;
use record::{Affected, Record, Verdict};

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
    /// By id.
    records: Vec<Record>,
    /// By the loosest spelling of its name, which only narrows the search, each record and entry that names a package.
    by_name: HashMap<String, Vec<(usize, usize)>>,
    /// Set if no record is for the image's release, so that nothing clears its packages.
    missing_release: Option<Doubt>,
}

/// A record that affects a package.
pub struct Match {
    /// Its id.
    pub id: String,
    /// Its other ids.
    pub aliases: Vec<String>,
    /// The first later version that it calls fixed.
    pub fixed_in: Option<String>,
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
        let skipped = files::read(path, &mut |mut record| {
            count += 1;
            let is_of_distro =
                record.affected.iter().any(|one| listing::is_distro(&one.package, &evidence.snapshot.ecosystems));
            if is_of_distro {
                record.take_cves_from_related();
            }
            coverage.note(&record, evidence, asked);
            has_system_packages |= is_of_distro && asked.is_none_or(|id| record.is_called(id));
            // A withdrawal may no longer name the package, and must still replace an older copy.
            let is_wanted = record.withdrawn.is_some()
                || asked.is_some_and(|id| record.is_called(id))
                || record.affected.iter().any(|one| names.contains(&loosest_spelling(&one.package.name)));
            if is_wanted {
                keep_newest(&mut newest, record);
            }
        })?;
        let mut advisories = Self {
            path: path.to_owned(),
            skipped,
            missing_release: missing_release(evidence, &coverage),
            coverage,
            has_system_packages,
            count,
            records: newest.into_values().collect(),
            ..Self::default()
        };
        for (index, record) in advisories.records.iter().enumerate().filter(|(_, record)| record.withdrawn.is_none()) {
            for (entry, affected) in record.affected.iter().enumerate() {
                advisories.by_name.entry(loosest_spelling(&affected.package.name)).or_default().push((index, entry));
            }
        }
        Ok(advisories)
    }

    /// Whether the record with this id says that a package is malicious.
    pub fn is_about_malware(&self, id: &str) -> bool {
        let place = self.records.binary_search_by(|record| record.id.as_str().cmp(id));
        place.is_ok_and(|place| self.records[place].is_about_malware())
    }

    pub(crate) fn knows(&self, id: &str) -> bool {
        self.records.iter().any(|record| record.is_called(id))
    }

    /// Whether a record, of those called `id`, names something like `name`.
    pub(crate) fn mention(&self, name: &str, id: Option<&str>) -> bool {
        let mut named = self.by_name.get(&loosest_spelling(name)).into_iter().flatten();
        named.any(|&(index, _)| id.is_none_or(|id| self.records[index].is_called(id)))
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
        let mut by_record: BTreeMap<usize, Vec<&Affected>> = BTreeMap::new();
        for &(index, entry) in named.collect::<BTreeSet<_>>() {
            let affected = &self.records[index].affected[entry];
            if listing.is(&affected.package) {
                by_record.entry(index).or_default().push(affected);
            }
        }
        by_record.retain(|&index, _| id.is_none_or(|id| self.records[index].is_called(id)));
        if listing.system.is_some() && !by_record.is_empty() {
            unjudged.extend(self.missing_release.clone());
        }
        let matches = by_record.into_iter().filter_map(|(index, entries)| {
            let record = &self.records[index];
            match listing.judge(record, &entries)? {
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

/// Copies of one age may each hold a part, as when a database has a folder for each release.
fn keep_newest(newest: &mut BTreeMap<String, Record>, record: Record) {
    match newest.get_mut(&record.id) {
        Some(old) if old.modified > record.modified => {}
        Some(old) if old.modified == record.modified => old.affected.extend(record.affected),
        _ => _ = newest.insert(record.id.clone(), record),
    }
}

fn missing_release(evidence: &Evidence<'_>, coverage: &Coverage) -> Option<Doubt> {
    let Distro { id, version } = &evidence.image.as_ref()?.sbom.distro;
    let distribution = evidence.snapshot.ecosystems.distributions().find(|known| known.id == *id)?;
    let details = if version.is_empty() {
        format!("the image does not say which release of `{id}` it is, so its system packages can't be judged")
    } else {
        format!("no advisory is for `{id}` {version:.100}, so the image's system packages can't be judged")
    };
    (!coverage.has_release(distribution, version)).then(|| Doubt::new(Cause::PackageNotMatched, details))
}
