//! `codegenie gather`

use std::path::Path;

use codegenie_gather::output::{INVALID_DOCUMENT, OutputFolder};
use codegenie_gather::{Error, Gathered, Gatherer, Result, Treatment};
use codegenie_repo::Root;
use codegenie_report::{brief, cyclonedx, sarif};

use crate::arguments::{Format, Gather, Global};
use crate::{Exit, logging, setup, summary, terminal};

pub(crate) fn run(global: &Global, arguments: &Gather) -> Result<Exit> {
    if let Some(list) = &arguments.from {
        return super::batch::run(global, arguments, list);
    }
    let root = Root::open(&arguments.path)?;
    let gatherer = setup::gatherer(global, &arguments.scan, std::slice::from_ref(&root))?;
    let (mut gathered, output) =
        gather_and_write(&gatherer, arguments, root, &arguments.path, arguments.out.as_deref())?;

    let document = &gathered.document;
    match arguments.format {
        Format::Summary => terminal::print_styled(&summary::render(&gathered, output.path())),
        Format::Yaml => terminal::print(&document.to_yaml()),
        Format::Json => terminal::print(&document.to_json()),
        Format::Markdown => terminal::print(&brief::render(&(&gathered).into())?),
        Format::Cyclonedx => terminal::print(&cyclonedx::render(&(&gathered).into())?),
        Format::Sarif => terminal::print(&sarif::render(document)),
    }?;
    if arguments.format != Format::Summary && !logging::is_json() {
        terminal::print_to_stderr(&summary::diagnostics(document));
    }
    let (exit, reasons) = verdict(&gathered, &output, arguments.strict);
    reasons.iter().for_each(terminal::report_error);
    gathered.settle();
    // The process is about to end, which frees all of this much faster.
    std::mem::forget((gathered, gatherer));
    Ok(exit)
}

/// `shown` is the root as the user wrote it.
pub(super) fn gather_and_write(
    gatherer: &Gatherer,
    arguments: &Gather,
    root: Root,
    shown: &Path,
    out: Option<&Path>,
) -> Result<(Gathered, OutputFolder)> {
    let output = match out {
        Some(folder) => OutputFolder::create_named(folder, &root, gatherer.manifests())?,
        None => OutputFolder::create_default(&root, shown)?,
    };
    let treatment = Treatment {
        trusted: arguments.scan.trust_repo,
        revision: arguments.rev.clone(),
        exclude: output.own_files(&root),
    };
    let gathered = gatherer.gather(root, &treatment)?;
    output.write(&gathered)?;
    Ok((gathered, output))
}

/// How a run that wrote its output ends, and why if not well.
pub(super) fn verdict(gathered: &Gathered, output: &OutputFolder, strict: bool) -> (Exit, Vec<Error>) {
    if gathered.invalid.is_some() {
        let hint =
            format!("the document was written without it; {} has it", output.path().join(INVALID_DOCUMENT).display());
        let violations = gathered
            .document
            .diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.id.as_str() == "probe.schema_violation");
        (Exit::SchemaViolation, violations.map(|violation| Error::failed(&violation.message).hint(&hint)).collect())
    } else if strict && gathered.document.has_errors() {
        (Exit::GateFailed, vec![Error::failed("there are errors among the diagnostics, and `--strict` is on")])
    } else {
        (Exit::Done, Vec::new())
    }
}
