//! Finds what a Python project depends on: the summary in the slice, the whole graph in the raw artifact.

mod lockfile;
mod projects;
mod pyproject;
mod requirement;
mod requirements_txt;
#[cfg(test)]
mod tests;

use codegenie_facts::slices::Slice;
use codegenie_facts::slices::python_manifest::{Dependency, PythonManifests, PythonProject};
use codegenie_probe_common::{fixtures, sorted};
use codegenie_sdk::{Host, Manifest, Probe, Repo, Report, Result, path};

use projects::Project;

/// The probe.
pub struct PythonManifest;

impl Probe for PythonManifest {
    type Slice = PythonManifests;

    fn manifest() -> Manifest {
        Manifest::new(PythonManifests::PROBE, env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .slice(PythonManifests::NAME, include_str!("../../../schema/probes/python_manifest.schema.json"))
            .graph("pypi")
            .applies_when(&["**/pyproject.toml", "**/requirements*.txt"])
            // `-r` may name any file; these are the endings that people use.
            .reads(&["**/pyproject.toml", "**/uv.lock", "**/poetry.lock", "**/*.txt", "**/*.in", "**/*.pip"])
            .catalogs(&[fixtures::CATALOG])
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<PythonManifests> {
        let found = projects::find(host, report)?;
        report.graph().other_files = found.tool_settings;
        Ok(PythonManifests { projects: found.projects.iter().map(|project| describe(host, report, project)).collect() })
    }
}

/// Adds the project to the graph, and gives its entry in the slice.
fn describe(repo: &impl Repo, report: &mut Report, project: &Project) -> PythonProject {
    let (summary, mut graph) = lockfile::read(repo, report, project);
    let declared = project.members.iter().flat_map(|member| &member.declared);
    let dependencies = declared.map(|declared| Dependency {
        name: declared.requirement.name.clone(),
        specifier: declared.requirement.specifier.clone(),
        group: declared.group.name().to_owned(),
        file: declared.file.clone(),
    });
    let entry = PythonProject {
        path: project.folder.clone(),
        manager: project.manager,
        requires_python: project.requires_python.clone(),
        lockfile: summary,
        dependencies: sorted(dependencies),
        other_sources: sorted(project.members.iter().flat_map(|member| member.other_sources.iter().cloned())),
    };
    for file in &project.manifests_read {
        graph.account_for(path::relative(&project.folder, file));
    }
    graph.other_sources.clone_from(&entry.other_sources);
    report.add_project(graph);
    entry
}
