//! `codegenie probe test`: a line for each fixture, with what the probe cost and read.

use std::path::PathBuf;

use codegenie_base::Result;
use codegenie_base::words::listed;
use codegenie_document::Status;
use codegenie_loader::harness::{Harness, Trial, Verdict};

use crate::exit::Exit;
use crate::terminal::{self, DIM, ERROR, GOOD, WARNING, counted, diagnostic_lines, grouped, printable, scaled};

const MAX_FILES_SHOWN: usize = 20;

pub(super) fn run(harness: &Harness, fixtures: &[PathBuf], update: bool) -> Result<Exit> {
    let mut failed = 0;
    for fixture in fixtures {
        let (trial, verdict) = harness.test(fixture, update)?;
        failed += usize::from(matches!(verdict, Verdict::Failed(_)));
        let (style, word, detail) = match verdict {
            Verdict::Passed => (GOOD, "ok", String::new()),
            Verdict::Updated => (GOOD, "updated", String::new()),
            Verdict::Failed(detail) => (ERROR, "FAILED", detail),
        };
        let shown = printable(&fixture.to_string_lossy());
        let advice = trial.advice(fixture)?;
        let advice: String =
            advice.iter().map(|line| format!("  {WARNING}check:{WARNING:#} {}\n", printable(line))).collect();
        terminal::print_styled(&format!("{style}{word}{style:#} {shown}\n{}{advice}{detail}", account(&trial)))?;
    }
    terminal::print(&format!("\n{} passed, {failed} failed\n", fixtures.len() - failed))?;
    Ok(if failed == 0 { Exit::Done } else { Exit::Failed })
}

/// What it cost and read, and what the host had to say about it.
fn account(trial: &Trial<'_>) -> String {
    let Some(run) = trial.run().filter(|run| run.status() != Status::NotApplicable) else {
        return "  it did not run, since no file matches `applies_when`\n".to_owned();
    };
    let usage = run.usage();
    let cost = format!("{} fuel, {}B of memory", grouped(usage.fuel), scaled(usage.peak_memory));
    let files = run.files_read();
    let names =
        if files.is_empty() { String::new() } else { format!(": {}", printable(&listed(files, MAX_FILES_SHOWN))) };
    let from_host = trial.diagnostics().filter(|diagnostic| diagnostic.id.as_str().starts_with("probe."));
    let from_host: String = from_host.map(diagnostic_lines).collect();
    format!("  {DIM}{cost}, {} read{names}{DIM:#}\n{from_host}", counted(files.len() as u64, "file"))
}
