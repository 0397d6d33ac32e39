//! The manifest as a table, and its warnings in few lines.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use codegenie_base::words::listed;
use codegenie_research::manifest::{Code, Manifest, Occurrence, Package, Status};

use crate::terminal::{BOLD, DIM, WARNING, counted, printable};

const HEADINGS: [&str; 7] = ["Package", "Declared", "Locked", "Latest", "Published", "Licence", ""];
const MAX_WIDTHS: [usize; 7] = [44, 20, 20, 20, 10, 20, 60];
const MAX_NAMED: usize = 3;

pub(super) fn render(manifest: &Manifest, path: &Path) -> String {
    let asked = manifest.packages.iter().filter(|package| package.status != Status::Invalid);
    let rows: Vec<[String; 7]> = [HEADINGS.map(str::to_owned)].into_iter().chain(asked.map(row)).collect();
    let widths: [usize; 7] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(MAX_WIDTHS[column])
    });
    let line = |(index, row): (usize, &[String; 7])| {
        let [cells @ .., remark] = std::array::from_fn::<_, 7, _>(|column| fitted(&row[column], widths[column]));
        match (index, cells.join("  "), remark.trim_end()) {
            (0, cells, _) => format!("{BOLD}{}{BOLD:#}\n", cells.trim_end()),
            (_, cells, "") => format!("{}\n", cells.trim_end()),
            (_, cells, remark) => format!("{cells}  {WARNING}{remark}{WARNING:#}\n"),
        }
    };
    let table =
        if rows.len() > 1 { rows.iter().enumerate().map(line).collect::<String>() + "\n" } else { String::new() };

    let statuses = [
        (Status::Resolved, "resolved"),
        (Status::Partial, "partial"),
        (Status::NotFound, "not found"),
        (Status::Unavailable, "unavailable"),
        (Status::Invalid, "not from a registry"),
    ];
    let counts = statuses
        .map(|(status, word)| (manifest.packages.iter().filter(|package| package.status == status).count(), word));
    let counts: String =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!(", {count} {word}")).collect();
    let total = counted(manifest.packages.len() as u64, "package");
    format!("{table}{total}{counts}\n{DIM}Wrote {}{DIM:#}\n", printable(&path.to_string_lossy()))
}

fn fitted(text: &str, width: usize) -> String {
    if text.chars().count() > width { format!("{text:.0$}…", width - 1) } else { format!("{text:width$}") }
}

fn row(package: &Package) -> [String; 7] {
    let distinct =
        |field: fn(&Occurrence) -> Option<&str>| package.occurrences.iter().filter_map(field).collect::<BTreeSet<_>>();
    let (declared, locked) =
        (distinct(|one| one.declared_version.as_deref()), distinct(|one| one.locked_version.as_deref()));
    let latest = package.latest.as_ref().map(|latest| &latest.release);
    let is_latest = |version: &str| latest.is_some_and(|latest| latest.version == version);
    let is_pinned = |version: &str| declared.iter().any(|specifier| specifier.trim_start_matches('=') == version);
    let in_use = package.release_index.iter().filter(|release| {
        (locked.contains(release.version.as_str()) || is_pinned(&release.version)) && !is_latest(&release.version)
    });
    let flags = in_use.chain(latest).flat_map(|release| {
        let flags = [(release.deprecated, "deprecated"), (release.yanked, "yanked")];
        flags
            .into_iter()
            .filter(|(flag, _)| *flag == Some(true))
            .map(|(_, word)| format!("{} is {word}", release.version))
    });
    let status = match package.status {
        Status::Partial if package.warning_codes.contains(&Code::CacheExpired) => Some("stale"),
        Status::NotFound => Some("not found"),
        Status::Unavailable => Some("unavailable"),
        _ => None,
    };
    let project = package.metadata.project_status.as_deref().filter(|status| *status != "active");
    let remarks: Vec<String> = status.into_iter().chain(project).map(str::to_owned).chain(flags).collect();
    let cells = [
        package.id.clone(),
        Vec::from_iter(declared.iter().copied()).join(", "),
        Vec::from_iter(locked.iter().copied()).join(", "),
        latest.map(|latest| latest.version.clone()).unwrap_or_default(),
        format!("{:.10}", latest.and_then(|latest| latest.published_at.as_deref()).unwrap_or_default()),
        package.metadata.license.clone().unwrap_or_default(),
        remarks.join(", "),
    ];
    cells.map(|cell| printable(&cell))
}

/// One line for each cause, however many packages it struck. A member is no cause for a warning here.
pub(super) fn warnings(manifest: &Manifest) -> Vec<String> {
    let mut by_cause: BTreeMap<(Code, &str), Vec<&str>> = BTreeMap::new();
    for warning in manifest.warnings.iter().filter(|warning| warning.code != Code::InvalidPackageReference) {
        by_cause.entry((warning.code, &warning.message)).or_default().extend(warning.package_id.as_deref());
    }
    let line = |((code, message), packages): ((Code, &str), Vec<&str>)| {
        let who = if packages.is_empty() { String::new() } else { format!("{}: ", listed(&packages, MAX_NAMED)) };
        format!("{who}{message} [{}]", serde_json::json!(code).as_str().unwrap_or_default())
    };
    by_cause.into_iter().map(line).collect()
}
