//! Runs a probe in the real host on sample repositories, and compares what it gives with what is expected.

use std::fs;
use std::path::{Path, PathBuf};

use codegenie_base::text::printable;
use codegenie_base::{Cause, Error, Result, json};
use codegenie_config::Config;
use codegenie_document::{Diagnostic, DiagnosticId, Finding, Level, ProbeName, Status};
use codegenie_gather::{Gatherer, Probe, ProbeRun, RepoRun, ScanOptions, Selection};
use codegenie_repo::Root;
use serde::Serialize;
use serde_json::Value;
use similar::TextDiff;

use crate::advice;

/// One probe, set up to be tested.
pub struct Harness {
    gatherer: Gatherer,
    name: ProbeName,
}

/// One run on one fixture.
pub struct Trial<'a> {
    whole: RepoRun,
    name: &'a ProbeName,
}

/// How a fixture's output compares with its expected file.
pub enum Verdict {
    /// They are the same.
    Passed,
    /// The file was written.
    Updated,
    /// With the lines that explain it, ready to print.
    Failed(String),
}

/// What an expected file holds.
#[derive(Serialize)]
struct Expected<'a> {
    slice: Option<&'a Value>,
    raw: Option<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    findings: Vec<&'a Finding>,
    diagnostics: Vec<ExpectedDiagnostic<'a>>,
}

#[derive(Serialize)]
struct ExpectedDiagnostic<'a> {
    severity: Level,
    id: &'a DiagnosticId,
    path: Option<&'a str>,
    line: Option<u32>,
    message: &'a str,
}

/// The sample repositories in `folder`.
pub fn fixtures(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).map_err(|error| Error::cannot("open", folder, error))?;
    let visible = entries.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut fixtures: Vec<_> = visible.map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
    fixtures.sort();
    if fixtures.is_empty() {
        let error = Error::failed(format!("`{}` holds no fixture", folder.display()));
        return Err(error.hint("put each sample repository in a folder of its own there"));
    }
    Ok(fixtures)
}

impl Harness {
    /// `built_in` are there for the probe to require. Nothing is cached, and no program is run.
    pub fn new(mut built_in: Vec<Probe>, probe: Probe, config: Config) -> Result<Self> {
        let name = probe.manifest().name.clone();
        built_in.push(probe);
        let selection = Selection { only: vec![name.to_string()], skip: Vec::new() };
        let gatherer = Gatherer::new(built_in.into(), &selection, Config { cache: false, exec: false, ..config })?;
        Ok(Self { gatherer, name })
    }

    /// Runs it twice, since the cache relies on equal output. `update` writes the expected file.
    pub fn test(&self, fixture: &Path, update: bool) -> Result<(Trial<'_>, Verdict)> {
        let trial = self.run(fixture)?;
        let output = trial.output()?;
        let again = self.run(fixture)?.output()?;
        let verdict = if trial.run().is_some_and(|run| run.status() == Status::Failed) {
            Verdict::Failed(String::new())
        } else if output != again {
            Verdict::Failed(format!("  two runs gave different output\n{}", difference(&output, &again)))
        } else {
            compare(&output, &fixture.with_added_extension("expected.json"), update)?
        };
        Ok((trial, verdict))
    }

    fn run(&self, fixture: &Path) -> Result<Trial<'_>> {
        Ok(Trial { whole: self.gatherer.gather(Root::open(fixture)?, &ScanOptions::default())?, name: &self.name })
    }
}

impl Trial<'_> {
    /// The probe's own part of the run.
    pub fn run(&self) -> Option<&ProbeRun> {
        self.whole.runs.iter().find(|run| run.manifest().name == *self.name)
    }

    /// Its own, and the host's about it.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.whole.document.diagnostics.iter().filter(|diagnostic| diagnostic.probe.as_ref() == Some(self.name))
    }

    /// What is likely a mistake in its graph or findings on `fixture`, though it breaks no schema.
    pub fn advice(&self, fixture: &Path) -> Result<Vec<String>> {
        self.run().map_or(Ok(Vec::new()), |run| advice::on(&self.whole, run, fixture))
    }

    fn output(&self) -> Result<Value> {
        let document = &self.whole.document;
        let diagnostics = self.diagnostics().map(|one| ExpectedDiagnostic {
            severity: one.severity,
            id: &one.id,
            path: one.path.as_deref(),
            line: one.line,
            message: &one.message,
        });
        json::tree(&Expected {
            slice: document.untyped_slice(self.name.as_str()),
            raw: self.run().and_then(ProbeRun::raw).and_then(|raw| serde_json::from_str(raw).ok()),
            findings: document.findings.iter().filter(|one| one.probe == *self.name).map(|one| &one.finding).collect(),
            diagnostics: diagnostics.collect(),
        })
    }
}

fn compare(output: &Value, file: &Path, update: bool) -> Result<Verdict> {
    let shown = printable(&file.to_string_lossy());
    let read = || -> Result<Value, Cause> { Ok(serde_json::from_slice(&fs::read(file)?)?) };
    Ok(match read() {
        Ok(expected) if expected == *output => Verdict::Passed,
        _ if update => match fs::write(file, json::pretty(output)?) {
            Ok(()) => Verdict::Updated,
            Err(error) => Verdict::Failed(format!("  cannot write {shown}: {error}\n")),
        },
        Ok(expected) => Verdict::Failed(format!(
            "  it differs from {shown}; `--update` accepts that\n{}",
            difference(&expected, output)
        )),
        Err(cause) => Verdict::Failed(format!("  cannot read {shown}: {cause}; `--update` writes it\n")),
    })
}

fn difference(old: &Value, new: &Value) -> String {
    let [old, new] = [old, new].map(|value| {
        let mut value = value.clone();
        value.sort_all_objects();
        format!("{value:#}\n")
    });
    let unified = TextDiff::configure()
        .timeout(std::time::Duration::from_secs(1))
        .diff_lines(&old, &new)
        .unified_diff()
        .to_string();
    unified.lines().map(|line| format!("  {}\n", printable(line))).collect()
}
