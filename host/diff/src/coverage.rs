//! Notices what the head hides. Any doubt counts as a loss, since a gate rests on this.

use std::collections::BTreeSet;

use codegenie_base::Result;
use codegenie_document::slices::language_detection::LanguageStack;
use codegenie_document::slices::node_build_system::{BuildSystem, Manager};
use codegenie_document::{Diagnostic, Document, Level, Status};
use codegenie_sdk::path;

use crate::change::{Change, Found};
use crate::kind::Kind;
use crate::side::Side;

/// Warnings of built-in probes that hide no change. One that is not listed counts, so a new id fails safe.
const HARMLESS: [&str; 10] = [
    "ci.multi_provider",
    "git.submodule_skipped",
    "helm.numeric_tag",
    "native_modules.not_locked",
    "node.version_declared_resolved_disagree",
    "node.version_unparseable",
    "package_manager.multi_lockfile",
    "package_manager.yarn_variant_assumed",
    "terraform.paths_only",
    "tsconfig.extends_unresolved",
];

pub(crate) fn compare(base: &Side<'_>, head: &Side<'_>, found: &mut Found) -> Result<()> {
    found.changes.extend(new_diagnostics(base.document, head.document));
    found.changes.extend(probes_left_out(base.document, head.document));
    found.changes.extend(replaced_lockfiles(base, head));
    found.changes.extend(hijacked_workspace(base.document, head.document)?);
    Ok(())
}

fn lost(path: Option<String>, name: &str, message: String) -> Change {
    Change { message, ..Change::new(Kind::COVERAGE_LOST, path, name, (), ()) }
}

fn new_diagnostics(base: &Document, head: &Document) -> Vec<Change> {
    let known: BTreeSet<_> = base.diagnostics.iter().map(identity).collect();
    // A probe that fails on both sides could hide anything, so that is never old news.
    let is_new = |one: &Diagnostic| {
        !known.contains(&identity(one)) || (one.severity == Level::Error && one.id.as_str().starts_with("probe."))
    };
    let hiding = head.diagnostics.iter().filter(|one| hides_facts(one) && is_new(one));
    hiding
        .map(|one| Change { line: one.line, ..lost(one.path.clone(), one.id.as_str(), one.message.clone()) })
        .collect()
}

fn probes_left_out(base: &Document, head: &Document) -> Vec<Change> {
    let ran = base.probe_status.iter().filter(|(_, probe)| probe.status == Status::Ok).map(|(name, _)| name.as_str());
    let left_out = ran.filter(|name| head.status(name).is_none_or(|status| status == Status::Skipped));
    left_out.map(|name| lost(None, name, format!("probe `{name}` ran on the base, and not on the head"))).collect()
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
        Some(lost(project.lockfile.clone().or_else(|| old.lockfile.clone()), was, message))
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
    Ok((manager != Some(Manager::Pnpm)).then(|| lost(Some(file), NAME, message.to_owned())))
}

fn identity(diagnostic: &Diagnostic) -> (&str, Option<&str>, &str) {
    (diagnostic.id.as_str(), diagnostic.path.as_deref(), &diagnostic.message)
}

fn hides_facts(diagnostic: &Diagnostic) -> bool {
    let is_ours = diagnostic.probe.as_ref().is_none_or(|probe| probe.is_built_in());
    diagnostic.severity == Level::Error || (is_ours && !HARMLESS.contains(&diagnostic.id.as_str()))
}
