//! Sets each version that a repository uses against what its registry lists. It gives facts, and no advice.

use std::collections::BTreeSet;
use std::str::FromStr;

use codegenie_document::graph::Dependency;
use codegenie_document::{Ecosystem, Version};
use jiff::Timestamp;

use crate::manifest::{Basis, Code, InUse, Occurrence, Release, Target};
use crate::package::Researched;
use crate::protocol::Protocol;

const DAY_SECONDS: i64 = 24 * 3600;

/// A package's releases that have a place in its ecosystem's order, the oldest first.
struct Releases<'a> {
    package: &'a Researched,
    ecosystem: &'a Ecosystem,
    is_python: bool,
    ordered: Vec<(Version<'a>, &'a Release)>,
}

/// Fills in `target` and `in_use`. `list` is the source of the package's whole list of releases, if one answered.
pub(crate) fn add(package: &mut Researched, list: Option<&str>) {
    let releases = Releases::of(package);
    let target = releases.target();
    let declared: BTreeSet<_> = package.record.occurrences.iter().map(range_and_lock).collect();
    let in_use: Vec<InUse> =
        declared.into_iter().map(|(range, locked)| releases.in_use(range, locked, target, list.is_some())).collect();
    let target = target.map(|release| Target {
        version: release.version.clone(),
        is_latest: package.record.latest.is_some(),
        published_at: release.published_at.clone(),
        runtime: package.details.get(&release.version).and_then(|details| details.runtime.clone()),
    });
    for missing in in_use.iter().filter(|one| one.listed == Some(false)).filter_map(|one| one.version.as_ref()) {
        let message =
            format!("the registry does not list {missing}, which is in use; if that is new, pass `--refresh`");
        package.warn(Code::LockedVersionNotFound, list, message);
    }
    package.record.target = target;
    package.record.in_use = in_use;
}

fn range_and_lock(occurrence: &Occurrence) -> (Option<String>, Option<&str>) {
    let mut declared = Dependency::new(&occurrence.declared_name);
    declared.specifier.clone_from(&occurrence.declared_version);
    let range = declared.unaliased().1.map(str::trim).filter(|range| !range.is_empty());
    (range.map(str::to_owned), occurrence.locked_version.as_deref().filter(|version| !version.is_empty()))
}

fn days_between(earlier: &Release, later: &Release) -> Option<u64> {
    let second = |release: &Release| Some(Timestamp::from_str(release.published_at.as_ref()?).ok()?.as_second());
    Some(u64::try_from((second(later)? - second(earlier)?) / DAY_SECONDS).unwrap_or(0))
}

impl<'a> Releases<'a> {
    fn of(package: &'a Researched) -> Self {
        let ecosystem = &*package.ecosystem;
        let placed = |release: &'a Release| Some((ecosystem.versions.parse(&release.version)?, release));
        let mut ordered: Vec<_> = package.record.release_index.iter().filter_map(placed).collect();
        ordered.sort_by(|a, b| a.0.cmp(&b.0));
        Self { package, ecosystem, is_python: Protocol::of(ecosystem) == Some(Protocol::Pypi), ordered }
    }

