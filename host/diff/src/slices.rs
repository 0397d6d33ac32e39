//! Compares any slice as plain JSON, leaving out what another kind of change already tells.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use codegenie_document::slices::Slice;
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

use crate::change::{Change, Found};
use crate::kind::Kind;
use crate::pairs::aligned;

/// A stranger's slice may differ in millions of places.
const MAX_PER_SLICE: usize = 500;
/// The fields that may tell an item of a list from the others.
const IDENTIFIERS: [&str; 4] = ["path", "id", "name", "uses"];

/// The fields, at any depth of a built-in slice, that are reported elsewhere or are about this machine.
fn told_elsewhere(probe: &str) -> &'static [&'static str] {
    match probe {
        Pipelines::PROBE => &["workflow_uses"],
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

pub(crate) fn compare(base: &Snapshot, head: &Snapshot, found: &mut Found) {
    let know_the_same_files = base.lists_all_unread_files() == head.lists_all_unread_files();
    for (name, old, new) in aligned(&base.document.probe_status, &head.document.probe_status) {
        let probe = name.as_str();
        if old.is_none() {
            if head.document.untyped_slice(probe).is_some() {
                found.cannot_judge(
                    &[Kind::SLICE_CHANGED],
                    ".",
                    "the base was gathered without one of the head's probes",
                );
            }
            continue;
        }
        if probe != Unread::PROBE || know_the_same_files {
            for change in compare_slice(probe, &base.document, &head.document) {
                if base.would_report(&change.name) && head.would_report(&change.name) {
                    found.changes.push(change);
                } else {
                    found.cannot_judge(
                        &[Kind::SLICE_CHANGED],
                        ".",
                        "the release that stored one side knew fewer frameworks",
                    );
                }
            }
        }
        // A graph is compared package by package.
        let [old, new] =
            [old, new].map(|status| status.filter(|status| status.ecosystem.is_none()).and_then(raw_digest));
        if old != new && !name.is_built_in() {
            found.changes.push(Change::new(
                Kind::SLICE_CHANGED,
                None,
                format!("/probe_status/{probe}/raw_sha256"),
                old,
                new,
            ));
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
    let mut walk = Walk { skipped: told_elsewhere(probe), changes: Vec::new() };
    walk.compare(&pointer, None, old, new);
    if walk.changes.len() > MAX_PER_SLICE {
        walk.changes.truncate(MAX_PER_SLICE);
        let message = format!("{pointer} differs in more places");
        walk.changes.push(Change { message, ..Change::new(Kind::SLICE_CHANGED, None, &pointer, (), ()) });
    }
    walk.changes
}

struct Walk {
    skipped: &'static [&'static str],
    changes: Vec<Change>,
}

impl Walk {
    /// `file` is the `path` of the nearest object around these values that has one.
    fn compare(&mut self, pointer: &str, file: Option<&str>, old: &Value, new: &Value) {
        if old == new || self.changes.len() > MAX_PER_SLICE {
            return;
        }
        let file = new["path"].as_str().or(old["path"].as_str()).or(file);
        match (old, new) {
            (Value::Object(old), Value::Object(new)) => {
                let keys: BTreeSet<&String> =
                    old.keys().chain(new.keys()).filter(|key| !self.skipped.contains(&key.as_str())).collect();
                for key in keys {
                    let [old, new] = [old, new].map(|fields| fields.get(key).unwrap_or(&Value::Null));
                    self.compare(&format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")), file, old, new);
                }
            }
            (Value::Array(old), Value::Array(new)) => {
                match IDENTIFIERS.iter().find_map(|key| keyed(old, key).zip(keyed(new, key))) {
                    Some((old, new)) => {
                        for (_, old, new) in aligned(&old, &new) {
                            let index = new.or(old).map_or(0, |(index, _)| *index);
                            let [old, new] = [old, new].map(|item| item.map_or(&Value::Null, |(_, item)| item));
                            self.compare(&format!("{pointer}/{index}"), file, old, new);
                        }
                    }
                    None if old.len() == new.len() => {
                        for (index, (old, new)) in old.iter().zip(new).enumerate() {
                            self.compare(&format!("{pointer}/{index}"), file, old, new);
                        }
                    }
                    None => {
                        let change = Change::new(
                            Kind::SLICE_CHANGED,
                            file.map(str::to_owned),
                            pointer,
                            old.as_slice(),
                            new.as_slice(),
                        );
                        let message =
                            Change::new(Kind::SLICE_CHANGED, None, pointer, only_in(old, new), only_in(new, old))
                                .message;
                        self.changes.push(Change { message, ..change });
                    }
                }
            }
            _ => self.changes.push(Change::new(
                Kind::SLICE_CHANGED,
                file.map(str::to_owned),
                pointer,
                old.clone(),
                new.clone(),
            )),
        }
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
