//! `codegenie gather`

mod batch;
mod verdict;

use codegenie_base::{Result, json};
use codegenie_gather::{Listing, RepoRun, Written};
use codegenie_output::yaml;
use codegenie_repo::Root;
use codegenie_report::sbom::{self, Standard};
use codegenie_report::{brief, not_read, sarif};

use crate::arguments::{Format, Gather, Global};
use crate::exit::Exit;
use crate::{logging, setup, summary, terminal};

pub(crate) fn run(global: &Global, arguments: &Gather) -> Result<Exit> {
    if let Some(list) = &arguments.from {
        return batch::run(global, arguments, list);
    }
    let roots = [Root::open(&arguments.path)?];
    let config = setup::config(global, &arguments.scan, &roots)?;
    let options = setup::options(&arguments.scan, arguments.rev.as_deref());
    let listing = Listing::new(roots[0].clone(), &options, &config, arguments.out.as_deref())?.ahead();
    let gatherer = setup::gatherer_with(config, &arguments.scan, &roots)?;
    let mut written = gatherer.gather_and_write(listing, &arguments.path, arguments.out.as_deref())?;

    print(&written, arguments.format, global.verbose)?;
    if arguments.format != Format::Summary && !logging::is_json() {
        terminal::print_to_stderr(&summary::diagnostics(&written.run.document));
    }
    let (exit, reasons) = verdict::verdict(&written, arguments.strict);
    for reason in &reasons {
        terminal::report_error(reason);
    }
    written.run.settle();
    // The process is about to end, which frees all of this much faster.
    std::mem::forget((written, gatherer));
    Ok(exit)
}

fn print(Written { run, folder }: &Written, format: Format, verbose: bool) -> Result<()> {
    match format {
        Format::Summary => terminal::print_styled(&summary::render(run, folder.path(), verbose)?),
        Format::Yaml => terminal::print(&yaml::of(&run.document)?),
        Format::Json => terminal::print(&json::pretty(&run.document)?),
        Format::Markdown => terminal::print(&brief::render(&run.snapshot()?)?),
        Format::Sarif => {
            terminal::print(&sarif::render(&run.document)?)?;
            for line in not_read::lines(&run.document.not_read) {
                terminal::warn(&format!("not read: {line}"));
            }
            Ok(())
        }
        Format::Cyclonedx => print_bill(run, Standard::CycloneDx),
        Format::Spdx => print_bill(run, Standard::Spdx),
    }
}

fn print_bill(run: &RepoRun, standard: Standard) -> Result<()> {
    let bill = sbom::render(&run.snapshot()?, standard)?;
    terminal::print(&bill.json)?;
    for warning in &bill.warnings {
        terminal::warn(warning);
    }
    Ok(())
}
