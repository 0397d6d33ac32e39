//! The one-screen account of a run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use codegenie_document::{Document, Status};
use codegenie_gather::{ProbeRun, RepoRun};
use codegenie_output::DOCUMENT;

use codegenie_base::{Result, words};
use codegenie_report::{highlights, not_read};

use crate::terminal::{
    BOLD, DIM, LABEL, counted, diagnostic_lines, finding_line, first_lines, more_line, printable, scaled,
};

const LABEL_WIDTH: usize = 12;
const DEFAULT_WIDTH: usize = 120;
const MAX_FINDINGS: usize = 12;
const MAX_DIAGNOSTICS: usize = 12;

pub(crate) fn render(gathered: &RepoRun, output: &Path) -> Result<String> {
    let document = &gathered.document;
    let commit = document.repo.git_commit.as_ref().map_or(String::new(), |commit| format!(" at {commit:.7}"));
    let heading = format!(
        "Gathered {BOLD}{}{BOLD:#}{commit}: {}\n",
        printable(&document.repo.root),
        counted(gathered.file_count as u64, "file")
    );

    let width = terminal_size::terminal_size_of(std::io::stdout())
        .map_or(DEFAULT_WIDTH, |(width, _)| usize::from(width.0).max(60));
    let row = |(label, text): &(&str, String)| {
        format!("  {LABEL}{label:LABEL_WIDTH$}{LABEL:#}{}\n", fitted(text, width - LABEL_WIDTH - 2))
    };
    let mut facts: String = highlights::rows(&gathered.snapshot()?)?.iter().map(row).collect();
    // These are never cut to the screen's width.
    for (index, line) in not_read::lines(&document.not_read).iter().enumerate() {
        let label = if index == 0 { "Not read" } else { "" };
        facts += &format!("  {LABEL}{label:LABEL_WIDTH$}{LABEL:#}{}\n", printable(line));
    }
    let risks: Vec<_> = document.risks().collect();
    let findings = first_lines(&risks, MAX_FINDINGS, "", |finding| finding_line(finding));

    let name_width = gathered.runs.iter().map(|run| run.manifest().name.as_str().len()).max().unwrap_or(0);
    let probes: String = gathered
        .runs
        .iter()
        .map(|run| format!("  {DIM}{:name_width$}  {}{DIM:#}\n", run.manifest().name, cost(run)))
        .collect();
    let footer = format!("Wrote {}\n", printable(&output.join(DOCUMENT).to_string_lossy()));

    let sections = [heading, facts, findings, diagnostics(document), probes, footer];
    Ok(sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n"))
}

fn fitted(text: &str, width: usize) -> String {
    let line = printable(text);
    if line.chars().count() <= width { line } else { line.chars().take(width - 1).chain(['…']).collect() }
}

fn cost(run: &ProbeRun) -> String {
    let verb = match run.status() {
        Status::Skipped => return "skipped".to_owned(),
        Status::NotApplicable => return "does not apply".to_owned(),
        Status::Failed => "failed",
        Status::Ok if run.cache_hit => "cached",
        Status::Ok => "ran",
    };
    format!("{verb:6} {:7.1} ms {:>8} fuel", run.elapsed.as_secs_f64() * 1000.0, scaled(run.usage().fuel))
}

/// The diagnostics, errors first. One that several probes gave is shown once, and where they are
/// too many for a screen, every kind is shown before any is repeated.
pub(crate) fn diagnostics(document: &Document) -> String {
    let mut seen = BTreeSet::new();
    let distinct = document.diagnostics.iter().filter(|one| seen.insert((&one.id, &one.path, one.line, &one.message)));
    let mut counts = BTreeMap::new();
    let mut ranked: Vec<_> =
        distinct.map(|one| (*counts.entry(&one.id).and_modify(|count| *count += 1).or_insert(0), one)).collect();
    ranked.sort_by_key(|(repeats, one)| (*repeats > 0, one.severity, *repeats));

    let (shown, more) = words::cut(&ranked, MAX_DIAGNOSTICS);
    let mut shown: Vec<_> = shown.iter().map(|(_, one)| *one).collect();
    shown.sort_by_key(|one| (one.severity, &one.path, one.line));
    shown.into_iter().map(diagnostic_lines).chain([more_line(more, "")]).collect()
}
