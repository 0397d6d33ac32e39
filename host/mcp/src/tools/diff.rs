//! The `diff` tool.

use std::collections::BTreeSet;
use std::path::Path;

use codegenie_base::Result;
use codegenie_base::words::grouped;
use codegenie_diff::Policy;
use codegenie_document::Severity;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Served, Tool};
use crate::caveats::Caveats;
use crate::reply::Answer;
use crate::scanner::Side;

/// The kind of change that says that a file can no longer be read.
const COVERAGE_LOST: &str = "coverage.lost";

/// What changed about the build and the supply chain between two states of a repository, the worst first: packages,
/// install scripts, CI, images and more. It also names the places that cannot be judged.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Diff {
    /// A git revision such as `HEAD`, `dir:PATH` for a folder, or `context:PATH` for stored output. `A..B` and `A...B` give both sides.
    base: String,
    /// Likewise. Default: the work tree.
    head: Option<String>,
    /// The repository that has the revisions and the work tree. Default: the first served folder.
    path: Option<String>,
    /// Marks what a gate would stop: `high`, `medium`, `low`, or kinds such as `package.added` or `ci.*`.
    #[serde(default)]
    fail_on: Vec<String>,
    /// The path of OSV records in a served folder, to report the packages that they newly affect.
    advisories: Option<String>,
    /// A JSON pointer to one part of the answer, as `left_out` gives it. Default: all.
    #[serde(default)]
    pointer: String,
    /// How many entries of that part to skip.
    #[serde(default)]
    offset: usize,
}

impl Tool for Diff {
    const NAME: &str = "diff";
    const TITLE: &str = "Changes to the build and the supply chain";

    fn call(self, served: &Served) -> Result<String> {
        let repo = served.folders.repository(self.path.as_deref())?;
        let base = side(&self.base, &repo, served)?;
        let head = self.head.as_deref().filter(|text| !text.is_empty());
        let head = head.map(|text| side(text, &repo, served)).transpose()?;
        let advisories = self.advisories.as_deref().map(|path| served.folders.file_or_tree(path)).transpose()?;

        let [base, head] = served.scanner.sides(&repo, &base, head.as_ref())?;
        let policy = Policy {
            fail_on: &self.fail_on,
            advisories: advisories.as_deref(),
            well_known: served.scanner.well_known()?,
            ..Policy::default()
        };
        let diff = codegenie_diff::Diff::between(&base, &head, &policy)?;

        let unjudged: BTreeSet<&str> = diff.unjudged.iter().map(|one| one.path.as_str()).collect();
        let lost = diff.changes.iter().filter(|change| change.kind.name() == COVERAGE_LOST);
        let caveats = Caveats::default()
            .not_read(diff.not_read.len())
            .count(unjudged.len(), "place", "that cannot be judged", "/unjudged")
            .count(lost.count(), "change", "of the kind coverage.lost, which may hide others", "/changes")
            .silent_probes(&head.document, "the `slice` tool");
        Answer { summary: self.summary(&diff), caveats, data: diff }.page(&self.pointer, self.offset)
    }
}

impl Diff {
    /// `3 changes: 1 high, 2 low. The gate fails`
    fn summary(&self, diff: &codegenie_diff::Diff) -> String {
        let counts = Severity::ALL.into_iter().filter_map(|severity| {
            let count = diff.changes.iter().filter(|change| change.kind.severity == severity).count();
            (count > 0).then(|| format!("{} {}", grouped(count as u64), severity.name()))
        });
        let mut summary = diff.headline();
        if !diff.changes.is_empty() {
            summary += &format!(": {}", counts.collect::<Vec<_>>().join(", "));
        }
        if !self.fail_on.is_empty() {
            summary += if diff.failures().is_empty() { ". The gate passes" } else { ". The gate fails" };
        }
        summary
    }
}

/// The prefix alone decides, as on the command line.
fn side(text: &str, repo: &Path, served: &Served) -> Result<Side> {
    match text.split_once(':') {
        Some(("dir", path)) => served.folders.folder(path).map(Side::Folder),
        Some(("context", path)) => served.folders.folder(path).map(Side::Stored),
        _ => {
            if let Some(work_tree) = served.scanner.work_tree(repo)? {
                served.folders.admit_history(&work_tree)?;
            }
            Ok(Side::Revision(text.to_owned()))
        }
    }
}