    fn latest(&self) -> Option<&'a Release> {
        self.package.record.latest.as_ref().map(|latest| &latest.release)
    }

    fn target(&self) -> Option<&'a Release> {
        self.latest().or_else(|| self.newest_first().find(|release| !self.is_prerelease(&release.version)))
    }

    /// Without those that are yanked.
    fn newest_first(&self) -> impl Iterator<Item = &'a Release> {
        self.ordered.iter().rev().map(|(_, release)| *release).filter(|release| release.yanked != Some(true))
    }

    fn find(&self, version: &str) -> Option<&'a Release> {
        let all = || self.latest().into_iter().chain(&self.package.record.release_index);
        let as_written = all().find(|release| release.version == version);
        as_written.or_else(|| all().find(|release| self.ecosystem.versions.same(&release.version, version)))
    }

    fn is_prerelease(&self, version: &str) -> bool {
        if self.is_python {
            pep440_rs::Version::from_str(version).is_ok_and(|version| version.any_prerelease())
        } else {
            version.split('+').next().is_some_and(|core| core.contains('-'))
        }
    }

    /// The epoch, and the numbers up to the first that is not zero: what a compatible release leaves alone.
    fn series(&self, version: &str) -> Option<(u64, Vec<u64>)> {
        let core = if self.is_python { version } else { version.split(['-', '+']).next()? };
        let parsed = pep440_rs::Version::from_str(core).ok()?;
        let zeros = parsed.release().iter().take_while(|number| **number == 0).count();
        Some((parsed.epoch(), parsed.release().iter().take(zeros + 1).copied().collect()))
    }

    /// None if `range` is not understood.
    fn admits(&self, range: Option<&str>, version: &str) -> Option<bool> {
        let Some(range) = range else { return Some(true) };
        if let Some(tagged) = self.package.record.dist_tags.get(range) {
            return Some(tagged == version);
        }
        if self.is_python && pep440_rs::VersionSpecifiers::from_str(range).is_ok() {
            return Some(self.ecosystem.admits(Some(range), version));
        }
        // This grammar has Poetry's ranges, and knows what is none. npm's own adds its rule for pre-releases.
        Some(self.ecosystem.versions.holds(range, version)? && self.ecosystem.admits(Some(range), version))
    }

    /// A pre-release counts only where the range admits nothing else.
    fn newest_in(&self, range: Option<&str>) -> Option<&'a Release> {
        let admitted = || self.newest_first().filter(|release| self.admits(range, &release.version) == Some(true));
        admitted().find(|release| !self.is_prerelease(&release.version)).or_else(|| admitted().next())
    }

    /// The one version that a range allows, as `==4.2,<5` and `v1.2.3` do.
    fn pinned<'r>(&self, range: &'r str) -> Option<&'r str> {
        if self.is_python {
            range.split(',').find_map(|clause| self.ecosystem.pinned(clause))
        } else {
            self.ecosystem.pinned(range.trim_start_matches(['=', 'v']))
        }
    }

    fn in_use(&self, range: Option<String>, locked: Option<&str>, target: Option<&Release>, has_list: bool) -> InUse {
        let newest = self.newest_in(range.as_deref());
        let installed = || {
            let latest = self.latest().filter(|latest| self.admits(range.as_deref(), &latest.version) == Some(true));
            latest.or(newest).map(|release| release.version.as_str())
        };
        let (basis, version) = match (locked, range.as_deref().and_then(|range| self.pinned(range))) {
            (Some(locked), _) => (Basis::Locked, Some(locked)),
            (None, Some(pinned)) => (Basis::Pinned, Some(pinned)),
            (None, None) => (Basis::Range, installed()),
        };
        let release = version.and_then(|version| self.find(version));
        let details = release.and_then(|release| self.package.details.get(&release.version));
        let details = details.cloned().unwrap_or_default();
        let mut in_use = InUse {
            range: range.clone(),
            basis,
            version: release.map(|release| release.version.as_str()).or(version).map(str::to_owned),
            listed: version.filter(|_| has_list).map(|_| release.is_some()),
            license: details.license,
            runtime: details.runtime,
            deprecated: release.and_then(|release| release.deprecated),
            yanked: release.and_then(|release| release.yanked),
            reason: details.reason,
            newest_in_range: newest.map(|release| release.version.clone()),
            is_major_step: None,
            releases_behind: None,
            days_behind: None,
            versions_behind: Vec::new(),
        };
        let order = self.ecosystem.versions;
        let Some((version, target)) = version.zip(target) else { return in_use };
        let Some((from, to)) = order.parse(version).zip(order.parse(&target.version)) else { return in_use };
        let is_behind = from < to;
        let series = self.series(version).zip(self.series(&target.version));
        in_use.is_major_step = series.map(|(own, next)| is_behind && own != next);
        in_use.days_behind =
            if is_behind { release.and_then(|release| days_between(release, target)) } else { Some(0) };
        for (place, release) in self.ordered.iter().filter(|(place, _)| from < *place && *place <= to) {
            if *place == to || (release.yanked != Some(true) && !self.is_prerelease(&release.version)) {
                in_use.versions_behind.push(release.version.clone());
            }
        }
        // A list that lacks the target would make it seem up to date.
        let is_counted = !is_behind || self.ordered.iter().any(|(place, _)| *place == to);
        in_use.releases_behind = is_counted.then_some(in_use.versions_behind.len());
        in_use
    }
}
