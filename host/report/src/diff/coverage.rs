//! Notices what the head hides. Any doubt counts as a loss, since a gate rests on this.

use std::collections::BTreeSet;

use codegenie_gather::{Diagnostic, Severity, Status};

use super::{Change, Found, Kind, Side};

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

pub(super) fn compare(base: &Side<'_>, head: &Side<'_>, found: &mut Found) {
    let lost = |path: Option<String>, name: &str, message: String| Change {
        message,
        ..Change::new(Kind::CoverageLost, path, name, (), ())
    };
    let known: BTreeSet<_> = base.document.diagnostics.iter().map(identity).collect();
    // A probe that fails on both sides could hide anything, so that is never old news.
    let is_new = |one: &Diagnostic| {
        !known.contains(&identity(one)) || (one.severity == Severity::Error && one.id.as_str().starts_with("probe."))
    };
    for diagnostic in head.document.diagnostics.iter().filter(|one| hides_facts(one) && is_new(one)) {
        let change = lost(diagnostic.path.clone(), diagnostic.id.as_str(), diagnostic.message.clone());
        found.changes.push(Change { line: diagnostic.line, ..change });
    }

    for (name, _) in base.document.probe_status.iter().filter(|(_, probe)| probe.status == Status::Ok) {
        if head.document.probe_status.get(name).is_none_or(|probe| probe.status == Status::Skipped) {
            found.changes.push(lost(
                None,
                name.as_str(),
                format!("probe `{name}` ran on the base, and not on the head"),
            ));
        }
    }

    let before = base.projects_by_place();
    for (place, project) in head.projects_by_place() {
        let Some(old) = before.get(&place).filter(|old| old.is_locked() && old.lockfile != project.lockfile) else {
            continue;
        };
        let (was, is) = (old.lockfile.as_deref().unwrap_or_default(), project.lockfile.as_ref());
        let message = is.map_or(format!("{was} is gone, so no version is locked"), |is| {
            format!("{is} is now used in place of {was}")
        });
        found.changes.push(lost(project.lockfile_path().or(old.lockfile_path()), was, message));
    }

    // It takes the place of `workspaces`, though only pnpm reads it.
    let pnpm_workspace = |side: &Side<'_>| {
        let markers = crate::items(&side.document.slice("language_detection")["monorepo"]["markers"]);
        markers.iter().map(crate::text).find(|marker| marker.ends_with("pnpm-workspace.yaml")).map(str::to_owned)
    };
    if let (None, file @ Some(_)) = (pnpm_workspace(base), pnpm_workspace(head))
        && head.document.slice("node_build_system")["package_manager"] != "pnpm"
    {
        found.changes.push(lost(
            file,
            "pnpm-workspace.yaml",
            "it now decides the members, in a project that doesn't use pnpm".to_owned(),
        ));
    }

    let before = base.by_path("unread_lockfiles", "files");
    for (path, file) in head.by_path("unread_lockfiles", "files") {
        let message = match before.get(path) {
            _ if file["sha256"].is_null() => "it can't be read, so it may have changed",
            None => "its packages are not listed, and it is new or used to be read",
            Some(old) if old["sha256"] != file["sha256"] => "it changed, and its packages are not listed",
            Some(_) => continue,
        };
        found.changes.push(lost(Some(path.to_owned()), codegenie_sdk::path::file_name(path), message.to_owned()));
    }
}

fn identity(diagnostic: &Diagnostic) -> (&str, Option<&str>, &str) {
    (diagnostic.id.as_str(), diagnostic.path.as_deref(), &diagnostic.message)
}

fn hides_facts(diagnostic: &Diagnostic) -> bool {
    let is_ours = diagnostic.probe.as_ref().is_none_or(|probe| probe.is_built_in());
    diagnostic.severity == Severity::Error || (is_ours && !HARMLESS.contains(&diagnostic.id.as_str()))
}
