//! `codegenie gather`

use codegenie_gather::output::{INVALID_DOCUMENT, OutputFolder};
use codegenie_gather::{Error, Gathered, Result, Treatment};
use codegenie_repo::Root;

use crate::arguments::{Format, Gather, Global};
use crate::{Exit, logging, setup, summary, terminal};

pub(crate) fn run(global: &Global, arguments: Gather) -> Result<Exit> {
    let root = Root::open(&arguments.path).map_err(Error::failed)?;
    let gatherer = setup::gatherer(global, &arguments.scan, std::slice::from_ref(&root))?;
    let output = match &arguments.out {
        Some(folder) => OutputFolder::create_named(folder, &root, gatherer.manifests())?,
        None => OutputFolder::create_default(&root, &arguments.path)?,
    };
    let treatment = Treatment { trusted: arguments.scan.trust_repo, exclude: output.own_files(&root) };
    let gathered = gatherer.gather(root, &treatment)?;
    output.write(&gathered)?;

    match arguments.format {
        Format::Summary => terminal::print_styled(&summary::render(&gathered, output.path()))?,
        Format::Yaml => terminal::print(&gathered.document.to_yaml())?,
        Format::Json => terminal::print(&gathered.document.to_json())?,
    }
    if arguments.format != Format::Summary && !logging::is_json() {
        terminal::print_to_stderr(&summary::diagnostics(&gathered.document));
    }
    Ok(verdict(&gathered, &output, arguments.strict))
}

fn verdict(gathered: &Gathered, output: &OutputFolder, strict: bool) -> Exit {
    let violations =
        gathered.document.diagnostics.iter().filter(|diagnostic| diagnostic.id.as_str() == "probe.schema_violation");
    for violation in violations {
        let hint =
            format!("the document was written without it; {} has it", output.path().join(INVALID_DOCUMENT).display());
        terminal::report_error(&Error::failed(&violation.message).hint(hint));
    }
    if gathered.invalid.is_some() {
        Exit::SchemaViolation
    } else if strict && gathered.document.has_errors() {
        terminal::report_error(&Error::failed("there are errors among the diagnostics, and `--strict` is on"));
        Exit::GateFailed
    } else {
        Exit::Done
    }
}
