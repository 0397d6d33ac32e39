//! Assembles the probes' results into the document.

use std::collections::BTreeMap;

use jiff::Timestamp;

use crate::answers::Sources;
use crate::document::{ProbeStatus, RepoIdentity, SCHEMA_VERSION};
use crate::outside::Rejection;
use crate::{Diagnostic, DiagnosticId, Document, Error, ProbeRun, Result, Severity};

/// A repository can have as many odd names as files.
const MAX_NOTICES: usize = 1000;

/// The outcome of one run on one repository.
pub struct Gathered {
    /// Names the run in logs and in its audit record.
    pub run_id: String,
    /// The document, without any slice that broke its schema.
    pub document: Document,
    /// The document with those slices, if there were any.
    pub invalid: Option<Document>,
    /// Every probe, by name.
    pub runs: Vec<ProbeRun>,
    /// The size of the file set.
    pub file_count: usize,
}

impl Gathered {
    /// Waits until every result is in the cache, as dropping this would.
    pub fn settle(&mut self) {
        self.runs.iter_mut().for_each(|run| run.storing = None);
    }
    pub(crate) fn assemble(
        run_id: String,
        generated_at: Timestamp,
        sources: &Sources,
        runs: Vec<ProbeRun>,
        rejections: &[Rejection],
    ) -> Self {
        let Sources { repo, sanitizer, .. } = sources;
        let notices = repo.notices().iter().take(MAX_NOTICES).cloned().map(|notice| Diagnostic {
            probe: None,
            severity: Severity::Warning,
            id: DiagnosticId::known(notice.id),
            path: Some(notice.path),
            line: None,
            message: notice.message,
        });
        let rejections = rejections.iter().cloned().map(|Rejection { name, id, message }| Diagnostic {
            probe: name,
            severity: Severity::Error,
            id: DiagnosticId::known(id),
            path: None,
            line: None,
            message,
        });
        let mut document = Document {
            schema_version: SCHEMA_VERSION.to_owned(),
            generated_at: generated_at.strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
            repo: RepoIdentity {
                root: sanitizer.text(&repo.root().name()).into_owned(),
                git_commit: repo.git_commit().map(str::to_owned),
            },
            probes: BTreeMap::new(),
            probe_status: BTreeMap::new(),
            diagnostics: notices.chain(rejections).map(|diagnostic| sanitizer.diagnostic(diagnostic)).collect(),
        };
        let mut rejected = BTreeMap::new();
        for run in &runs {
            let manifest = run.manifest();
            let status = ProbeStatus {
                status: run.status(),
                version: manifest.version.clone(),
                digest: run.planned.probe.digest().clone(),
                raw_sha256: run.raw_sha256(),
            };
            document.probe_status.insert(manifest.name.clone(), status);
            let Some(findings) = &run.findings else { continue };
            document.diagnostics.extend(findings.diagnostics.iter().cloned());
            if let Some(slice) = findings.completed_slice() {
                let slices = if findings.broke_schema { &mut rejected } else { &mut document.probes };
                slices.insert(manifest.name.clone(), BTreeMap::from([(manifest.slice.clone(), slice)]));
            }
        }
        document
            .diagnostics
            .sort_by(|a, b| (&a.probe, &a.path, a.line, &a.id).cmp(&(&b.probe, &b.path, b.line, &b.id)));
        let invalid = (!rejected.is_empty()).then(|| {
            let mut whole = document.clone();
            whole.probes.append(&mut rejected);
            whole
        });
        Self { run_id, document, invalid, runs, file_count: repo.files().len() }
    }
}

/// The time that `SOURCE_DATE_EPOCH` fixes, if it is set.
pub fn fixed_time() -> Result<Option<Timestamp>> {
    let Some(written) = std::env::var_os("SOURCE_DATE_EPOCH").filter(|written| !written.is_empty()) else {
        return Ok(None);
    };
    let seconds = written.to_str().and_then(|text| text.parse::<i64>().ok()).filter(|seconds| *seconds >= 0);
    let time = seconds.and_then(|seconds| Timestamp::from_second(seconds).ok());
    time.map(Some).ok_or_else(|| {
        Error::usage(format!("SOURCE_DATE_EPOCH is {written:?}, which is not a number of seconds since 1970"))
    })
}
