//! `codegenie why`

mod summary;
mod tree;

use codegenie_gather::{Error, Result};
use codegenie_vuln_provenance::{Advisories, Evidence, Sbom, looks_like_advisory, why};

use crate::arguments::{Global, PlainFormat, Why};
use crate::{Exit, setup, terminal};

const MAX_WARNINGS: usize = 20;

pub(crate) fn run(global: &Global, arguments: &Why) -> Result<Exit> {
    let asked = arguments.asked.as_deref().map(str::trim);
    if let Some(id) = asked.filter(|word| looks_like_advisory(word) && arguments.advisories.is_none()) {
        let error = Error::usage(format!("`{id}` is an advisory, and there are none to look it up in"));
        return Err(error.hint("pass `--advisories` with its OSV record, or name the package"));
    }
    let sbom = arguments.sbom.as_deref().map(Sbom::read).transpose()?;
    let base = arguments.base_sbom.as_deref().map(Sbom::read).transpose()?;
    let facts = setup::facts(global, &arguments.scan, &arguments.repo, arguments.context.as_deref())?;
    let evidence = Evidence::new(&facts, sbom.as_ref(), base.as_ref())?;
    let advisories =
        arguments.advisories.as_deref().map(|path| Advisories::read(path, &evidence, asked)).transpose()?;
    let answers = why(&evidence, asked, advisories.as_ref())?;

    match arguments.format {
        PlainFormat::Summary => {
            terminal::print_styled(&summary::render(&answers, advisories.is_some(), sbom.is_some()))
        }
        PlainFormat::Json => terminal::print(&codegenie_report::pretty(&answers)),
    }?;
    answers.warnings.iter().take(MAX_WARNINGS).for_each(|warning| terminal::warn(warning));
    if answers.warnings.len() > MAX_WARNINGS {
        terminal::warn(&format!("and {} more; `--format json` has all", answers.warnings.len() - MAX_WARNINGS));
    }
    Ok(Exit::Done)
}
