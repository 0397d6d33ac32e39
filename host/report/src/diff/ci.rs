//! Compares each pipeline with its own past: a secret is news to a workflow even if another has it.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Change, Found, Kind, Side};
use crate::{items, text};

pub(super) fn compare(base: &Side<'_>, head: &Side<'_>, found: &mut Found) {
    let actions = items(&head.document.slice("ci")["actions"]).iter();
    let unpinned: BTreeSet<&str> =
        actions.filter(|action| action["pinned"] == false).map(|action| text(&action["uses"])).collect();
    let before = base.by_path("ci", "workflow_uses");
    for (path, uses) in head.by_path("ci", "workflow_uses") {
        let old = before.get(path).copied().unwrap_or(&Value::Null);
        found.changes.extend(added(old, uses, "secrets").map(|name| Change::appeared(Kind::CiSecretAdded, path, name)));
        if uses["all_secrets"] == true && old["all_secrets"] != true {
            found.changes.push(Change {
                message: "every secret".to_owned(),
                ..Change::appeared(Kind::CiSecretAdded, path, "*")
            });
        }
        let actions = added(old, uses, "actions").filter(|action| unpinned.contains(action));
        let steps =
            added(old, uses, "images").filter(|image| image.starts_with("docker://") && !image.contains("@sha256:"));
        found.changes.extend(actions.chain(steps).map(|action| Change::appeared(Kind::CiActionUnpinned, path, action)));
    }

    let before = base.by_path("ci", "workflows");
    for (path, workflow) in head.by_path("ci", "workflows") {
        let old = before.get(path).copied().unwrap_or(&Value::Null);
        found
            .changes
            .extend(added(old, workflow, "triggers").map(|event| Change::appeared(Kind::CiTriggerAdded, path, event)));
        if old != workflow && workflow["provider"] != "github_actions" {
            found.cannot_judge(
                &[Kind::CiSecretAdded, Kind::CiActionUnpinned],
                path,
                "secrets and actions are known only for GitHub",
            );
        }
    }
}

fn added<'a>(old: &'a Value, new: &'a Value, list: &str) -> impl Iterator<Item = &'a str> {
    let known: BTreeSet<&str> = items(&old[list]).iter().map(text).collect();
    items(&new[list]).iter().map(text).filter(move |name| !known.contains(name))
}
