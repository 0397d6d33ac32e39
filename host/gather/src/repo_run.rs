//! Assembles the probes' results into the document.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use codegenie_base::{Result, clock};
use codegenie_document::slices::Slice;
use codegenie_document::slices::ci::Pipelines;
use codegenie_document::slices::dockerfile::Dockerfiles;
use codegenie_document::slices::node_manifest::Manifests;
use codegenie_document::slices::python_manifest::PythonManifests;
use codegenie_document::{
    Diagnostic, DiagnosticId, Document, FindingId, FindingKind, Level, ProbeStatus, RepoIdentity, ReportedFinding,
    SCHEMA_VERSION, Snapshot,
};
use codegenie_output::RunOutput;
use codegenie_repo::{Notice, Repo};
use codegenie_sanitize::Sanitizer;
use jiff::Timestamp;

use crate::answers::Sources;
use crate::live::Live;
use crate::probe::Rejection;
use crate::run::{ProbeRun, Storing};
use crate::sanitized;

/// A repository can have as many odd names as files.
const MAX_NOTICES: usize = 1000;

/// The probes whose slices tell `diff` the rest of what their files say. A graph alone may not.
const TELL_THE_REST: [&str; 4] = [Manifests::PROBE, PythonManifests::PROBE, Pipelines::PROBE, Dockerfiles::PROBE];

/// What came of all probes on one repository.
pub struct RepoRun {
    /// Names the run in logs and in its audit record.
    pub run_id: String,
    /// The document, without any slice that broke its schema.
    pub document: Document,
    /// The document with those slices, if any probe broke a schema.
    pub invalid: Option<Document>,
    /// Every probe, by name.
    pub runs: Vec<ProbeRun>,
    /// The size of the file set.
    pub file_count: usize,
    sources: Arc<Sources>,
    storing: Option<Storing>,
}

impl RepoRun {
    pub(crate) fn assemble(
        run_id: String,
        generated_at: Timestamp,
        sources: Arc<Sources>,
        mut runs: Vec<ProbeRun>,
        rejections: &[Rejection],
    ) -> Self {
        let storing = Some(Storing::start(&mut runs));
        let Sources { repo, sanitizer, .. } = &*sources;
        let mut document = Document {
            schema_version: SCHEMA_VERSION.to_owned(),
            generated_at: clock::utc(generated_at),
            repo: RepoIdentity {
                root: sanitizer.text(&repo.root().name()).into_owned(),
                git_commit: repo.git_commit().map(str::to_owned),
            },
            probes: BTreeMap::new(),
            probe_status: runs.iter().map(|run| (run.manifest().name.clone(), status(run, &sources))).collect(),
            findings: runs.iter().flat_map(findings).collect(),
            not_read: sources.unread_files().to_vec(),
            diagnostics: host_diagnostics(&sources, rejections),
        };
        let mut rejected = BTreeMap::new();
        for run in &mut runs {
            let slice = run.slice.take();
            let Some(result) = &run.result else { continue };
            document.diagnostics.extend(result.diagnostics.iter().cloned());
            if let Some((name, slice)) = run.manifest().slice.clone().zip(slice) {
                let slices = if result.broke_schema { &mut rejected } else { &mut document.probes };
                slices.insert(run.manifest().name.clone(), BTreeMap::from([(name, slice)]));
            }
        }
        document.findings.sort();
        document.findings.dedup();
        document
            .diagnostics
            .sort_by(|a, b| (&a.probe, &a.path, a.line, &a.id).cmp(&(&b.probe, &b.path, b.line, &b.id)));

        let invalid = runs.iter().flat_map(|run| &run.result).any(|result| result.broke_schema).then(|| {
            let mut whole = document.clone();
            whole.probes.append(&mut rejected);
            whole
        });
        Self { run_id, document, invalid, runs, file_count: repo.files().len(), sources, storing }
    }

    /// What reports are made from.
    pub fn snapshot(&self) -> Result<Snapshot> {
        let raw =
            self.runs.iter().filter_map(|run| Some((run.manifest().name.clone(), run.result.as_ref()?.raw.clone()?)));
        let mut snapshot = Snapshot::new(self.document.clone(), raw.collect(), self.sources.not_read.ecosystems())?;
        let files_read = self.runs.iter().map(|run| (run.manifest().name.clone(), run.files_read().to_vec())).collect();
        snapshot.files = Some(Arc::new(Live { sources: Arc::clone(&self.sources), files_read }));
        Ok(snapshot)
    }

