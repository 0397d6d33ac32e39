//! Compares each pipeline with its own past: a secret is news to a workflow even if another has it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use codegenie_base::Result;
use codegenie_document::Snapshot;
use codegenie_document::slices::Slice;
use codegenie_document::slices::ci::{Action, Pipelines, Uses, Workflow};

use super::containers::repository;
use crate::change::{Change, Found};
use crate::rules::{ACTION_BUMPED, ACTION_CHANGED, ACTION_UNPINNED, PIN_LOST, SECRET_ADDED, TRIGGER_ADDED};

const DOCKER: &str = "docker://";

/// The references to one action, or to one image that runs as a step.
#[derive(Default)]
struct References<'a> {
    pinned: BTreeSet<&'a str>,
    floating: BTreeSet<&'a str>,
}

/// By what they refer to, in lower case.
type Actions<'a> = BTreeMap<String, References<'a>>;

pub(super) fn compare(base: &Snapshot, head: &Snapshot, found: &mut Found) -> Result<()> {
    let Some(mut new) = head.document.slice::<Pipelines>()? else { return Ok(()) };
    let old = base.document.slice::<Pipelines>()?;
    if !base.would_report("/probes/ci/ci/action_uses") {
        for uses in new.action_uses.drain(..) {
            found.cannot_judge(
                &[PIN_LOST],
                &uses.path,
                "the release that stored the base read only the actions that workflows use",
            );
        }
    }

    let all_old = || old.iter().flat_map(|old| old.workflow_uses.iter().chain(&old.action_uses));
    let all_new = || new.workflow_uses.iter().chain(&new.action_uses);
    let before: HashMap<_, _> = all_old().map(|uses| (&uses.path, uses)).collect();
    let kept: BTreeSet<&String> = all_new().map(|uses| &uses.path).collect();
    // A workflow with no past may be one that was renamed.
    let of_gone = by_action(all_old().filter(|uses| !kept.contains(&uses.path)));
    let in_use: BTreeSet<&str> = all_old().flat_map(|uses| &uses.actions).map(String::as_str).collect();
    for uses in all_new() {
        let past = before.get(&uses.path).copied();
        compare_secrets(past.unwrap_or(&Uses::default()), uses, found);
        let own_past = past.map(|past| by_action([past].into_iter()));
        let now = by_action([uses].into_iter());
        found.changes.extend(compare_actions(
            &uses.path,
            own_past.as_ref().unwrap_or(&of_gone),
            &now,
            &in_use,
            past.is_none(),
        ));
    }

    let before: HashMap<_, _> =
        old.iter().flat_map(|old| &old.workflows).map(|workflow| (&workflow.path, workflow)).collect();
    for workflow in &new.workflows {
        compare_workflow(before.get(&workflow.path).copied(), workflow, found);
    }
    Ok(())
}

fn compare_secrets(old: &Uses, new: &Uses, found: &mut Found) {
    let added = |name: &str| Change {
        message: format!("it now uses the secret {name}"),
        ..Change::appeared(SECRET_ADDED, &new.path, name).seen_by(Pipelines::PROBE)
    };
    found.changes.extend(new.secrets.difference(&old.secrets).map(|name| added(name)));
    if new.all_secrets && !old.all_secrets {
        found.changes.push(Change {
            message: "it can now reach every secret".to_owned(),
            clues: vec!["secrets".to_owned()],
            ..added("*")
        });
    }
}

fn by_action<'a>(workflows: impl Iterator<Item = &'a Uses>) -> Actions<'a> {
    let mut actions = Actions::new();
    for uses in workflows {
        let steps = uses.images.iter().filter(|image| image.starts_with(DOCKER));
        let steps = steps.map(|image| (image, repository(image), image.contains("@sha256:")));
        let remote = uses.actions.iter().map(|one| (one, one.split('@').next().unwrap_or(one), Action::is_pinned(one)));
        for (written, action, is_pinned) in remote.chain(steps) {
            let references = actions.entry(action.to_lowercase()).or_default();
            let list = if is_pinned { &mut references.pinned } else { &mut references.floating };
            list.insert(written.as_str());
        }
    }
    actions
}

fn compare_actions(
    path: &str,
    old: &Actions<'_>,
    new: &Actions<'_>,
    in_use: &BTreeSet<&str>,
    is_new_file: bool,
) -> Vec<Change> {
    let without_owner = |action: &str| action.split_once('/').map_or(action, |(_, rest)| rest).to_owned();
    let dropped = old.iter().filter(|(action, _)| !new.contains_key(*action));
    let dropped_pins: HashMap<String, &str> =
        dropped.filter_map(|(action, was)| Some((without_owner(action), *was.pinned.first()?))).collect();
    let none = References::default();
    let mut changes = Vec::new();
    for (action, is) in new {
        let was = old.get(action).unwrap_or(&none);
        let mut report = |kind, before: Option<&str>, written: &str| {
            let message = before.map_or_else(|| written.to_owned(), |before| format!("{before} → {written}"));
            changes.push(Change { message, ..Change::appeared(kind, path, written).seen_by(Pipelines::PROBE) });
        };
        let pin = was.pinned.first().or_else(|| dropped_pins.get(&without_owner(action))).copied();
        let mut replaced = was.floating.difference(&is.floating);
        for written in &is.floating {
            let is_old = was.floating.contains(written);
            match (is_old, pin) {
                // Of two steps, one had a pin, and now both are as the other was.
                (true, Some(_)) if is.pinned.is_empty() && !is_new_file && !was.pinned.is_empty() => {
                    report(PIN_LOST, pin, written)
                }
                (true, _) if is_new_file => report(ACTION_UNPINNED, None, written),
                (true, _) => {}
                (false, _) => match replaced.next().filter(|_| was.pinned.is_empty() || !is.pinned.is_empty()) {
                    Some(before) => report(ACTION_BUMPED, Some(before), written),
                    None if pin.is_some() => report(PIN_LOST, pin, written),
                    None => report(ACTION_UNPINNED, None, written),
                },
            }
        }
        // The digest of an image is compared with the other images.
        for written in is.pinned.iter().filter(|one| !in_use.contains(*one) && !one.starts_with(DOCKER)) {
            report(ACTION_CHANGED, pin.or(was.floating.first().copied()), written);
        }
    }
    changes
}

fn compare_workflow(old: Option<&Workflow>, new: &Workflow, found: &mut Found) {
    let known: BTreeSet<&String> = old.iter().flat_map(|old| &old.triggers).collect();
    let added = new.triggers.iter().filter(|event| !known.contains(event));
    found.changes.extend(added.map(|event| Change {
        message: format!("{event} now starts it"),
        ..Change::appeared(TRIGGER_ADDED, &new.path, event)
    }));
    if old != Some(new) && !new.is_github() {
        found.cannot_judge(
            &[SECRET_ADDED, ACTION_UNPINNED],
            &new.path,
            "secrets and actions are known only for GitHub",
        );
    }
}
