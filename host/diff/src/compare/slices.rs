//! Compares any slice as plain JSON, leaving out what another kind of change already tells.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use codegenie_document::slices::Slice;
use codegenie_document::slices::build_plan::BuildPlan;
use codegenie_document::slices::ci::Pipelines;
use codegenie_document::slices::deployment::Deployments;
use codegenie_document::slices::dockerfile::Dockerfiles;
use codegenie_document::slices::node_build_system::BuildSystem;
use codegenie_document::slices::node_manifest::Manifests;
use codegenie_document::slices::python_manifest::PythonManifests;
use codegenie_document::slices::test_inventory::Inventory;
use codegenie_document::slices::unread_lockfiles::Unread;
use codegenie_document::{Document, ProbeStatus, Snapshot};
use serde_json::Value;

use crate::change::{Change, Found, transition};
use crate::in_words::{spaced, strings};
use crate::pairs::aligned;
use crate::rules::SLICE_CHANGED;

/// A stranger's slice may differ in millions of places.
const MAX_PER_SLICE: usize = 500;
/// The fields that may tell an item of a list from the others.
const IDENTIFIERS: [&str; 5] = ["path", "id", "name", "uses", "ecosystem"];

/// The fields, at any depth of a built-in slice, that are reported elsewhere, are about this machine, or hold a line.
fn told_elsewhere(probe: &str) -> &'static [&'static str] {
    match probe {
        BuildPlan::PROBE => &["source"],
        Pipelines::PROBE => &["action_uses", "workflow_uses"],
        Deployments::PROBE => &["image", "images", "image_reference"],
        Dockerfiles::PROBE => &["base_image", "from"],
        BuildSystem::PROBE => &["commands", "node_version_resolved_locally"],
        Manifests::PROBE => &["install_scripts", "native_modules", "package_count"],
        PythonManifests::PROBE => &["package_count"],
        Inventory::PROBE => &["commands"],
        Unread::PROBE => &["sha256"],
        _ => &[],
    }
}

pub(super) fn compare(base: &Snapshot, head: &Snapshot, found: &mut Found) {
    let know_the_same_files = base.lists_all_unread_files() == head.lists_all_unread_files();
    for (name, old, new) in aligned(&base.document.probe_status, &head.document.probe_status) {
        let probe = name.as_str();
        if old.is_none() {
            if head.document.untyped_slice(probe).is_some() {
                found.cannot_judge(&[SLICE_CHANGED], ".", "the base was gathered without one of the head's probes");
            }
            continue;
        }
        if probe != Unread::PROBE || know_the_same_files {
            for change in compare_slice(probe, &base.document, &head.document) {
                if base.would_report(&change.name) && head.would_report(&change.name) {
                    found.changes.push(change);
                } else {
                    found.cannot_judge(
                        &[SLICE_CHANGED],
                        ".",
                        "the release that stored one side did not gather all of these facts",
                    );
                }
            }
        }
        // A graph is compared package by package.
        let [old, new] =
            [old, new].map(|status| status.filter(|status| status.ecosystem.is_none()).and_then(raw_digest));
        if old != new && !name.is_built_in() {
            let change = Change::new(SLICE_CHANGED, ".", format!("/probe_status/{probe}/raw_sha256"), old, new);
            found
                .changes
                .push(Change { message: format!("the raw artifact of {probe} differs"), ..change.seen_by(probe) });
        }
    }
}

fn raw_digest(status: &ProbeStatus) -> Option<&str> {
    status.raw_sha256.as_deref()
}

fn compare_slice(probe: &str, base: &Document, head: &Document) -> Vec<Change> {
    let slice = [head, base].iter().find_map(|document| document.probes.get(probe)?.keys().next());
    let pointer = format!("/probes/{probe}/{}", slice.map_or("", String::as_str));
    let [old, new] = [base, head].map(|document| document.untyped_slice(probe).unwrap_or(&Value::Null));
    let label = spaced(slice.map_or(probe, String::as_str));
    let mut walk = Walk { probe, skipped: told_elsewhere(probe), changes: Vec::new() };
    walk.compare(&Place { pointer: pointer.clone(), label: label.clone(), file: "." }, old, new);
    if walk.changes.len() > MAX_PER_SLICE {
        walk.changes.truncate(MAX_PER_SLICE);
        let message = format!("{label} differs in more places");
        walk.changes.push(Change { message, ..Change::appeared(SLICE_CHANGED, ".", &pointer).seen_by(probe) });
    }
    walk.changes
}

