//! Finds what a Python project depends on: the summary in the slice, the whole graph in the raw artifact.

mod lockfile;
mod projects;
mod pyproject;
mod requirement;
mod requirements_txt;
#[cfg(test)]
mod tests;

use codegenie_probe_common::graph::{Graphs, ProjectGraph};
use codegenie_probe_common::{fixtures, sorted};
use codegenie_sdk::{Host, Manifest, Probe, Repo, Report, Result};
use schemars::JsonSchema;
use serde::Serialize;

use projects::{Manager, Project};

/// The probe.
pub struct PythonManifest;

codegenie_sdk::export_probe!(PythonManifest);

impl Probe for PythonManifest {
    type Slice = PythonManifests;

    fn manifest() -> Manifest {
        Manifest::new("python_manifest", env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .slice("python_manifests", include_str!("../../../schema/probes/python_manifest.schema.json"))
            .raw_schema(include_str!("../../../schema/probes/python_manifest.raw.schema.json"))
            .applies_when(&["**/pyproject.toml", "**/requirements*.txt"])
            // `-r` may name any file; these are the endings that people use.
            .reads(&["**/pyproject.toml", "**/uv.lock", "**/poetry.lock", "**/*.txt", "**/*.in", "**/*.pip"])
            .catalogs(&[fixtures::CATALOG])
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<PythonManifests> {
        let found = projects::find(host, report)?;
        let (projects, graphs) = found.iter().map(|project| describe(host, report, project)).unzip();
        report.attach_raw(&Graphs { projects: graphs })?;
        Ok(PythonManifests { projects })
    }
}

/// What each Python project depends on.
#[derive(Serialize, JsonSchema)]
pub struct PythonManifests {
    /// Each folder with a `pyproject.toml` that declares a project, or with a `requirements*.txt`,
    /// the shallowest first. A member of a uv workspace is part of its project.
    projects: Vec<PythonProject>,
}

#[derive(Serialize, JsonSchema)]
struct PythonProject {
    /// Its folder.
    path: String,
    /// By lockfile, else by the `[tool.*]` tables of `pyproject.toml`, else `pip`.
    manager: Manager,
    /// `requires-python`, or Poetry's `python`.
    requires_python: Option<String>,
    /// `uv.lock` or `poetry.lock`.
    lockfile: Option<LockfileSummary>,
    /// What it and its members declare. Constraints and build requirements are left out.
    dependencies: Vec<Dependency>,
    /// The names that `tool.uv.sources`, or Poetry's `source`, takes from elsewhere than the default index. Left out if there are none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    other_sources: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct LockfileSummary {
    /// The file's name.
    name: &'static str,
    /// The version of its format.
    version: Option<String>,
    /// The number of packages in the graph; null if the file could not be read.
    package_count: Option<usize>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
struct Dependency {
    /// Its name, normalised by PEP 503.
    name: String,
    /// Its versions, without spaces, extras, markers, hashes or brackets, or its address; null if any will do.
    specifier: Option<String>,
    /// `main`, or the name of its extra or dependency group. A requirements file has only `main`.
    group: String,
    /// The file that declares it.
    file: String,
}

fn describe(repo: &impl Repo, report: &mut Report, project: &Project) -> (PythonProject, ProjectGraph) {
    let (summary, graph) = lockfile::read(repo, report, project);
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
    (entry, graph)
}
