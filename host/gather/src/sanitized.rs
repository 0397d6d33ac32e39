//! Passes a checked result through the sanitizer, on its way to the cache and the document.

use std::sync::Arc;

use codegenie_base::digest::sha256;
use codegenie_base::marks::MARK;
use codegenie_document::graph::accounted_files;
use codegenie_document::{Diagnostic, Finding};
use codegenie_sanitize::Sanitizer;

use crate::result::ProbeResult;

const MAX_MESSAGE: usize = 1000;
const MAX_PATH: usize = 4096;

/// A result that has been through the sanitizer. The cache and the document take no other.
#[derive(Debug)]
pub(crate) struct Sanitized(ProbeResult);

/// A sanitized raw artifact, with what follows from it.
struct Raw {
    json: String,
    sha256: String,
    accounted_files: Vec<String>,
}

impl Sanitized {
    /// Sanitizes what `check` gives. `early` is a copy of the raw artifact, to work on meanwhile.
    pub(crate) fn new(
        sanitizer: &Sanitizer,
        is_graph: bool,
        early: Option<String>,
        check: impl FnOnce() -> ProbeResult,
    ) -> Self {
        let finish = |raw: String| Raw::new(sanitizer.json(raw), is_graph);
        let (mut result, early) = std::thread::scope(|scope| {
            // The check rewrites text that has a `\u`, and changes no other.
            let early = early.filter(|raw| memchr::memmem::find(raw.as_bytes(), b"\\u").is_none());
            let helper = early.map(|raw| scope.spawn(|| finish(raw)));
            (check(), helper.and_then(|helper| helper.join().ok()))
        });
        if let Some(raw) = result.raw.take().map(|raw| early.unwrap_or_else(|| finish(Arc::unwrap_or_clone(raw)))) {
            result.raw = Some(Arc::new(raw.json));
            result.raw_sha256 = Some(raw.sha256);
            result.accounted_files = raw.accounted_files;
        }
        Self(ProbeResult {
            slice: result.slice.map(|slice| sanitizer.json(slice)),
            findings: result.findings.into_iter().map(|one| finding(sanitizer, one)).collect(),
            diagnostics: result.diagnostics.into_iter().map(|one| diagnostic(sanitizer, one)).collect(),
            files_read: result.files_read.iter().map(|path| sanitizer.text(path).into_owned()).collect(),
            ..result
        })
    }

    /// Whether anything was taken out of it.
    pub(crate) fn has_marks(&self) -> bool {
        let of_findings =
            self.findings.iter().flat_map(|one| [&one.path, &one.subject, &one.message].into_iter().chain(&one.value));
        let of_diagnostics = self.diagnostics.iter().flat_map(|one| one.path.iter().chain([&one.message]));
        let mut texts = self
            .slice
            .iter()
            .chain(self.raw.as_deref())
            .chain(of_findings)
            .chain(of_diagnostics)
            .chain(&self.files_read);
        texts.any(|text| text.contains(MARK))
    }

    /// For the cache, to give back what it was given.
    pub(crate) fn restored(result: ProbeResult) -> Self {
        Self(result)
    }
}

impl std::ops::Deref for Sanitized {
    type Target = ProbeResult;

    fn deref(&self) -> &ProbeResult {
        &self.0
    }
}

impl Raw {
    fn new(json: String, is_graph: bool) -> Self {
        // One that can't be read accounts for nothing, so its files are reported as not read.
        let accounted_files = if is_graph { accounted_files(&json).unwrap_or_default() } else { Vec::new() };
        Self { sha256: sha256(json.as_bytes()), json, accounted_files }
    }
}

pub(crate) fn diagnostic(sanitizer: &Sanitizer, diagnostic: Diagnostic) -> Diagnostic {
    Diagnostic {
        path: diagnostic.path.as_deref().map(|path| sanitizer.shortened(path, MAX_PATH)),
        message: sanitizer.shortened(&diagnostic.message, MAX_MESSAGE),
        ..diagnostic
    }
}

/// What a finding is known by is never cut, since two could then pass for one.
fn finding(sanitizer: &Sanitizer, mut finding: Finding) -> Finding {
    for text in
        [&mut finding.path, &mut finding.subject].into_iter().chain(&mut finding.value).chain(&mut finding.place)
    {
        *text = sanitizer.text(text).into_owned();
    }
    finding.message = sanitizer.shortened(&finding.message, MAX_MESSAGE);
    finding.line = finding.line.filter(|line| *line > 0);
    finding
}
