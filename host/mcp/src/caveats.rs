//! Counts what an answer can't vouch for. These lines stand before the answer on each of its pages, and are never cut.
//!
//! They hold no text of the repository, so that they can't grow.

use codegenie_base::words::counted;
use codegenie_document::{Diagnostic, Document, Level, Status};

/// The lines, each with the pointer to the particulars.
#[derive(Default)]
pub(crate) struct Caveats(Vec<String>);

impl Caveats {
    /// Adds `3 doubts about …: see /doubts`, unless the count is 0.
    pub(crate) fn count(mut self, count: usize, noun: &str, rest: &str, pointer: &str) -> Self {
        if count > 0 {
            self.0.push(format!("{} {rest}: see {pointer}", counted(count as u64, noun)));
        }
        self
    }

    pub(crate) fn not_read(self, count: usize) -> Self {
        self.count(count, "file", "not read, whose packages are unknown", "/not_read")
    }

    pub(crate) fn diagnostics<'a>(self, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Self {
        let (errors, warnings): (Vec<_>, Vec<&Diagnostic>) =
            diagnostics.into_iter().partition(|one| one.severity == Level::Error);
        let caveats = self.count(errors.len(), "error", "by which facts were lost", "/diagnostics");
        caveats.count(warnings.len(), "warning", "that facts may mislead", "/diagnostics")
    }

    pub(crate) fn silent_probes(self, document: &Document, pointer: &str) -> Self {
        let statuses = document.probe_status.values().map(|probe| probe.status);
        let silent = statuses.filter(|status| matches!(status, Status::Failed | Status::Skipped));
        self.count(silent.count(), "probe", "failed or left out", pointer)
    }

    /// Those of a whole run, with pointers into the answer of `slice` without a name.
    pub(crate) fn of_run(document: &Document) -> Self {
        let caveats = Self::default().not_read(document.not_read.len()).diagnostics(&document.diagnostics);
        caveats.silent_probes(document, "/probes")
    }

    pub(crate) fn lines(&self) -> &[String] {
        &self.0
    }
}
