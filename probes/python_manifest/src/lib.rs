//! Finds what a Python project depends on: the summary in the slice, the whole graph in the raw artifact.

mod address;
mod condition;
mod dynamic;
mod folders;
mod generated;
mod graph;
mod hashed;
mod ini;
mod lockfile;
mod manifest;
mod member;
mod pipfile;
mod poetry_constraint;
mod projects;
mod pyproject;
mod ranges;
mod requirement;
mod requirement_line;
mod requirements_txt;
mod resolution;
mod setup_cfg;
#[cfg(test)]
mod tests;
mod tools;

use codegenie_facts::slices::Slice;
use codegenie_facts::slices::python_manifest::{Dependency, PythonManifests, PythonProject};
use codegenie_probe_common::{fixtures, sorted};
use codegenie_sdk::{Host, Manifest, Probe, Repo, Report, Result};

use member::Member;
use projects::Project;
use requirement::{Group, Requirement};

const READS: &[&str] = &[
    "**/pyproject.toml",
    "**/setup.cfg",
    "**/Pipfile",
    "**/tox.ini",
    "**/tox.toml",
    "**/hatch.toml",
    "**/uv.lock",
    "**/uv.toml",
    "**/poetry.lock",
    "**/pdm.lock",
    "**/Pipfile.lock",
    "**/pylock.toml",
    "**/pylock.*.toml",
    "**/requirements*.lock",
    // `-r` may name any file; these are the endings that people use.
    "**/*.txt",
    "**/*.in",
    "**/*.pip",
];

/// The probe.
pub struct PythonManifest;

impl Probe for PythonManifest {
    type Slice = PythonManifests;

    fn manifest() -> Manifest {
        Manifest::new(PythonManifests::PROBE, env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .slice(PythonManifests::NAME, include_str!("../../../schema/probes/python_manifest.schema.json"))
            .graph("pypi")
            .applies_when(folders::GLOBS)
            .reads(READS)
            .catalogs(&[fixtures::CATALOG])
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<PythonManifests> {
        let found = projects::find(host, report)?;
        report.graph().other_files = found.tool_settings;
        let projects = found.projects.iter().map(|project| describe(host, report, project)).collect();
        let mut unlisted = found.stray_tools;
        let graphs = &mut report.graph().projects;
        let of_projects: Vec<_> = graphs.iter().flat_map(|graph| graph.unlisted.iter().cloned()).collect();
        if let Some(primary) = graphs.first_mut() {
            primary.unlisted.extend(unlisted.iter().cloned());
        }
        unlisted.extend(of_projects);
        Ok(PythonManifests { projects, unlisted: sorted(unlisted) })
    }
}

/// Adds the project to the graph, and gives its entry in the slice.
fn describe(repo: &impl Repo, report: &mut Report, project: &Project) -> PythonProject {
    let lockfiles = lockfile::read(repo, report, project);
    let (graph, mut summaries) = graph::build(report, project, &lockfiles);
    let entry = PythonProject {
        path: project.folder.clone(),
        manager: project.manager,
        requires_python: project.requires_python.clone(),
        lockfile: (!project.lockfiles.is_empty()).then(|| summaries.remove(0)),
        other_lockfiles: summaries,
        dependencies: sorted(project.members.iter().flat_map(dependencies)),
        other_sources: graph.other_sources.clone(),
    };
    report.add_project(graph);
    entry
}

fn dependencies(member: &Member) -> impl Iterator<Item = Dependency> {
    let entry = |requirement: &Requirement, group: &Group, file: &str| Dependency {
        name: requirement.name.clone(),
        specifier: requirement.specifier.clone(),
        group: group.name().to_owned(),
        file: file.to_owned(),
    };
    let declared = member.declared.iter().filter(|one| !member.inputs.contains(&one.file));
    let pinned = member.generated.iter().flat_map(move |generated| {
        let named = generated.pins.iter().filter(|pin| !pin.requirement.name.is_empty());
        named.map(move |pin| entry(&pin.requirement, &Group::Main, &generated.file))
    });
    declared.map(move |one| entry(&one.requirement, &one.group, &one.file)).chain(pinned)
}
