//! Runs the comparisons, and applies the gate.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use codegenie_base::marks::untagged;
use codegenie_base::words::counted;
use codegenie_base::{Result, json};
use codegenie_document::{FindingId, RepoIdentity, Snapshot, UnreadFile};
use jiff::Timestamp;
use jiff::tz::Offset;
use serde::Serialize;

use crate::acceptances::{Acceptances, Unused};
use crate::change::{Change, Found, Unjudged};
use crate::compare::{self, WellKnown};
use crate::edits::Edits;
use crate::gate::Gate;
use crate::kind::Kind;
use crate::rules::{self, ADVISORY_ADDED, MALICIOUS};
use crate::{id, locate, mended};

const SCHEMA_VERSION: &str = "1.1.0";
const MAX_KINDS_NAMED: usize = 6;

/// What a comparison looks for, and what it stops.
#[derive(Debug, Default)]
pub struct Policy<'a> {
    /// Severities, and names or globs of kinds.
    pub fail_on: &'a [String],
    /// The changes that pass all the same.
    pub acceptances: Acceptances,
    /// OSV records: a file, a zip or a folder.
    pub advisories: Option<&'a Path>,
    /// The `well_known_packages` catalog.
    pub well_known: Vec<WellKnown>,
}

/// The changes from one state of a repository to another.
#[derive(Debug, Serialize)]
pub struct Diff {
    schema_version: &'static str,
    /// The earlier state.
    pub base: RepoIdentity,
    /// The later one.
    pub head: RepoIdentity,
    /// The worst first; then by kind, and by place.
    pub changes: Vec<Change>,
    /// The kinds that may have happened without showing.
    pub unjudged: Vec<Unjudged>,
    /// The head's manifests and lockfiles that were not read, changed or not.
    pub not_read: Vec<UnreadFile>,
    /// The acceptances that let nothing pass.
    pub unused_acceptances: Vec<Unused>,
}

/// All that can't be judged in one file, for one reason.
pub struct UnjudgedPlace<'a> {
    /// The file.
    pub path: &'a str,
    /// Why it can't be told.
    pub reason: &'a str,
    /// Whether any of its kinds fails the gate.
    pub fails: bool,
    kinds: Vec<&'a Kind>,
}

impl Diff {
    /// Compares two runs, and marks what the policy stops.
    pub fn between(base: &Snapshot, head: &Snapshot, policy: &Policy<'_>) -> Result<Self> {
        let mut finding_kinds = base.document.finding_kinds();
        finding_kinds.append(&mut head.document.finding_kinds());
        let gate = Gate::new(policy.fail_on, finding_kinds.keys().map(FindingId::as_str))?;

        let mut found = Found::default();
        let [base, head] = compare::sides(base, head, &mut found)?;
        let edits = Edits::new(&base, &head);
        compare::all(&edits, &policy.well_known, &mut found)?;
        match policy.advisories {
            Some(path) => compare::advisories(&edits, path, &mut found)?,
            None => {
                let wanted: Vec<Kind> =
                    [MALICIOUS, ADVISORY_ADDED].into_iter().filter(|one| gate.needs_certainty(one)).collect();
                found.cannot_judge(&wanted, ".", "no `--advisories` were given");
            }
        }

        let mut changes = finished(found.changes, &edits);
        for change in &mut changes {
            change.fails = gate.stops(&change.kind);
        }
        // Not `SOURCE_DATE_EPOCH`, under which nothing would ever expire.
        let today = Offset::UTC.to_datetime(Timestamp::now()).date();
        let unjudged = found.unjudged.into_iter().map(|one| Unjudged { fails: gate.needs_certainty(&one.kind), ..one });
        let not_read =
            head.document.not_read.iter().map(|file| UnreadFile { path: untagged(&file.path).into(), ..file.clone() });
        Ok(Self {
            schema_version: SCHEMA_VERSION,
            base: identity(base.snapshot),
            head: identity(head.snapshot),
            unused_acceptances: policy.acceptances.apply(&mut changes, today),
            changes,
            unjudged: unjudged.collect(),
            not_read: not_read.collect(),
        })
    }

