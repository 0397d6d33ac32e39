//! The manifest as a table, and its warnings in few lines.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use codegenie_base::words::listed;
use codegenie_research::manifest::{Code, Manifest, Status};

use super::row::{self, COLUMNS, Row};
use crate::terminal::{BOLD, DIM, WARNING, counted, printable};

const MAX_NAMED: usize = 3;

pub(super) fn render(manifest: &Manifest, path: &Path) -> String {
    let mut asked: Vec<_> = manifest.packages.iter().filter(|package| package.status != Status::Invalid).collect();
    // Stable, so that equals stay in the order of their ids.
    asked.sort_by_cached_key(|package| Reverse(row::distance(package)));
    let rows: Vec<Row> = asked.into_iter().map(Row::of).collect();
    let table = if rows.is_empty() { String::new() } else { lines(&rows) + "\n" };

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
    let gaps = without_registry(manifest);
    format!("{table}{total}{counts}\n{gaps}{DIM}Wrote {}{DIM:#}\n", printable(&path.to_string_lossy()))
}

/// A column in which no row has anything is left out.
fn lines(rows: &[Row]) -> String {
    let mut columns = Vec::new();
    for (column, (heading, max_width)) in COLUMNS.into_iter().enumerate() {
        let widest = rows.iter().map(|row| row.cells[column].chars().count()).max().unwrap_or(0);
        if widest > 0 {
            columns.push((column, widest.max(heading.len()).min(max_width)));
        }
    }
    let line = |cells: &[String]| {
        columns.iter().map(|&(column, width)| fitted(&cells[column], width)).collect::<Vec<_>>().join("  ")
    };
    let mut text = format!("{BOLD}{}{BOLD:#}\n", line(&COLUMNS.map(|(heading, _)| heading.to_owned())).trim_end());
    for row in rows {
        text += line(&row.cells).trim_end();
        text += "\n";
        for remark in &row.remarks {
            text += &format!("  {WARNING}{remark}{WARNING:#}\n");
        }
    }
    text
}

fn without_registry(manifest: &Manifest) -> String {
    let counts = manifest.summary.ecosystems_without_registry.iter();
    let named: Vec<String> =
        counts.map(|(name, count)| format!("{name} ({})", counted(*count as u64, "package"))).collect();
    if named.is_empty() { String::new() } else { format!("No registry for {}\n", printable(&named.join(", "))) }
}

fn fitted(text: &str, width: usize) -> String {
    if text.chars().count() > width { format!("{text:.0$}…", width - 1) } else { format!("{text:width$}") }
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
