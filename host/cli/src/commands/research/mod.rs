//! `codegenie research`

mod row;
mod table;

use codegenie_base::words::listed;
use codegenie_base::{Error, Result};
use codegenie_config::CachePart;
use codegenie_config::programs::Programs;
use codegenie_document::{Diagnostic, Document, Level, Snapshot, Status};
use codegenie_gather::Listing;
use codegenie_output::OutputFile;
use codegenie_repo::Root;
use codegenie_report::not_read;
use codegenie_research::manifest::Manifest;
use codegenie_research::{Network, Settings, release_notes, research, to_json};
use codegenie_sanitize::Sanitizer;

use crate::arguments::research::Research;
use crate::arguments::{Global, PlainFormat};
use crate::exit::Exit;
use crate::{logging, setup, terminal};

const MANIFEST: &str = "knowledge-manifest.json";
const MAX_NAMED: usize = 3;

pub(crate) fn run(global: &Global, arguments: &Research) -> Result<Exit> {
    let root = Root::open(&arguments.path)?;
    // With `--context` nothing is scanned, and the user may well be standing in the home folder.
    let is_repository = arguments.context.is_none() || !is_home_or_above(&root);
    let roots = if is_repository { std::slice::from_ref(&root) } else { &[] };
    let mut config = setup::config(global, &arguments.scan, roots)?;
    let own = &mut config.research;
    own.npm_registry = arguments.npm_registry.clone().or(own.npm_registry.take());
    own.pypi_index = arguments.pypi_index.clone().or(own.pypi_index.take());
    own.github_api = arguments.github_api.clone().or(own.github_api.take());
    own.check_links |= arguments.check_links;

    let snapshot = snapshot(global, arguments, &root)?;
    let file = match &arguments.out {
        Some(path) => OutputFile::named(path, roots.first())?,
        None => OutputFile::in_repository(&root, &arguments.path, MANIFEST)?,
    };
    warn_of_gaps(&snapshot.document);

    let bar = terminal::progress(Some(0), "{msg:16} {bar:40} {pos}/{len}");
    let settings = Settings {
        config: &config.research,
        mirror_of: &arguments.mirror_of,
        network: match (arguments.offline, arguments.refresh) {
            (true, _) => Network::Never,
            (_, true) => Network::Always,
            _ => Network::WhenNeeded,
        },
        store: config.open_cache(CachePart::Knowledge, setup::untrusted(&arguments.scan, roots), Ok)?,
        programs: &Programs::outside(roots.first()),
        exec: config.exec,
        progress: &|what, done, total| {
            bar.set_message(what.to_owned());
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        },
    };
    let manifest = research(&snapshot, &settings);
    drop(bar);
    let manifest = manifest?;
    let sanitizer = Sanitizer::for_config(&config, &[])?;
    let json = to_json(&manifest, &sanitizer)?;
    file.write(&json)?;

    match arguments.format {
        _ if !arguments.notes.is_empty() => {
            terminal::print(&sanitizer.text(&release_notes(&manifest, &arguments.notes)?))
        }
        PlainFormat::Summary => terminal::print_styled(&sanitizer.text(&table::render(&manifest, file.path()))),
        PlainFormat::Json => terminal::print(&json),
    }?;
    for warning in table::warnings(&manifest) {
        terminal::warn(&sanitizer.text(&warning));
    }
    let failures = if arguments.strict { strict_failures(&manifest, &snapshot.document) } else { Vec::new() };
    for failure in &failures {
        terminal::report_error(&Error::failed(sanitizer.text(failure)).hint("the warnings say why; `--strict` is on"));
    }
    Ok(if failures.is_empty() { Exit::Done } else { Exit::GateFailed })
}

/// A package in a file that was not read could not be asked about either.
fn strict_failures(manifest: &Manifest, document: &Document) -> Vec<String> {
    let mut failures = Vec::new();
    let unasked: Vec<&str> = manifest.unasked().into_iter().map(|package| package.id.as_str()).collect();
    if !unasked.is_empty() {
        let count = terminal::counted(unasked.len() as u64, "package");
        failures.push(format!("{count} could not be asked about: {}", listed(&unasked, MAX_NAMED)));
    }
    let has_failed = document.graph_probes().any(|(probe, _)| document.status(probe.as_str()) == Some(Status::Failed));
    if has_failed || !document.not_read.is_empty() || !graph_errors(document).is_empty() {
        failures
            .push("some manifests or lockfiles were not read, so their packages could not be asked about".to_owned());
    }
    failures
}

fn graph_errors(document: &Document) -> Vec<&Diagnostic> {
    let graphs: Vec<_> = document.graph_probes().map(|(probe, _)| Some(probe)).collect();
    let errors = document.diagnostics.iter().filter(|one| one.severity == Level::Error);
    errors.filter(|one| graphs.contains(&one.probe.as_ref())).collect()
}

fn is_home_or_above(root: &Root) -> bool {
    std::env::home_dir().is_some_and(|home| root.relative(&home).is_some())
}

/// Gathers as `gather` does, so that the manifest's digest is of a document that can be found.
fn snapshot(global: &Global, arguments: &Research, root: &Root) -> Result<Snapshot> {
    if arguments.context.is_some() || arguments.out.is_some() {
        return setup::snapshot(global, &arguments.scan, &arguments.path, arguments.context.as_deref());
    }
    let gatherer = setup::gatherer(global, &arguments.scan, std::slice::from_ref(root))?;
    let listing = Listing::new(root.clone(), &setup::options(&arguments.scan, None), gatherer.config(), None)?;
    gatherer.gather_and_write(listing, &arguments.path, None)?.run.snapshot()
}

/// Says which dependencies the manifest will lack.
fn warn_of_gaps(document: &Document) {
    for error in graph_errors(document).into_iter().filter(|_| !logging::is_json()) {
        terminal::print_to_stderr(&terminal::diagnostic_lines(error));
    }
    for line in not_read::lines(&document.not_read) {
        terminal::warn(&format!("not read, and so not researched: {line}"));
    }
}
