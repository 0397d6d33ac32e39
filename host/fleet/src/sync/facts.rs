//! All that is stored of one gather.

use codegenie_base::{Result, words};
use codegenie_diff::leaves_unread;
use codegenie_document::{Diagnostic, Document, Level, Snapshot, Status};
use codegenie_vuln_provenance::{Cause, Doubt, Inventory, ProjectUses};

use crate::store::blind_spots::{self, Spot};
use crate::store::findings::{self, StoredFinding};
use crate::store::{Repo, Time, Transaction, packages, repos, uses};

/// Of the blind spots of one repository that bear on the same questions.
const MAX_ALIKE: usize = 20;
/// The machine may be at fault for these, so the gather is worth another try.
const PASSING_FAULTS: [&str; 2] = ["probe.timed_out", "probe.trapped"];

pub(super) struct Facts {
    projects: Vec<ProjectUses>,
    blind_spots: Vec<Spot>,
    findings: Vec<StoredFinding>,
    /// What went wrong, if it may not the next time.
    pub(super) passing_fault: Option<String>,
}

impl Facts {
    pub(super) fn of(snapshot: &Snapshot) -> Result<Self> {
        let document = &snapshot.document;
        let Inventory { mut projects, blind_spots } = Inventory::of(snapshot)?;
        for one in projects.iter_mut().flat_map(|project| &mut project.uses) {
            one.entry = packages::as_stored(std::mem::take(&mut one.entry));
        }
        let spots = blind_spots.into_iter().map(Spot::of_packages).chain(hiding_findings(snapshot));
        let findings = document.findings.iter().map(|reported| StoredFinding {
            finding: reported.finding.clone(),
            severity: reported.severity,
            is_risk: document.kind_of(reported).is_none_or(|kind| !kind.only_when_new),
        });
        Ok(Self {
            projects,
            blind_spots: bounded(spots.collect()),
            findings: findings.collect(),
            passing_fault: passing_fault(document),
        })
    }

    /// Puts them in place of the repository's, unless a passing fault would cost it what was known.
    pub(super) fn store(
        &self,
        transaction: &mut Transaction<'_>,
        repo: &Repo,
        commit: &str,
        settings: &str,
        now: Time,
    ) -> Result<()> {
        let id = repo.id;
        if let Some(cause) = self.passing_fault.as_ref().filter(|_| repo.commit.is_some()) {
            return repos::note_failure(transaction, id, cause);
        }
        uses::replace(transaction, repo, &self.projects, now)?;
        blind_spots::replace(transaction, id, &self.blind_spots, now)?;
        findings::replace(transaction, id, &self.findings)?;
        repos::note_gathered(transaction, id, commit, self.passing_fault.is_none().then_some(settings), now)?;
        self.passing_fault.iter().try_for_each(|cause| repos::note_failure(transaction, id, cause))
    }
}

fn passing_fault(document: &Document) -> Option<String> {
    let fault = document.diagnostics.iter().find(|one| PASSING_FAULTS.contains(&one.id.as_str()))?;
    Some(format!("the probe `{}` failed: {}", fault.probe.as_ref()?, fault.message))
}

/// What was not listed, and what a probe that has rules did not run on or could not read.
fn hiding_findings(snapshot: &Snapshot) -> Vec<Spot> {
    let document = &snapshot.document;
    let could_hide =
        |one: &&Diagnostic| match one.probe.as_ref().and_then(|name| document.probe_status.get_key_value(name)) {
            None => true,
            Some((_, probe)) if probe.findings.is_empty() => false,
            // The warnings that come with a graph of packages are about those.
            Some((name, probe)) => {
                one.severity == Level::Error || probe.ecosystem.is_none() || snapshot.is_tooling(name.as_str())
            }
        };
    let unread = document.diagnostics.iter().filter(|one| leaves_unread(one)).filter(could_hide).map(|one| {
        let cause = if one.severity == Level::Error { Cause::ProbeFailed } else { Cause::FileInDoubt };
        let known = one.probe.as_ref().map(|name| name.as_str()).filter(|name| document.status(name).is_some());
        Spot::of_findings(known, Doubt { cause, path: one.path.clone(), details: one.message.clone() })
    });
    let probes = document.probe_status.iter();
    let skipped = probes.filter(|(_, probe)| probe.status == Status::Skipped && !probe.findings.is_empty());
    let skipped = skipped.map(|(name, _)| {
        Spot::of_findings(
            Some(name.as_str()),
            Doubt::new(Cause::ProbeFailed, format!("the probe `{name}` was not run")),
        )
    });
    unread.chain(skipped).collect()
}

/// Every question reads those that name no package, so a repository can't have many. The last that is kept says so.
fn bounded(mut spots: Vec<Spot>) -> Vec<Spot> {
    spots.sort();
    spots.dedup();
    let lengths: Vec<usize> = spots.chunk_by(|a, b| a.scope() == b.scope()).map(<[Spot]>::len).collect();
    let mut rest = spots.into_iter();
    let mut kept = Vec::new();
    for length in lengths {
        let mut alike: Vec<Spot> = rest.by_ref().take(length).collect();
        alike.truncate(MAX_ALIKE);
        if let Some(last) = alike.last_mut().filter(|_| length > MAX_ALIKE) {
            let more = words::counted((length - MAX_ALIKE) as u64, "more doubt");
            last.doubt_mut().details += &format!(" (`why` in the repository names {more})");
        }
        kept.append(&mut alike);
    }
    kept
}
