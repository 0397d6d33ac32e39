//! The account of a run, for a terminal.

use std::path::Path;

use codegenie_base::Result;
use codegenie_document::Document;
use codegenie_gather::{ProbeRun, RepoRun};
use codegenie_output::DOCUMENT;
use codegenie_report::diagnostics::{Ranking, rank};
use codegenie_report::summary::{self, ProbeCost, Styles};

use crate::terminal::{ALL_IN_JSON, BOLD, DIM, ERROR, LABEL, WARNING, counted, diagnostic_lines, grouped, printable};

const STYLES: Styles = Styles { label: LABEL, remark: DIM, high: ERROR, medium: WARNING };
const DEFAULT_WIDTH: usize = 120;
const MIN_WIDTH: usize = 40;
const MAX_DIAGNOSTICS: usize = 12;

pub(crate) fn render(gathered: &RepoRun, output: &Path, verbose: bool) -> Result<String> {
    let document = &gathered.document;
    let commit = document.repo.git_commit.as_ref().map_or(String::new(), |commit| format!(" at {commit:.7}"));
    let heading = format!(
        "Gathered {BOLD}{}{BOLD:#}{commit}: {}\n",
        printable(&document.repo.root),
        counted(gathered.file_count as u64, "file")
    );
    let facts = summary::facts(&gathered.snapshot()?, width(), &STYLES)?;

    let probes: Vec<_> = gathered.runs.iter().map(cost).collect();
    let each_probe = if verbose { summary::cost_table(&probes) } else { String::new() };
    let footer = format!(
        "{DIM}{}{each_probe}{DIM:#}Wrote {}\n",
        summary::costs_in_short(&probes),
        printable(&output.join(DOCUMENT).to_string_lossy())
    );

    let sections = [heading, facts, diagnostics(document), footer];
    Ok(sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n"))
}

/// The terminal's or, where the output goes elsewhere, what `COLUMNS` says.
fn width() -> usize {
    let of_terminal = terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| usize::from(width.0));
    let width = of_terminal.or_else(|| std::env::var("COLUMNS").ok()?.parse().ok());
    width.unwrap_or(DEFAULT_WIDTH).max(MIN_WIDTH)
}

fn cost(run: &ProbeRun) -> ProbeCost<'_> {
    ProbeCost {
        name: run.manifest().name.as_str(),
        status: run.status(),
        cached: run.cache_hit,
        elapsed: run.elapsed,
        fuel: run.usage().fuel,
    }
}

/// As many diagnostics as suit a screen, errors first, and a count of the rest.
pub(crate) fn diagnostics(document: &Document) -> String {
    let Ranking { ranked: mut shown, repeats } = rank(document, |_| true);
    let left_out = repeats + shown.len().saturating_sub(MAX_DIAGNOSTICS);
    shown.truncate(MAX_DIAGNOSTICS);
    shown.sort_by_key(|one| (one.severity, &one.path, one.line));
    let more = (left_out > 0).then(|| format!("{DIM}and {} more{ALL_IN_JSON}{DIM:#}\n", grouped(left_out as u64)));
    shown.into_iter().map(diagnostic_lines).chain(more).collect()
}