    /// The changes that are `chosen`, by kind.
    pub fn by_kind(&self, chosen: impl Fn(&Change) -> bool) -> Vec<Vec<&Change>> {
        let changes: Vec<&Change> = self.changes.iter().filter(|change| chosen(change)).collect();
        changes.chunk_by(|a, b| a.kind == b.kind).map(<[_]>::to_vec).collect()
    }

    /// What is unjudged, by file.
    pub fn unjudged_places(&self) -> Vec<UnjudgedPlace<'_>> {
        let mut places = BTreeMap::new();
        for one in &self.unjudged {
            let empty = || UnjudgedPlace { path: &one.path, reason: &one.reason, fails: false, kinds: Vec::new() };
            let place = places.entry((&one.path, &one.reason)).or_insert_with(empty);
            place.fails |= one.fails;
            place.kinds.push(&one.kind);
        }
        places.into_values().collect()
    }

    /// `3 changes from 1a2b3c4 to 5d6e7f8`, without the commits where either is unknown or they are the same.
    pub fn headline(&self) -> String {
        let commits = self.base.git_commit.as_ref().zip(self.head.git_commit.as_ref());
        let is_commit = |text: &str| text.bytes().all(|byte| byte.is_ascii_hexdigit());
        let commits = commits.filter(|(base, head)| base != head && is_commit(base) && is_commit(head));
        let commits = commits.map_or(String::new(), |(base, head)| format!(" from {base:.7} to {head:.7}"));
        let unjudged: BTreeSet<&str> = self.unjudged.iter().map(|one| one.path.as_str()).collect();
        match (self.changes.len(), unjudged.len()) {
            (0, 0) => format!("No changes{commits}"),
            (0, places) => {
                format!("{} cannot be judged{commits}, and nothing else changed", counted(places as u64, "place"))
            }
            (changes, _) => counted(changes as u64, "change") + &commits,
        }
    }

    /// Why the gate fails, a line for each kind; none if it passes.
    pub fn failures(&self) -> Vec<String> {
        let changes = self.by_kind(|change| change.fails).into_iter().map(|changes| {
            format!("{} of the kind {}", counted(changes.len() as u64, "change"), changes[0].kind.name())
        });
        let unjudged = self.unjudged.iter().filter(|one| one.fails);
        changes
            .chain(unjudged.map(|one| format!("{} cannot be judged for {}: {}", one.kind.name(), one.path, one.reason)))
            .collect()
    }

    /// As JSON.
    pub fn to_json(&self) -> Result<String> {
        json::pretty(self)
    }
}

impl UnjudgedPlace<'_> {
    /// The first of its kinds, as `--fail-on` takes them.
    pub fn kinds(&self) -> String {
        if self.kinds.iter().copied().eq(rules::OF_PACKAGES) {
            return "package.*".to_owned();
        }
        let names: Vec<&str> = self.kinds.iter().map(|kind| kind.name()).collect();
        match names.split_at_checked(MAX_KINDS_NAMED).filter(|(_, rest)| rest.len() > 1) {
            Some((first, rest)) => format!("{} and {} more", first.join(", "), rest.len()),
            None => names.join(", "),
        }
    }
}

/// Gives each its place and its id, and sorts them.
fn finished(mut changes: Vec<Change>, edits: &Edits<'_>) -> Vec<Change> {
    changes.sort_by_key(|change| change.kind.severity);
    locate::all(&mut changes, edits);
    mended::lower(&mut changes, edits);
    for change in &mut changes {
        change.untag();
    }
    changes.sort_by(|a, b| a.identity().cmp(&b.identity()));
    changes.dedup_by(|a, b| a.identity() == b.identity());
    id::assign(&mut changes, edits.head);
    changes
}

fn identity(snapshot: &Snapshot) -> RepoIdentity {
    let repo = &snapshot.document.repo;
    RepoIdentity { root: untagged(&repo.root).into(), ..repo.clone() }
}
