//! Keeps one finding for each kind, path and subject, and their number within bounds.

use std::collections::BTreeMap;

use codegenie_sdk::findings::{Event, Finding};
use codegenie_sdk::{Confidence, Report};
use sha2::{Digest, Sha256};

pub(crate) const MAX_OF_A_KIND: usize = 5000;

/// By kind, and then by path and subject.
#[derive(Default)]
pub(crate) struct Findings(BTreeMap<String, BTreeMap<(String, String), Finding>>);

impl Findings {
    pub(crate) fn add(&mut self, finding: Finding) {
        let of_kind = self.0.entry(finding.id.clone()).or_default();
        of_kind.entry((finding.path.clone(), finding.subject.clone())).or_insert(finding);
    }

    /// Adds a file that is news when it appears or is edited.
    pub(crate) fn watch(&mut self, id: &str, file: &str, message: impl Into<String>) {
        self.add(Finding::new(id, file, "", message).reported_when(&[Event::New, Event::Edited]));
    }

    pub(crate) fn report(self, report: &mut Report) {
        for (id, of_kind) in self.0 {
            let mut findings = of_kind.into_values();
            for finding in findings.by_ref().take(MAX_OF_A_KIND) {
                report.add_finding(finding);
            }
            let rest: Vec<Finding> = findings.collect();
            let Some(first) = rest.first() else { continue };
            let message = format!("`{id}` has too many findings, so edits to the files from this one on are not seen");
            report.warn("install_hooks.too_many", &first.path, message).lower(Confidence::Medium);

            // One finding stands for the rest, so that a new one among them is still news.
            let names: String = rest.iter().map(|one| format!("{:?}", (&one.path, &one.subject, &one.value))).collect();
            let summary = Finding::new(id, &first.path, "and the rest", "more files of this kind follow this one");
            report
                .add_finding(summary.with_value(sha256(names.as_bytes())).reported_when(&[Event::New, Event::Changed]));
        }
    }
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
