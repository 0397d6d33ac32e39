//! Rows of text, for a terminal or a spreadsheet.

use codegenie_base::{Error, Result};
use codegenie_fleet_core::Time;

use crate::terminal::{BOLD, grouped, printable};

/// A longer cell is not cut, and pushes the rest of its row to the right.
const MAX_WIDTH: usize = 60;
/// What a spreadsheet starts a formula with. Some take the wide forms too.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// A heading, and the cell of each row.
pub(super) type Column<T> = (&'static str, fn(&T) -> String);

/// A column in which no row has anything is left out, and without rows, all are.
pub(super) fn aligned<T>(rows: &[T], columns: &[Column<T>]) -> String {
    let mut lines = vec![String::new(); rows.len() + 1];
    for (heading, cell) in columns {
        let cells: Vec<String> = rows.iter().map(|row| printable(&cell(row))).collect();
        let Some(widest) = cells.iter().map(|cell| cell.chars().count()).max().filter(|widest| *widest > 0) else {
            continue;
        };
        let width = widest.max(heading.len()).min(MAX_WIDTH);
        for (line, cell) in lines.iter_mut().zip([*heading].into_iter().chain(cells.iter().map(String::as_str))) {
            *line += &format!("{cell:width$}  ");
        }
    }
    let body: String = lines[1..].iter().flat_map(|line| [line.trim_end(), "\n"]).collect();
    if rows.is_empty() { body } else { format!("{BOLD}{}{BOLD:#}\n{body}", lines[0].trim_end()) }
}

pub(super) fn csv<T>(rows: &[T], columns: &[Column<T>]) -> Result<String> {
    let write = || -> csv::Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(columns.iter().map(|(heading, _)| heading))?;
        for row in rows {
            writer.write_record(columns.iter().map(|(_, cell)| inert(&cell(row))))?;
        }
        Ok(writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
    };
    let bytes = write().map_err(|error| Error::failed("cannot write the output as CSV").because(error))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// A cell that is text in any spreadsheet, also in one that takes `;` for the separator.
fn inert(cell: &str) -> String {
    let guarded = |part: &str| {
        let is_formula =
            part.trim_start_matches(|one: char| one.is_whitespace() || one == '"').starts_with(FORMULA_SIGNS);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    printable(cell).split(';').map(guarded).collect::<Vec<_>>().join(";")
}

/// Empty for none.
pub(super) fn optional(value: Option<impl ToString>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}

pub(super) fn time(time: Option<Time>) -> String {
    time.map_or(String::new(), String::from)
}

/// `1 repository` or `1,234 repositories`.
pub(super) fn repositories(count: usize) -> String {
    format!("{} {}", grouped(count as u64), if count == 1 { "repository" } else { "repositories" })
}
