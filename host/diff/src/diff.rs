//! Runs every comparison, and applies the gate.

use std::collections::BTreeMap;

use codegenie_base::Result;
use codegenie_document::{FindingId, FindingKind, RepoIdentity, Snapshot, UnreadFile};
use serde::Serialize;

use crate::change::{Change, Found, Unjudged};
use crate::gate::Gate;
use crate::kind::Kind;
use crate::side::Side;
use crate::{ci, claims, containers, coverage, findings, not_read, packages, scripts, slices};

const SCHEMA_VERSION: &str = "1.1.0";

/// The changes from one state of a repository to another.
#[derive(Debug, Serialize)]
pub struct Diff {
    schema_version: &'static str,
    /// The earlier state.
    pub base: RepoIdentity,
    /// The later one.
    pub head: RepoIdentity,
    /// By kind, then by place.
    pub changes: Vec<Change>,
    /// The kinds that may have happened without showing.
    pub unjudged: Vec<Unjudged>,
    /// The head's manifests and lockfiles that were not read, changed or not.
    pub not_read: Vec<UnreadFile>,
    #[serde(skip)]
    pub(crate) finding_kinds: BTreeMap<FindingId, FindingKind>,
}

impl Diff {
    /// Compares two runs, and marks what `fail_on` stops: severities, and names or globs of kinds.
    pub fn between(base: &Snapshot, head: &Snapshot, fail_on: &[String]) -> Result<Self> {
        let mut finding_kinds = base.document.finding_kinds();
        finding_kinds.append(&mut head.document.finding_kinds());
        let gate = Gate::new(fail_on, finding_kinds.keys().map(FindingId::as_str))?;

        let found = compare(base, head)?;
        let mut changes: Vec<_> =
            found.changes.into_iter().map(|change| Change { fails: gate.stops(&change.kind), ..change }).collect();
        changes.sort_by(|a, b| a.identity().cmp(&b.identity()));
        changes.dedup_by(|a, b| a.identity() == b.identity());
        Ok(Self {
            schema_version: SCHEMA_VERSION,
            base: base.document.repo.clone(),
            head: head.document.repo.clone(),
            changes,
            unjudged: found
                .unjudged
                .into_iter()
                .map(|one| Unjudged { fails: gate.needs_certainty(&one.kind), ..one })
                .collect(),
            not_read: head.document.not_read.clone(),
            finding_kinds,
        })
    }
}

fn compare(base: &Snapshot, head: &Snapshot) -> Result<Found> {
    let mut found = Found::default();
    let had_graph = |probe: &str| base.document.graph_probes().any(|(name, _)| name.as_str() == probe);
    // Actions and images have kinds of change of their own.
    let counts = |snapshot: &Snapshot, probe: &str| {
        !(snapshot.is_tooling(probe) && snapshot.document.untyped_slice(probe).is_some())
    };
    for project in head.projects_from(|probe| counts(head, probe) && !had_graph(probe))? {
        let file = project.lockfile.clone().unwrap_or_else(|| project.manifest_in(&project.path));
        found.cannot_judge(Kind::OF_PACKAGES, &file, "the base was gathered without the probe that reads it");
    }

    let head = Side::new(head, head.projects_from(|probe| counts(head, probe) && had_graph(probe))?);
    let base = Side::new(base, base.projects_from(|probe| counts(base, probe))?);
    coverage::compare(&base, &head, &mut found)?;
    not_read::compare(&base, &head, &mut found)?;
    findings::compare(base.document, head.document, &mut found);
    packages::compare(&base, &head, &mut found);
    claims::compare(&base, &head, &mut found);
    scripts::compare(&base, &head, &mut found);
    ci::compare(base.document, head.document, &mut found)?;
    containers::compare(base.document, head.document, &mut found)?;
    slices::compare(base.snapshot, head.snapshot, &mut found);
    Ok(found)
}