/// Where in a slice two values stand.
struct Place<'a> {
    pointer: String,
    /// The same, in words.
    label: String,
    /// The `path` of the nearest object around them that has one.
    file: &'a str,
}

impl<'a> Place<'a> {
    fn inner(&self, key: &str, label: Option<&str>) -> Self {
        Self {
            pointer: format!("{}/{}", self.pointer, key.replace('~', "~0").replace('/', "~1")),
            label: label.map_or_else(|| self.label.clone(), |label| format!("{} › {label}", self.label)),
            file: self.file,
        }
    }
}

struct Walk<'a> {
    probe: &'a str,
    skipped: &'static [&'static str],
    changes: Vec<Change>,
}

impl Walk<'_> {
    fn compare(&mut self, place: &Place<'_>, old: &Value, new: &Value) {
        if old == new || self.changes.len() > MAX_PER_SLICE {
            return;
        }
        let file = new["path"].as_str().or(old["path"].as_str()).unwrap_or(place.file);
        let place = &Place { pointer: place.pointer.clone(), label: place.label.clone(), file };
        match (old, new) {
            (Value::Object(old), Value::Object(new)) => {
                let keys: BTreeSet<&String> =
                    old.keys().chain(new.keys()).filter(|key| !self.skipped.contains(&key.as_str())).collect();
                for key in keys {
                    let [old, new] = [old, new].map(|fields| fields.get(key).unwrap_or(&Value::Null));
                    self.compare(&place.inner(key, Some(&spaced(key))), old, new);
                }
            }
            (Value::Array(old), Value::Array(new)) => self.compare_lists(place, old, new),
            _ => self.report(place, [old.clone(), new.clone()], [old, new]),
        }
    }

    fn compare_lists(&mut self, place: &Place<'_>, old: &[Value], new: &[Value]) {
        match IDENTIFIERS.iter().find_map(|key| Some((*key, keyed(old, key)?, keyed(new, key)?))) {
            Some((key, old, new)) => {
                for (name, old, new) in aligned(&old, &new) {
                    let index = new.or(old).map_or(0, |(index, _)| *index);
                    let label = Some(*name).filter(|_| key != "path" && old.is_some() && new.is_some());
                    let [old, new] = [old, new].map(|item| item.map_or(&Value::Null, |(_, item)| item));
                    self.compare(&place.inner(&index.to_string(), label), old, new);
                }
            }
            None if old.len() == new.len() => {
                for (index, (old, new)) in old.iter().zip(new).enumerate() {
                    self.compare(&place.inner(&index.to_string(), None), old, new);
                }
            }
            None => match [only_in(old, new), only_in(new, old)] {
                // An item is only repeated more or less often.
                [Value::Null, Value::Null] => self.report(place, [old.into(), new.into()], [&old.into(), &new.into()]),
                [gone, added] => self.report(place, [old.into(), new.into()], [&gone, &added]),
            },
        }
    }

    /// `told` is the part of the values that differs.
    fn report(&mut self, place: &Place<'_>, [old, new]: [Value; 2], told: [&Value; 2]) {
        const ENOUGH: usize = 4;
        let message = format!("{}: {}", place.label, transition(told[0], told[1]));
        let clues = [told[1], told[0]].into_iter().flat_map(|value| strings(value).into_iter().take(ENOUGH));
        let change = Change::new(SLICE_CHANGED, place.file, &place.pointer, old, new).seen_by(self.probe);
        self.changes.push(Change { message, clues: clues.map(str::to_owned).collect(), ..change });
    }
}

/// The items with their index, if `key` tells them all apart.
fn keyed<'a>(items: &'a [Value], key: &str) -> Option<BTreeMap<&'a str, (usize, &'a Value)>> {
    let keyed: Option<BTreeMap<_, _>> =
        items.iter().enumerate().map(|(index, item)| Some((item[key].as_str()?, (index, item)))).collect();
    keyed.filter(|keyed| keyed.len() == items.len())
}

/// The items that `other` lacks, or null.
fn only_in(items: &[Value], other: &[Value]) -> Value {
    let known: HashSet<&Value> = other.iter().collect();
    let own: Vec<Value> = items.iter().filter(|item| !known.contains(item)).cloned().collect();
    if own.is_empty() { Value::Null } else { own.into() }
}