    /// The files that were scanned.
    pub fn repo(&self) -> &Repo {
        &self.sources.repo
    }

    /// Waits until every result is in the cache, as dropping this would.
    pub fn settle(&mut self) {
        self.storing = None;
    }

    /// Its runs, if `sanitizer` would have made the same of their results.
    pub(crate) fn runs_under(&self, sanitizer: &Sanitizer) -> &[ProbeRun] {
        let terms = |sanitizer: &Sanitizer| (sanitizer.fingerprint(), sanitizer.tags_secrets());
        if terms(&self.sources.sanitizer) == terms(sanitizer) { &self.runs } else { &[] }
    }

    pub(crate) fn output(&self) -> RunOutput<'_> {
        let probes = self.runs.iter().map(ProbeRun::record).collect();
        RunOutput { run_id: &self.run_id, document: &self.document, invalid: self.invalid.as_ref(), probes }
    }
}

fn status(run: &ProbeRun, sources: &Sources) -> ProbeStatus {
    let manifest = run.manifest();
    let doubted = run.result.as_ref().filter(|_| !TELL_THE_REST.contains(&manifest.name.as_str()));
    let claimed = doubted.map_or(&[][..], |result| &result.accounted_files);
    ProbeStatus {
        status: run.status(),
        version: manifest.version.clone(),
        digest: run.planned.probe.digest().clone(),
        raw_sha256: run.raw_sha256().map(str::to_owned),
        ecosystem: manifest.graph.as_ref().map(|graph| graph.ecosystem.clone()),
        files: sources.not_read.digests(&sources.repo, claimed),
        findings: kinds(run),
    }
}

/// The built-in kinds are many, so a document has the help of only those that it has a finding of.
fn kinds(run: &ProbeRun) -> BTreeMap<FindingId, FindingKind> {
    let mut kinds = run.manifest().findings.clone();
    if run.manifest().name.is_built_in() {
        let found: BTreeSet<&str> =
            run.result.iter().flat_map(|result| &result.findings).map(|one| one.id.as_str()).collect();
        for (id, kind) in &mut kinds {
            kind.help.take_if(|_| !found.contains(id.as_str()));
        }
    }
    kinds
}

fn findings(run: &ProbeRun) -> impl Iterator<Item = ReportedFinding> {
    let manifest = run.manifest();
    run.result.iter().flat_map(|result| &result.findings).filter_map(|finding| {
        let severity = manifest.findings.get(finding.id.as_str())?.severity;
        Some(ReportedFinding { severity, probe: manifest.name.clone(), finding: finding.clone() })
    })
}

/// Those from listing the files, and those about probes that could not be loaded.
fn host_diagnostics(sources: &Sources, rejections: &[Rejection]) -> Vec<Diagnostic> {
    let set_aside = sources.not_read.manifests_set_aside(&sources.repo).into_iter().map(|file| Notice {
        path: file.to_owned(),
        id: "repo.manifest_not_listed",
        message: "it is not read, because it lies in a folder that tools fill".to_owned(),
    });
    let all = set_aside.chain(sources.repo.notices().iter().cloned());
    let mut notices: Vec<Notice> = all.take(MAX_NOTICES + 1).collect();
    if notices.len() > MAX_NOTICES {
        let message = format!("more was passed over than the {MAX_NOTICES} places that are named");
        notices[MAX_NOTICES] = Notice { path: ".".to_owned(), id: "repo.notices_truncated", message };
    }
    let notices = notices.into_iter().map(|notice| Diagnostic {
        probe: None,
        severity: Level::Warning,
        id: DiagnosticId::known(notice.id),
        path: Some(notice.path),
        line: None,
        message: notice.message,
    });
    let rejections = rejections.iter().cloned().map(|Rejection { name, id, message }| Diagnostic {
        probe: name,
        severity: Level::Error,
        id: DiagnosticId::known(id),
        path: None,
        line: None,
        message,
    });
    notices.chain(rejections).map(|diagnostic| sanitized::diagnostic(&sources.sanitizer, diagnostic)).collect()
}
