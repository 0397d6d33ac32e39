//! Checks what a probe returned. Nothing from a component is believed before it has passed here.

use std::collections::BTreeSet;
use std::sync::Arc;

use codegenie_document::{Confidence, Diagnostic, DiagnosticId, Finding, Level, ProbeName};
use codegenie_sandbox::{self as sandbox, Failure, Output, Usage};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::findings;
use crate::probe::Probe;
use crate::recorder::Record;
use crate::validate::{unreadable_graph, validate, validate_with_deadline};

const MAX_DIAGNOSTICS: usize = 1000;

/// The checked result of one probe.
#[derive(Debug, Default, Deserialize, Serialize)]
pub(crate) struct ProbeResult {
    /// A JSON document; none if the probe failed, or has no slice.
    #[serde(skip)]
    pub(crate) slice: Option<String>,
    #[serde(skip)]
    pub(crate) raw: Option<Arc<String>>,
    pub(crate) raw_sha256: Option<String>,
    pub(crate) findings: Vec<Finding>,
    /// The files that its graph accounts for.
    pub(crate) accounted_files: Vec<String>,
    /// Whether it gave output, and that kept to its schemas.
    pub(crate) succeeded: bool,
    /// If so, the slice goes only into the `.invalid` document.
    pub(crate) broke_schema: bool,
    pub(crate) confidence: Confidence,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) files_read: Vec<String>,
    pub(crate) fuel: u64,
    pub(crate) peak_memory: u64,
}

impl ProbeResult {
    pub(crate) fn check(probe: &Probe, result: Result<Output, Failure>, usage: Usage, record: &Record) -> Self {
        let name = &probe.manifest().name;
        let mut checked = result.and_then(|output| Self::accept(probe, output)).unwrap_or_else(|failure| Self {
            diagnostics: vec![about(name, Level::Error, failure.id(), &failure.to_string())],
            ..Self::default()
        });
        // A built-in probe reports a refusal itself. A stranger's might rather keep quiet about it.
        checked.diagnostics.extend(record.refused.iter().filter(|_| !name.is_built_in()).map(|(path, cause)| {
            Diagnostic {
                path: Some(path.clone()),
                ..about(name, Level::Warning, "probe.read_refused", &format!("was refused this file: {cause}"))
            }
        }));
        Self {
            files_read: record.files_read.iter().cloned().collect(),
            fuel: usage.fuel,
            peak_memory: usage.peak_memory,
            ..checked
        }
    }

    fn accept(probe: &Probe, output: Output) -> Result<Self, Failure> {
        let manifest = probe.manifest();
        let name = &manifest.name;
        let schemas = probe.schemas().map_err(Failure::Returned)?;
        let (output, violation) =
            if name.is_built_in() { validate(output, &schemas) } else { validate_with_deadline(output, schemas) }?;
        let stranger_graph = output.raw.as_deref().filter(|_| manifest.graph.is_some() && !name.is_built_in());
        let findings = findings::parse(manifest, output.extra.as_deref())?;
        let violation =
            violation.or_else(|| unreadable_graph(stranger_graph?)).or_else(|| findings.as_ref().err().cloned());

        let mut diagnostics = check_diagnostics(name, output.diagnostics)?;
        let broken =
            |how: &String| about(name, Level::Error, "probe.schema_violation", &format!("broke its schema: {how}"));
        diagnostics.extend(violation.as_ref().map(broken));
        Ok(Self {
            slice: manifest.slice.is_some().then_some(output.slice),
            raw: output.raw.filter(|_| violation.is_none()).map(Arc::new),
            findings: findings.ok().filter(|_| violation.is_none()).unwrap_or_default(),
            succeeded: violation.is_none(),
            broke_schema: violation.is_some(),
            confidence: match output.confidence {
                sandbox::Confidence::High => Confidence::High,
                sandbox::Confidence::Medium => Confidence::Medium,
                sandbox::Confidence::Low => Confidence::Low,
            },
            diagnostics,
            ..Self::default()
        })
    }

    /// The slice, with the three fields that the host fills in.
    pub(crate) fn completed_slice(&self) -> Option<Value> {
        let mut slice: Value = serde_json::from_str(self.slice.as_deref()?).ok()?;
        let ids = |severity| -> Value {
            let of_severity = self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity);
            of_severity.map(|diagnostic| diagnostic.id.as_str()).collect::<BTreeSet<_>>().into_iter().collect()
        };
        if let Some(fields) = slice.as_object_mut() {
            fields.insert("confidence".to_owned(), serde_json::to_value(self.confidence).ok()?);
            fields.insert("warnings".to_owned(), ids(Level::Warning));
            fields.insert("errors".to_owned(), ids(Level::Error));
        }
        Some(slice)
    }
}

fn check_diagnostics(probe: &ProbeName, mut given: Vec<sandbox::Diagnostic>) -> Result<Vec<Diagnostic>, Failure> {
    let total = given.len();
    // Errors first, so that a heap of warnings can't push one out.
    given.sort_by_key(|diagnostic| diagnostic.severity == sandbox::Severity::Warning);
    let mut checked = Vec::new();
    for sandbox::Diagnostic { severity, id, path, line, message } in given.into_iter().take(MAX_DIAGNOSTICS) {
        let id = DiagnosticId::try_from(id).map_err(Failure::Returned)?;
        if id.as_str().starts_with("probe.") {
            return Err(Failure::Returned(format!(
                "it used the diagnostic id `{id}`, and `probe.*` ids are the host's"
            )));
        }
        let severity = if severity == sandbox::Severity::Error { Level::Error } else { Level::Warning };
        checked.push(Diagnostic { probe: Some(probe.clone()), severity, id, path, line, message });
    }
    if total > MAX_DIAGNOSTICS {
        let what = format!("gave {total} diagnostics, of which {MAX_DIAGNOSTICS} are kept");
        checked.push(about(probe, Level::Warning, "probe.diagnostics_truncated", &what));
    }
    Ok(checked)
}

fn about(probe: &ProbeName, severity: Level, id: &'static str, what: &str) -> Diagnostic {
    let message = format!("probe `{probe}` {what}");
    Diagnostic { probe: Some(probe.clone()), severity, id: DiagnosticId::known(id), path: None, line: None, message }
}
