//! `codegenie why`

mod summary;
mod tree;
mod verdict;

use codegenie_base::{Error, Result, json, words};
use codegenie_vuln_provenance::{Advisories, Evidence, Outcome, Sbom, require_records, why};

use crate::arguments::{Global, PlainFormat, Why};
use crate::exit::Exit;
use crate::{setup, terminal};

const MAX_WARNINGS: usize = 20;

pub(crate) fn run(global: &Global, arguments: &Why) -> Result<Exit> {
    let asked = arguments.asked.as_deref().map(str::trim);
    asked.iter().try_for_each(|word| require_records(word, arguments.advisories.is_some()))?;
    let sbom = arguments.sbom.as_deref().map(Sbom::read).transpose()?;
    let base = arguments.base_sbom.as_deref().map(Sbom::read).transpose()?;
    let snapshot = setup::snapshot(global, &arguments.scan, &arguments.repo, arguments.context.as_deref())?;
    let evidence = Evidence::new(&snapshot, sbom.as_ref(), base.as_ref())?;
    let advisories =
        arguments.advisories.as_deref().map(|path| Advisories::read(path, &evidence, asked)).transpose()?;
    let answers = why(&evidence, asked, advisories.as_ref())?;

    let warnings = match arguments.format {
        PlainFormat::Summary => {
            let summary = summary::render(&answers, advisories.is_some(), sbom.is_some());
            terminal::print_styled(&(summary + &terminal::not_read(&snapshot.document.not_read)))?;
            answers.warnings_beside_unread_files()
        }
        PlainFormat::Json => {
            terminal::print(&json::pretty(&answers)?)?;
            answers.warnings.clone()
        }
    };
    let (shown, more) = words::cut(&warnings, MAX_WARNINGS);
    for warning in shown.iter().chain(&more.map(|more| more + terminal::ALL_IN_JSON)) {
        terminal::warn(warning);
    }
    if arguments.fail_if_found && answers.outcome == Outcome::Found {
        let what = if advisories.is_some() { "an affected package" } else { "the package" };
        terminal::report_error(&Error::failed(format!("{what} was found")));
        return Ok(Exit::GateFailed);
    }
    Ok(Exit::Done)
}
