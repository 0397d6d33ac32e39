//! The account of a run that a person reads in a terminal.

mod costs;
mod projects;
mod table;

use codegenie_base::{Result, words};
use codegenie_document::{Document, ReportedFinding, Snapshot};

use crate::highlights::{self, Medium, PackageList, Projects, Row};
use crate::not_read;

pub use costs::{ProbeCost, cost_table, costs_in_short};
pub use table::Styles;
use table::Table;

const MAX_FINDINGS: usize = 12;

/// The facts as labelled rows, wrapped at spaces to `width` columns. What is unknown or absent has no row.
pub fn facts(snapshot: &Snapshot, width: usize, styles: &Styles) -> Result<String> {
    let document = &snapshot.document;
    let projects = Projects::of(document)?;
    let main_ecosystem = projects.main.first().map(|plan| plan.ecosystem.as_str());
    let packages = highlights::package_lines(&PackageList::all(snapshot)?, main_ecosystem, Medium::Terminal);

    let mut table = Table::new(width, styles);
    projects::write(&mut table, &projects);
    table.skip_line();
    table.rows(highlights::code(document, Medium::Terminal)?);
    table.rows(under("Packages", packages));
    table.rows([("Native", highlights::native_modules(document, Medium::Terminal)?)]);
    findings(&mut table, document);
    table.rows(highlights::delivery(document, Medium::Terminal)?);
    table.rows(under("Not read", not_read::lines(&document.not_read)));
    Ok(table.finish())
}

/// Rows that share a label.
fn under(label: &'static str, lines: Vec<String>) -> impl Iterator<Item = Row> {
    lines.into_iter().enumerate().map(move |(index, line)| (if index == 0 { label } else { "" }, Some(line)))
}

fn findings(table: &mut Table<'_>, document: &Document) {
    let risks: Vec<_> = document.risks().collect();
    let (shown, more) = words::cut(&risks, MAX_FINDINGS);
    for (index, ReportedFinding { severity, finding, .. }) in shown.iter().enumerate() {
        let line = finding.line.map_or(String::new(), |line| format!(":{line}"));
        let text = format!("{}{line}: {} [{}]", finding.path, finding.message, finding.id);
        table.finding(if index == 0 { "Findings" } else { "" }, *severity, &text);
    }
    table.rows([("", more.map(|more| format!("{more}; `--format json` has all")))]);
}
