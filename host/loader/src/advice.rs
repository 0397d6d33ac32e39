//! Finds what an author has likely got wrong, in output that keeps to its schema.

use std::collections::BTreeSet;
use std::path::Path;

use codegenie_base::Result;
use codegenie_base::words::listed;
use codegenie_document::graph::{Package, Project, accounted_files};
use codegenie_gather::{ProbeRun, RepoRun};
use serde::Deserialize;
use serde::de::IgnoredAny;

const MAX_NAMED: usize = 5;

/// A sentence for each kind of mistake in the run of one probe on `fixture`.
pub(crate) fn on(whole: &RepoRun, run: &ProbeRun, fixture: &Path) -> Result<Vec<String>> {
    let manifest = run.manifest();
    let snapshot = whole.snapshot()?;
    let projects = snapshot.projects_from(|probe| probe == manifest.name.as_str())?;
    let mut advice = Vec::new();
    let mut note = |what: &str, which: BTreeSet<String>| {
        let which: Vec<String> = which.iter().map(|one| format!("`{one}`")).collect();
        advice.extend((!which.is_empty()).then(|| format!("{what}: {}", listed(&which, MAX_NAMED))));
    };

    let graph = run.raw().filter(|_| manifest.graph.is_some());
    let accounted = graph.and_then(|graph| accounted_files(graph).ok()).unwrap_or_default();
    let lockfiles = || projects.iter().filter_map(|project| project.lockfile.clone());
    let is_missing = |path: &String| !fixture.join(path).is_file();
    note(
        "the graph names files that are not there; a project's `path` is a folder, and its files start from it",
        accounted.iter().cloned().chain(lockfiles()).filter(is_missing).collect(),
    );
    note(
        "`files` leaves out the lockfile, so it counts as not read",
        lockfiles().filter(|file| !accounted.contains(file)).collect(),
    );
    note("these references are not the `name@version` of a package", projects.iter().flat_map(dangling).collect());
    let packages = projects.iter().flat_map(|project| &project.packages);
    note(
        "these packages have no version",
        packages.filter(|one| one.version.is_empty()).map(|one| one.name.clone()).collect(),
    );

    let findings = whole.document.findings.iter().filter(|one| one.probe == manifest.name);
    let is_odd = |path: &String| path.starts_with('/') || path.starts_with("./") || is_missing(path);
    note(
        "findings name paths that are no file's, from the repository's root",
        findings.map(|one| one.finding.path.clone()).filter(is_odd).collect(),
    );

    let is_declared = manifest.graph.is_some() || manifest.raw_schema.is_some();
    if !is_declared && run.raw().is_some_and(looks_like_graph) {
        advice.push("it gave projects, but its manifest has no `graph`, so no report shows them".to_owned());
    }
    if let Some(graph) = manifest.graph.as_ref().filter(|graph| !snapshot.ecosystems.named(&graph.ecosystem).is_known())
    {
        advice
            .push(format!("the `ecosystems` catalog has no row for `{}`, so no advisory will match", graph.ecosystem));
    }
    Ok(advice)
}

fn dangling(project: &Project) -> Vec<String> {
    let known: BTreeSet<String> = project.packages.iter().map(Package::id).collect();
    let declared = project.declared().filter_map(|(_, one)| one.resolved.as_ref());
    let references = project.packages.iter().flat_map(Package::known_dependencies).chain(declared);
    references.filter(|id| !known.contains(*id)).cloned().collect()
}

fn looks_like_graph(raw: &str) -> bool {
    #[derive(Deserialize)]
    struct Keys {
        projects: Option<IgnoredAny>,
    }
    serde_json::from_str(raw).is_ok_and(|Keys { projects }| projects.is_some())
}
