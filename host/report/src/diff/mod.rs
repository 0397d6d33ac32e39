//! What changed between two runs. `docs/ci.md` defines each kind, and `schema/diff.schema.json` the JSON.

mod ci;
mod containers;
mod coverage;
mod declarations;
mod formats;
mod kind;
mod origins;
mod packages;
mod scripts;
mod slices;

use std::collections::{BTreeMap, BTreeSet};

use codegenie_gather::{Document, Facts, RepoIdentity, Result};
use serde::Serialize;
use serde_json::Value;

pub use kind::{Gate, Kind};

use crate::graph::{self, Project};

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
}

/// One change.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    /// Its kind.
    pub kind: Kind,
    /// Its file: in the head, unless the thing is gone.
    pub path: Option<String>,
    /// Its line.
    pub line: Option<u32>,
    /// The package, script, secret or other thing.
    pub name: String,
    /// What that was.
    pub before: Value,
    /// What it is.
    pub after: Value,
    /// For a package: the shortest way from a direct dependency to it.
    pub chain: Vec<String>,
    /// All of this but the place and chain, for a person.
    pub message: String,
    /// Whether it fails the gate.
    pub fails: bool,
}

/// A kind of change that the facts can't rule out.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Unjudged {
    /// The kind.
    pub kind: Kind,
    /// The file that changed.
    pub path: String,
    /// Why it can't be told.
    pub reason: &'static str,
    /// Whether it fails the gate.
    pub fails: bool,
}

impl Diff {
    /// Compares two runs, and marks what `gate` stops.
    pub fn between(base: &Facts, head: &Facts, gate: &Gate) -> Result<Self> {
        let (base, head) = (Side::new(base)?, Side::new(head)?);
        let mut found = Found::default();
        for compare in
            [coverage::compare, packages::compare, scripts::compare, ci::compare, containers::compare, slices::compare]
        {
            compare(&base, &head, &mut found);
        }
        let mut changes: Vec<_> =
            found.changes.into_iter().map(|change| Change { fails: gate.stops(change.kind), ..change }).collect();
        changes.sort_by(|a, b| a.identity().cmp(&b.identity()));
        changes.dedup_by(|a, b| a.identity() == b.identity());
        let unjudged =
            found.unjudged.into_iter().map(|one| Unjudged { fails: gate.needs_certainty(one.kind), ..one }).collect();
        Ok(Self {
            schema_version: "1.0.0",
            base: base.document.repo.clone(),
            head: head.document.repo.clone(),
            changes,
            unjudged,
        })
    }
}

impl Change {
    fn new(
        kind: Kind,
        path: impl Into<Option<String>>,
        name: impl Into<String>,
        before: impl Into<Value>,
        after: impl Into<Value>,
    ) -> Self {
        let (name, before, after) = (name.into(), before.into(), after.into());
        let shown = |value: &Value| {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            if text.chars().nth(120).is_some() { format!("{text:.120}…") } else { text }
        };
        let is_evident = matches!(
            kind,
            Kind::PackageAdded | Kind::PackageRemoved | Kind::PackageNativeAdded | Kind::PackageInstallScriptAdded
        );
        let message = match (&before, &after) {
            (Value::Null, Value::Null) => name.clone(),
            (Value::Null, only) | (only, Value::Null) if is_evident => format!("{name}@{}", shown(only)),
            (Value::Null, after) => format!("{name}: {} (new)", shown(after)),
            (before, Value::Null) => format!("{name}: {} (gone)", shown(before)),
            (before, after) => format!("{name}: {} → {}", shown(before), shown(after)),
        };
        Self { kind, path: path.into(), line: None, name, before, after, chain: Vec::new(), message, fails: false }
    }

    /// For something that has only a name, and wasn't there.
    fn appeared(kind: Kind, path: &str, name: impl Into<String>) -> Self {
        Self::new(kind, path.to_owned(), name, Value::Null, Value::Null)
    }

    fn identity(&self) -> impl Ord {
        (self.kind, &self.path, &self.name, &self.message, self.before.as_str(), self.after.as_str())
    }
}

struct Side<'a> {
    document: &'a Document,
    projects: Vec<Project>,
}

impl<'a> Side<'a> {
    fn new(facts: &'a Facts) -> Result<Self> {
        Ok(Self { document: &facts.document, projects: graph::projects(facts)? })
    }

    fn projects_by_place(&self) -> BTreeMap<(graph::Ecosystem, &str), &Project> {
        self.projects.iter().map(|project| ((project.ecosystem, project.path.as_str()), project)).collect()
    }

    /// The objects in a list of a slice, by their `path`.
    fn by_path(&self, probe: &str, list: &str) -> BTreeMap<&'a str, &'a Value> {
        crate::items(&self.document.slice(probe)[list]).iter().map(|item| (crate::text(&item["path"]), item)).collect()
    }
}

#[derive(Default)]
struct Found {
    changes: Vec<Change>,
    unjudged: BTreeSet<Unjudged>,
}

impl Found {
    fn cannot_judge(&mut self, kinds: &[Kind], path: &str, reason: &'static str) {
        self.unjudged.extend(kinds.iter().map(|&kind| Unjudged { kind, path: path.to_owned(), reason, fails: false }));
    }
}

/// Each key of either map, with its value in both.
fn aligned<'m, K: Ord, V>(
    old: &'m BTreeMap<K, V>,
    new: &'m BTreeMap<K, V>,
) -> impl Iterator<Item = (&'m K, Option<&'m V>, Option<&'m V>)> {
    let keys: BTreeSet<&K> = old.keys().chain(new.keys()).collect();
    keys.into_iter().map(|key| (key, old.get(key), new.get(key)))
}

/// Pairs what went with what came: first those of the same `family`, then the rest in order.
fn paired<'s>(
    old: &BTreeSet<&'s str>,
    new: &BTreeSet<&'s str>,
    family: fn(&str) -> &str,
) -> Vec<(Option<&'s str>, Option<&'s str>)> {
    let mut gone = BTreeMap::<&str, Vec<&str>>::new();
    old.difference(new).for_each(|one| gone.entry(family(one)).or_default().push(one));
    let mut pairs: Vec<_> =
        new.difference(old).map(|&one| (gone.get_mut(family(one)).and_then(Vec::pop), Some(one))).collect();
    let mut rest = gone.into_values().flatten();
    pairs.iter_mut().filter(|(before, _)| before.is_none()).for_each(|(before, _)| *before = rest.next());
    pairs.extend(rest.map(|one| (Some(one), None)));
    pairs
}
