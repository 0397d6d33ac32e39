//! What the table says of one package.

use std::collections::BTreeSet;

use codegenie_research::manifest::{Basis, Code, InUse, Occurrence, Package, Status};

use crate::terminal::{counted, printable};

/// Each heading, with the most that its column may be wide.
pub(super) const COLUMNS: [(&str, usize); 10] = [
    ("Package", 44),
    ("Declared", 20),
    ("Locked", 20),
    ("In range", 20),
    ("Latest", 20),
    ("Published", 10),
    ("Behind", 36),
    ("Needs", 24),
    ("Licence", 24),
    ("Status", 16),
];

pub(super) struct Row {
    pub(super) cells: [String; COLUMNS.len()],
    /// Each has a line of its own, so that a reason is not cut off.
    pub(super) remarks: Vec<String>,
}

/// How far its oldest version is behind: by a major step, then by releases, then by days. None if that is not known.
pub(super) fn distance(package: &Package) -> Option<(bool, Option<usize>, Option<u64>)> {
    let known = package.in_use.iter().filter(|one| one.is_major_step.is_some() || one.releases_behind.is_some());
    known.map(|one| (one.is_major_step == Some(true), one.releases_behind, one.days_behind)).max()
}

fn distinct<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(texts.collect::<BTreeSet<_>>()).join(", ")
}

impl Row {
    pub(super) fn of(package: &Package) -> Self {
        let declared = |field: fn(&Occurrence) -> Option<&str>| distinct(package.occurrences.iter().filter_map(field));
        let target = package.target.as_ref();
        let mark = if target.is_some_and(|target| !target.is_latest) { " (highest)" } else { "" };
        let cells = [
            package.id.clone(),
            declared(|one| one.declared_version.as_deref()),
            declared(|one| one.locked_version.as_deref()),
            distinct(package.in_use.iter().filter_map(|one| one.newest_in_range.as_deref())),
            target.map(|target| format!("{}{mark}", target.version)).unwrap_or_default(),
            format!("{:.10}", target.and_then(|target| target.published_at.as_deref()).unwrap_or_default()),
            behind(package),
            target.and_then(|target| target.runtime.as_deref()).map(bounds_first).unwrap_or_default(),
            distinct(package.in_use.iter().map(|one| one.license.as_deref().unwrap_or("unknown"))),
            status(package).to_owned(),
        ];
        Self {
            cells: cells.map(|cell| printable(&cell)),
            remarks: remarks(package).iter().map(|one| printable(one)).collect(),
        }
    }
}

/// A cell is cut, and Python's `!=3.0.*` says less than its `>=2.7`.
fn bounds_first(runtime: &str) -> String {
    let Some((name, range)) = runtime.split_once(' ') else { return runtime.to_owned() };
    let mut clauses: Vec<&str> = range.split(',').map(str::trim).collect();
    clauses.sort_by_key(|clause| clause.starts_with("!="));
    format!("{name} {}", clauses.join(","))
}

fn behind(package: &Package) -> String {
    let Some((is_major, releases, days)) = distance(package) else { return String::new() };
    let parts = [
        is_major.then(|| "major".to_owned()),
        releases.map(|count| counted(count as u64, "release")),
        days.filter(|_| releases != Some(0)).map(|count| counted(count, "day")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn status(package: &Package) -> &str {
    match package.status {
        Status::NotFound => "not found",
        _ if package.has_no_registry() => "no registry",
        _ if package.warning_codes.contains(&Code::OtherRegistry) => "not asked",
        Status::Unavailable => "unavailable",
        _ if package.warning_codes.contains(&Code::CacheExpired) => "stale",
        _ => "",
    }
}

fn withdrawal(version: &str, deprecated: Option<bool>, yanked: Option<bool>, reason: Option<&str>) -> Option<String> {
    let (_, word) =
        [(deprecated, "deprecated"), (yanked, "yanked")].into_iter().find(|(flag, _)| *flag == Some(true))?;
    Some(format!("{version} is {word}{}", reason.map_or(String::new(), |reason| format!(": {reason}"))))
}

fn remark_on(in_use: &InUse) -> Option<String> {
    match (in_use.version.as_deref(), in_use.range.as_deref()) {
        (Some(version), _) if in_use.listed == Some(false) => Some(format!("{version} is not in the registry")),
        (Some(version), _) => withdrawal(version, in_use.deprecated, in_use.yanked, in_use.reason.as_deref()),
        (None, Some(range)) if in_use.basis == Basis::Range => {
            Some(format!("no release is known to fit {range}, yanked ones aside"))
        }
        (None, _) => None,
    }
}

fn remarks(package: &Package) -> BTreeSet<String> {
    let metadata = &package.metadata;
    let mut remarks: BTreeSet<String> = package.in_use.iter().filter_map(remark_on).collect();
    let project = metadata.project_status.as_ref().filter(|status| *status != "active");
    remarks.extend(project.map(|status| format!("the project is {status}")));
    let is_in_use = |version: &String| package.in_use.iter().any(|one| one.version.as_ref() == Some(version));
    if let Some(latest) = package.latest.as_ref().map(|latest| &latest.release).filter(|one| !is_in_use(&one.version)) {
        let reason = metadata.deprecation_message.as_deref();
        remarks.extend(withdrawal(&latest.version, latest.deprecated, latest.yanked, reason));
        let differs = |license: &&String| package.in_use.iter().flat_map(|one| &one.license).any(|own| own != *license);
        let license = metadata.license.as_ref().filter(differs);
        remarks.extend(license.map(|license| format!("{} has the licence {license}", latest.version)));
    }
    remarks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exclusions_come_last() {
        assert_eq!(bounds_first("python !=3.0.*, >=2.7,<4"), "python >=2.7,<4,!=3.0.*");
        assert_eq!(bounds_first("node ^18 || >=20"), "node ^18 || >=20");
    }
}
