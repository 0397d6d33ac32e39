//! Compares each pipeline with its own past: a secret is news to a workflow even if another has it.

use std::collections::{BTreeSet, HashMap};

use codegenie_base::Result;
use codegenie_document::Document;
use codegenie_document::slices::ci::{Pipelines, Uses, Workflow};

use crate::change::{Change, Found};
use crate::kind::Kind;

pub(crate) fn compare(base: &Document, head: &Document, found: &mut Found) -> Result<()> {
    let Some(new) = head.slice::<Pipelines>()? else { return Ok(()) };
    let old = base.slice::<Pipelines>()?;

    let unpinned: BTreeSet<&String> =
        new.actions.iter().filter(|action| !action.pinned).map(|action| &action.uses).collect();
    let before: HashMap<_, _> = old.iter().flat_map(|old| &old.workflow_uses).map(|uses| (&uses.path, uses)).collect();
    for uses in &new.workflow_uses {
        compare_uses(before.get(&uses.path).copied().unwrap_or(&Uses::default()), uses, &unpinned, found);
    }

    let before: HashMap<_, _> =
        old.iter().flat_map(|old| &old.workflows).map(|workflow| (&workflow.path, workflow)).collect();
    for workflow in &new.workflows {
        compare_workflow(before.get(&workflow.path).copied(), workflow, found);
    }
    Ok(())
}

fn compare_uses(old: &Uses, new: &Uses, unpinned: &BTreeSet<&String>, found: &mut Found) {
    let path = &new.path;
    found
        .changes
        .extend(new.secrets.difference(&old.secrets).map(|name| Change::appeared(Kind::SECRET_ADDED, path, name)));
    if new.all_secrets && !old.all_secrets {
        found
            .changes
            .push(Change { message: "every secret".to_owned(), ..Change::appeared(Kind::SECRET_ADDED, path, "*") });
    }
    let actions = new.actions.difference(&old.actions).filter(|action| unpinned.contains(action));
    let steps = new
        .images
        .difference(&old.images)
        .filter(|image| image.starts_with("docker://") && !image.contains("@sha256:"));
    found.changes.extend(actions.chain(steps).map(|action| Change::appeared(Kind::ACTION_UNPINNED, path, action)));
}

fn compare_workflow(old: Option<&Workflow>, new: &Workflow, found: &mut Found) {
    let known: BTreeSet<&String> = old.iter().flat_map(|old| &old.triggers).collect();
    let added = new.triggers.iter().filter(|event| !known.contains(event));
    found.changes.extend(added.map(|event| Change::appeared(Kind::TRIGGER_ADDED, &new.path, event)));
    if old != Some(new) && !new.is_github() {
        found.cannot_judge(
            &[Kind::SECRET_ADDED, Kind::ACTION_UNPINNED],
            &new.path,
            "secrets and actions are known only for GitHub",
        );
    }
}
