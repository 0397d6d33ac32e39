//! What the repository depends on.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_base::Result;
use codegenie_base::words::{self, grouped};
use codegenie_document::Snapshot;
use codegenie_document::slices::Slice;
use codegenie_document::slices::node_manifest::{Manifests, ProjectManifest};
use codegenie_document::slices::python_manifest::PythonManifests;

use super::row::{Row, join, list};
use crate::packages;

const MAX_PROJECTS: usize = 10;
const MAX_NAMED: usize = 5;

pub(super) fn node(Manifests { primary, others, .. }: Manifests) -> Vec<Row> {
    let Some(primary) = primary else { return Vec::new() };
    let count = |project: &ProjectManifest| project.lockfile.as_ref()?.package_count;
    let locked = match (&primary.lockfile, count(&primary)) {
        (Some(lockfile), Some(count)) => format!("{} in {}", grouped(count as u64), lockfile.name),
        (Some(lockfile), None) => format!("{} was not read", lockfile.name),
        (None, _) => "no lockfile".to_owned(),
    };
    let declared = &primary.direct_dependencies;
    let direct = format!("package.json declares {} runtime and {} dev", declared.runtime, declared.dev);
    let elsewhere: usize = others.iter().filter_map(count).sum();
    let elsewhere = (elsewhere > 0).then(|| format!("{} in other projects", grouped(elsewhere as u64)));

    let suspected: BTreeSet<_> = primary.native_modules.suspected.iter().map(|module| &module.name).collect();
    let modules = [
        native(std::slice::from_ref(&primary)),
        list(suspected).map(|names| format!("suspected: {names}")),
        native(&others).map(|names| format!("in other projects: {names}")),
    ];
    vec![
        ("Packages", join([Some(locked), Some(direct), elsewhere], "; ")),
        ("Native", join(modules, "; ").or_else(|| count(&primary).map(|_| "none".to_owned()))),
    ]
}

fn native(projects: &[ProjectManifest]) -> Option<String> {
    let mut only_dev = BTreeMap::new();
    for module in projects.iter().flat_map(|project| &project.native_modules.packages) {
        *only_dev.entry(&module.name).or_insert(true) &= module.dev;
    }
    list(only_dev.into_iter().map(|(name, dev)| if dev { format!("{name} (dev)") } else { name.clone() }))
}

pub(super) fn python(manifests: PythonManifests) -> Vec<Row> {
    let projects = manifests.projects.into_iter().map(|project| {
        let facts = [
            Some(project.manager.name().to_owned()),
            project.requires_python.map(|range| format!("Python {range}")),
            Some(format!("{} declared", project.dependencies.len())),
            project
                .lockfile
                .and_then(|lockfile| Some(format!("{} in {}", grouped(lockfile.package_count? as u64), lockfile.name))),
        ];
        join([Some(project.path).filter(|path| path != "."), join(facts, ", ")], ": ")
    });
    vec![("Python", join(projects, "; "))]
}

/// The projects of every graph whose probe has no row of its own. Those are not parsed, which would cost time.
pub(super) fn others(snapshot: &Snapshot) -> Result<Vec<Row>> {
    let has_row =
        |probe: &str| [Manifests::PROBE, PythonManifests::PROBE].contains(&probe) || snapshot.is_tooling(probe);
    let projects = snapshot.projects_from(|probe| !has_row(probe))?;
    let (shown, more) = words::cut(&projects, MAX_PROJECTS);
    let lines = shown.iter().map(|project| {
        let names = Some(words::listed(&packages::names(project), MAX_NAMED)).filter(|names| !names.is_empty());
        let counts =
            format!("{} in {}: {}", project.ecosystem.name, packages::place(project), packages::counts(project));
        join([Some(counts), names], "; ")
    });
    Ok(lines.chain([more]).map(|line| ("Packages", line)).collect())
}
