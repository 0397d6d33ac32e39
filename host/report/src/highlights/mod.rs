//! Picks out the facts that a person looks for first.

mod code;
mod delivery;
mod dependencies;
mod row;

use codegenie_base::Result;
use codegenie_document::slices::Slice;
use codegenie_document::{Document, Snapshot};

use row::Row;

/// Labels with their text. What is unknown or absent has no row.
pub fn rows(snapshot: &Snapshot) -> Result<Vec<(&'static str, String)>> {
    let document = &snapshot.document;
    let sections = [
        section(document, code::stack)?,
        section(document, code::node)?,
        section(document, code::tests)?,
        section(document, dependencies::node)?,
        section(document, dependencies::python)?,
        dependencies::others(snapshot)?,
        section(document, delivery::ci)?,
        section(document, delivery::deployment)?,
        section(document, delivery::images)?,
    ];
    Ok(sections.into_iter().flatten().filter_map(|(label, text)| Some((label, text?))).collect())
}

fn section<T: Slice>(document: &Document, rows: fn(T) -> Vec<Row>) -> Result<Vec<Row>> {
    Ok(document.slice()?.map(rows).unwrap_or_default())
}
