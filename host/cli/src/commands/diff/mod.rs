//! `codegenie diff`

mod accept_file;
pub(super) mod sides;
mod summary;

use codegenie_base::{Error, Result};
use codegenie_diff::{Acceptances, Diff, Policy};

use crate::arguments::{self, DiffFormat, Global};
use crate::exit::Exit;
use crate::{setup, terminal};
use sides::{Side, Sides};

pub(crate) fn run(global: &Global, arguments: &arguments::Diff) -> Result<Exit> {
    let mut acceptances = Acceptances::of_ids(&arguments.accept)?;
    let sides = Sides::parse(arguments)?;
    let gatherer = setup::gatherer(global, &arguments.scan, &sides.roots())?;
    let [base, head] = sides.snapshots(&gatherer, &arguments.scan, Side::hint_at_folder)?;
    if let Some(file) = &arguments.accept_file {
        let text = accept_file::read(file, &sides, &base, arguments.scan.trust_repo)?;
        acceptances.add_file(&file.to_string_lossy(), &text)?;
    }
    let policy = Policy {
        fail_on: &arguments.fail_on,
        acceptances,
        advisories: arguments.advisories.as_deref(),
        well_known: gatherer.catalogs().entries("well_known_packages")?,
    };
    let diff = Diff::between(&base, &head, &policy)?;

    match arguments.format {
        DiffFormat::Summary => terminal::print_styled(&summary::render(&diff)),
        DiffFormat::Json => terminal::print(&diff.to_json()?),
        DiffFormat::Markdown => terminal::print(&diff.to_markdown()),
        DiffFormat::Sarif => terminal::print(&diff.to_sarif()?),
    }?;
    for unused in &diff.unused_acceptances {
        terminal::warn(&format!("accepting {} had no effect: {}", unused.acceptance.id, unused.explanation()));
    }
    let failures = diff.failures();
    for failure in &failures {
        terminal::report_error(&Error::failed(failure));
    }
    // The process is about to end, which frees all of this much faster.
    std::mem::forget((base, head, gatherer));
    Ok(if failures.is_empty() { Exit::Done } else { Exit::GateFailed })
}
