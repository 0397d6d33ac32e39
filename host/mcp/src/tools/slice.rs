//! The `slice` tool.

use codegenie_base::words::counted;
use codegenie_base::{Error, Result};
use codegenie_document::{Diagnostic, Document, Level, ProbeName, ReportedFinding, Status, UnreadFile};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Served, Tool};
use crate::caveats::Caveats;
use crate::reply::Answer;

/// All that one probe found, as JSON. Without a name: every probe with its slice and status, and all findings,
/// diagnostics and unread files.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Slice {
    /// A probe or its slice, such as `ci`, `deployment`, `dockerfile`, `test_inventory` or `language_stack`.
    name: Option<String>,
    /// The repository, or a folder of it. Default: the first served folder.
    path: Option<String>,
    /// A JSON pointer to one part of the answer, as `left_out` gives it. Default: all.
    #[serde(default)]
    pointer: String,
    /// How many entries of that part to skip.
    #[serde(default)]
    offset: usize,
}

#[derive(Serialize)]
struct ProbeFacts<'a> {
    probe: &'a ProbeName,
    slice: Option<&'a Value>,
    findings: Vec<&'a ReportedFinding>,
    diagnostics: Vec<&'a Diagnostic>,
    not_read: &'a [UnreadFile],
}

#[derive(Serialize)]
struct Overview<'a> {
    probes: Vec<ProbeRow<'a>>,
    findings: &'a [ReportedFinding],
    diagnostics: &'a [Diagnostic],
    not_read: &'a [UnreadFile],
}

#[derive(Serialize)]
struct ProbeRow<'a> {
    probe: &'a ProbeName,
    slice: Option<&'a str>,
    status: Status,
}

impl Tool for Slice {
    const NAME: &str = "slice";
    const TITLE: &str = "Facts of one probe";

    fn call(self, served: &Served) -> Result<String> {
        let document = served.snapshot(self.path.as_deref())?.document;
        match self.name.as_deref().filter(|name| !name.is_empty()) {
            Some(name) => facts(&document, name)?.page(&self.pointer, self.offset),
            None => overview(&document).page(&self.pointer, self.offset),
        }
    }
}

fn rows(document: &Document) -> Vec<ProbeRow<'_>> {
    let slice_of = |probe: &ProbeName| Some(document.probes.get(probe)?.keys().next()?.as_str());
    let probes = document.probe_status.iter();
    probes.map(|(probe, ended)| ProbeRow { probe, slice: slice_of(probe), status: ended.status }).collect()
}

fn overview(document: &Document) -> Answer<Overview<'_>> {
    let Document { probes, findings, diagnostics, not_read, .. } = document;
    Answer {
        summary: format!("{} and {}", counted(probes.len() as u64, "slice"), counted(findings.len() as u64, "finding")),
        caveats: Caveats::of_run(document),
        data: Overview { probes: rows(document), findings, diagnostics, not_read },
    }
}

fn facts<'a>(document: &'a Document, name: &str) -> Result<Answer<ProbeFacts<'a>>> {
    let ProbeRow { probe, slice, status } = row_named(document, name)?;
    let diagnostics = diagnostics_of(document, probe.as_str())?;
    let findings: Vec<_> = document.findings.iter().filter(|one| one.probe == *probe).collect();
    let count = counted(findings.len() as u64, "finding");
    let summary = match slice {
        _ if status == Status::NotApplicable => "No file calls for this probe".to_owned(),
        Some(_) => format!("Its slice, and {count}"),
        None => format!("{count}. This probe has no slice; any packages that it found are for `why` and `diff`"),
    };
    let not_read = &document.not_read;
    Ok(Answer {
        summary,
        caveats: Caveats::default().not_read(not_read.len()).diagnostics(diagnostics.iter().copied()),
        data: ProbeFacts { probe, slice: document.untyped_slice(probe.as_str()), findings, diagnostics, not_read },
    })
}

/// A probe's name comes first, since two probes may give their slices the same one.
fn row_named<'a>(document: &'a Document, name: &str) -> Result<ProbeRow<'a>> {
    let is_probe = document.probe_status.contains_key(name);
    let is_named = |row: &ProbeRow<'_>| if is_probe { row.probe.as_str() == name } else { row.slice == Some(name) };
    let (mut named, others): (Vec<_>, Vec<_>) = rows(document).into_iter().partition(is_named);
    let choice = |rows: &[ProbeRow<'_>]| {
        format!("choose from {}", rows.iter().map(|row| row.probe.as_str()).collect::<Vec<_>>().join(", "))
    };
    if named.len() > 1 {
        return Err(Error::usage(format!("several probes have a slice `{name}`")).hint(choice(&named)));
    }
    named.pop().ok_or_else(|| Error::usage(format!("no probe or slice here is named `{name}`")).hint(choice(&others)))
}

/// Those of a probe and of the listing of files. A probe that gave nothing is an error, since no facts is not "none".
pub(super) fn diagnostics_of<'a>(document: &'a Document, probe: &str) -> Result<Vec<&'a Diagnostic>> {
    let is_own = |one: &&Diagnostic| one.probe.as_ref().is_some_and(|name| name.as_str() == probe);
    match document.status(probe) {
        Some(Status::Ok | Status::NotApplicable) => {
            Ok(document.diagnostics.iter().filter(|one| one.probe.is_none() || is_own(one)).collect())
        }
        Some(Status::Failed) => {
            let mut errors = document.diagnostics.iter().filter(is_own).filter(|one| one.severity == Level::Error);
            let cause = errors.next().map_or("it gave no reason", |error| &error.message);
            Err(Error::failed(format!("the probe `{probe}` failed, so its facts are unknown")).because(cause))
        }
        Some(Status::Skipped) | None => {
            Err(Error::failed(format!("the server was started without the probe `{probe}`, so its facts are unknown")))
        }
    }
}
