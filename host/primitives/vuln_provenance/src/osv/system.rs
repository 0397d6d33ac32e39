//! Judges a distribution's package by those entries of a record that are for its release, stream and name.

use std::collections::BTreeMap;

use codegenie_document::{Distribution, Ecosystem, Order};

use super::record::{Affected, Record, Verdict, split_release};
use super::release::{self, Fit};
use super::{epochs, streams};
use crate::image::Image;
use crate::sbom::Artifact;

pub(super) struct SystemPackage<'a> {
    pub(super) ecosystem: &'a Ecosystem,
    pub(super) distribution: &'a Distribution,
    pub(super) image: &'a Image<'a>,
    pub(super) artifact: &'a Artifact,
}

impl<'a> SystemPackage<'a> {
    /// Those under which a record may list it.
    pub(super) fn names(&self) -> Vec<&'a str> {
        let source = self.artifact.source().0;
        if self.distribution.by_source { vec![source] } else { vec![source, &self.artifact.name] }
    }

    /// `entries` are those of `record` that have one of its names. None if all are for another release or stream.
    pub(super) fn judge(&self, record: &Record, entries: &[&Affected]) -> Option<Verdict> {
        // An entry for the package itself has its own version, and so says more than one for its source.
        let ranks: Vec<_> = entries.iter().map(|entry| (self.fit(record, entry), self.is_named_by(entry))).collect();
        let best = *ranks.iter().max().filter(|(fit, _)| *fit != Fit::Other)?;
        let fitting = entries.iter().zip(ranks).filter(|(_, rank)| *rank == best).map(|(entry, _)| *entry);

        // One fix of a module is built several times, as for each processor. Any of those builds is fixed.
        let mut by_fix: BTreeMap<_, Vec<Verdict>> = BTreeMap::new();
        let mut verdicts = Vec::new();
        for entry in fitting {
            let verdict = match self.judge_version(entry) {
                Verdict::Affected { .. } if best.0 == Fit::Unknown => Verdict::Unjudged(self.unknown_fit(entry)),
                verdict => verdict,
            };
            match entry.fixes().next().and_then(streams::without_module_build) {
                Some(fix) => by_fix.entry(fix).or_default().push(verdict),
                None => verdicts.push(verdict),
            }
        }
        by_fix.into_values().filter_map(|builds| builds.into_iter().min()).chain(verdicts).max()
    }

    fn is_named_by(&self, entry: &Affected) -> bool {
        !self.distribution.by_source && entry.package.name == self.artifact.name
    }

    fn version_for(&self, entry: &Affected) -> &'a str {
        if self.is_named_by(entry) { &self.artifact.version } else { self.artifact.source().1 }
    }

    fn release_fit(&self, entry: &Affected) -> Fit {
        let release = split_release(&entry.package.ecosystem).1;
        release::fit(self.distribution, release, &self.image.sbom.distro.version, &self.artifact.version)
    }

    fn fit(&self, record: &Record, entry: &Affected) -> Fit {
        let fix = entry.fixes().next().filter(|_| self.ecosystem.versions == Order::Rpm);
        let summary = record.summary.as_deref().unwrap_or_default();
        match fix.map(|fix| streams::fit(self.artifact, self.version_for(entry), fix, summary)) {
            None | Some(Fit::Own) => self.release_fit(entry),
            Some(lesser) => lesser.min(self.release_fit(entry)),
        }
    }

    fn unknown_fit(&self, entry: &Affected) -> String {
        if self.release_fit(entry) == Fit::Unknown {
            format!("whether the image is of `{:.100}` is not known", entry.package.ecosystem)
        } else {
            "whether the fix is for its module stream is not known".to_owned()
        }
    }

    fn judge_version(&self, entry: &Affected) -> Verdict {
        let version = self.version_for(entry);
        if self.ecosystem.versions != Order::Rpm || version.is_empty() {
            return entry.judge(self.ecosystem, Some(version));
        }
        let with_epoch =
            if self.is_named_by(entry) { Some(self.artifact) } else { self.image.main_package(self.artifact) };
        match with_epoch {
            Some(one) => epochs::judge_known(entry, self.ecosystem, &one.version, self.distribution.writes_epochs),
            None => epochs::judge_unknown(entry, self.ecosystem, version, &self.artifact.version),
        }
    }
}
