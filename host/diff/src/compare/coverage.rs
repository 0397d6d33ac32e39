//! Notices a probe, a lockfile or a workspace that the head puts out of sight.

use codegenie_base::Result;
use codegenie_document::slices::language_detection::LanguageStack;
use codegenie_document::slices::node_build_system::{BuildSystem, Manager};
use codegenie_document::{Document, Status};
use codegenie_sdk::path;

use crate::change::{Change, Content, Found};
use crate::rules::COVERAGE_LOST;
use crate::side::Side;

pub(super) fn compare(base: &Side<'_>, head: &Side<'_>, found: &mut Found) -> Result<()> {
    found.changes.extend(probes_left_out(base.document, head.document));
    found.changes.extend(replaced_lockfiles(base, head));
    found.changes.extend(hijacked_workspace(base.document, head.document)?);
    Ok(())
}

pub(super) fn lost(path: &str, name: &str, message: String) -> Change {
    Change { message, content: Content::File, ..Change::appeared(COVERAGE_LOST, path, name) }
}

fn probes_left_out(base: &Document, head: &Document) -> Vec<Change> {
    let ran = base.probe_status.iter().filter(|(_, probe)| probe.status == Status::Ok).map(|(name, _)| name.as_str());
    let left_out = ran.filter(|name| head.status(name).is_none_or(|status| status == Status::Skipped));
    left_out.map(|name| lost(".", name, format!("probe `{name}` ran on the base, and not on the head"))).collect()
}

fn replaced_lockfiles(base: &Side<'_>, head: &Side<'_>) -> Vec<Change> {
    let before = base.projects_by_place();
    let replaced = head.projects_by_place().into_iter().filter_map(|(place, project)| {
        let old = before.get(&place).filter(|old| old.is_locked && old.lockfile != project.lockfile)?;
        let was = path::file_name(old.lockfile.as_ref()?);
        let message = match &project.lockfile {
            Some(is) => format!("{} is now used in place of {was}", path::file_name(is)),
            None => format!("{was} is gone, so no version is locked"),
        };
        Some(lost(project.lockfile.as_ref().or(old.lockfile.as_ref())?, was, message))
    });
    replaced.collect()
}

/// pnpm's file takes the place of `workspaces`, though no other manager reads it.
fn hijacked_workspace(base: &Document, head: &Document) -> Result<Option<Change>> {
    const NAME: &str = "pnpm-workspace.yaml";
    let marker = |document: &Document| -> Result<Option<String>> {
        let monorepo = document.slice::<LanguageStack>()?.and_then(|stack| stack.monorepo);
        Ok(monorepo.into_iter().flat_map(|monorepo| monorepo.markers).find(|marker| marker.ends_with(NAME)))
    };
    let (None, Some(file)) = (marker(base)?, marker(head)?) else { return Ok(None) };
    let manager = head.slice::<BuildSystem>()?.and_then(|build| build.primary.package_manager);
    let message = "it now decides the members, in a project that doesn't use pnpm";
    Ok((manager != Some(Manager::Pnpm)).then(|| lost(&file, NAME, message.to_owned())))
}
