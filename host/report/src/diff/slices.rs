//! Compares any slice as plain JSON, leaving out what another kind of change already tells.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde_json::Value;

use super::{Change, Found, Kind, Side, aligned};

/// A stranger's slice may differ in millions of places.
const MAX_PER_SLICE: usize = 500;
/// The fields that may tell an item of a list from the others.
const IDENTIFIERS: [&str; 4] = ["path", "id", "name", "uses"];

/// The fields, at any depth of a built-in slice, that are reported elsewhere or are about this machine.
fn told_elsewhere(probe: &str) -> &'static [&'static str] {
    match probe {
        "ci" => &["workflow_uses"],
        "deployment" => &["image", "images", "image_reference"],
        "dockerfile" => &["base_image", "from"],
        "node_build_system" => &["commands", "node_version_resolved_locally"],
        "node_manifest" => &["install_scripts", "native_modules", "package_count"],
        "python_manifest" => &["package_count"],
        "test_inventory" => &["commands"],
        "unread_lockfiles" => &["sha256"],
        _ => &[],
    }
}

pub(super) fn compare(base: &Side<'_>, head: &Side<'_>, found: &mut Found) {
    for (name, old, new) in aligned(&base.document.probe_status, &head.document.probe_status) {
        let probe = name.as_str();
        let slice = [head, base].iter().find_map(|side| side.document.probes.get(name)?.keys().next());
        let pointer = format!("/probes/{probe}/{}", slice.map_or("", String::as_str));
        let mut walk = Walk { skipped: told_elsewhere(probe), changes: Vec::new() };
        walk.compare(&pointer, None, base.document.slice(probe), head.document.slice(probe));
        if walk.changes.len() > MAX_PER_SLICE {
            walk.changes.truncate(MAX_PER_SLICE);
            walk.changes.push(Change {
                message: format!("{pointer} differs in more places"),
                ..Change::new(Kind::SliceChanged, None, &pointer, (), ())
            });
        }
        found.changes.append(&mut walk.changes);

        let [old, new] = [old, new].map(|status| status.and_then(|status| status.raw_sha256.clone()));
        if old != new && !name.is_built_in() {
            found.changes.push(Change::new(
                Kind::SliceChanged,
                None,
                format!("/probe_status/{probe}/raw_sha256"),
                old,
                new,
            ));
        }
    }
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
                        old.iter().zip(new).enumerate().for_each(|(index, (old, new))| {
                            self.compare(&format!("{pointer}/{index}"), file, old, new)
                        });
                    }
                    None => {
                        let change = Change::new(
                            Kind::SliceChanged,
                            file.map(str::to_owned),
                            pointer,
                            old.as_slice(),
                            new.as_slice(),
                        );
                        let message =
                            Change::new(Kind::SliceChanged, None, pointer, only_in(old, new), only_in(new, old))
                                .message;
                        self.changes.push(Change { message, ..change });
                    }
                }
            }
            _ => self.changes.push(Change::new(
                Kind::SliceChanged,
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
