//! Joins a project's lockfiles and declarations into its package graph.

mod declarations;
mod index;
mod part;
mod pins;
mod staleness;

use std::collections::{BTreeMap, HashSet};

use codegenie_facts::graph::{Dependency, Importer, LocalFolder, Package, Project as ProjectGraph};
use codegenie_facts::slices::python_manifest::LockfileSummary;
use codegenie_probe_common::sorted;
use codegenie_sdk::{Confidence, Report, path};

use crate::folders::PYPROJECT;
use crate::lockfile::Lockfile;
use crate::member::Member;
use crate::projects::Project;
use declarations::{Declarations, kind};
use pins::Pins;

/// The graph, and a summary of each of the `lockfiles`.
pub(crate) fn build(
    report: &mut Report,
    project: &Project,
    lockfiles: &[Lockfile<'_>],
) -> (ProjectGraph, Vec<LockfileSummary>) {
    let mut declarations = Declarations::new(&project.members);
    let mut parts = Parts::default();
    let mut summaries = Vec::new();
    for lockfile in lockfiles {
        let name = path::relative(&project.folder, &lockfile.file);
        let lock = lockfile.lock.as_ref();
        let part = lock.map(|lock| part::build(report, &project.folder, lockfile, lock, &mut declarations));
        let package_count = part.as_ref().map(|part| part.packages.len());
        if let Some(part) = part {
            parts.add(part, Some(&name).filter(|_| !summaries.is_empty()));
        }
        summaries.push(LockfileSummary { name, version: lock.and_then(|lock| lock.version.clone()), package_count });
    }

    let mut graph = ProjectGraph::new(&project.folder);
    graph.lockfile = summaries.first().map(|summary| summary.name.clone());
    graph.files = Some(files_read(project, lockfiles));
    let computed = computed_dependencies(project, lockfiles);
    if computed.is_some() {
        report.lower(Confidence::Medium);
    }
    graph.incomplete = gap(project, lockfiles, &declarations).or(computed);
    graph.unlisted = sorted(project.members.iter().flat_map(|member| member.tools.iter().cloned()));
    graph.other_sources = sorted(project.members.iter().flat_map(|member| member.other_sources.iter().cloned()));
    for member in &project.members {
        let resolved = parts.dependencies.remove(&member.folder).unwrap_or_default();
        let pins = Pins::add(&project.folder, member, &mut parts.packages);
        graph.importers.push(importer(project, member, resolved, &declarations, &pins));
        parts.local_folders.remove(&member.folder);
    }
    graph.local_folders =
        parts.local_folders.into_iter().map(|(path, needs)| LocalFolder::new(path, sorted(needs))).collect();
    graph.packages = parts.packages.into_values().collect();
    for package in &mut graph.packages {
        package.tidy();
    }
    (graph, summaries)
}

/// What the lockfiles have given so far.
#[derive(Default)]
struct Parts {
    packages: BTreeMap<(String, String), Package>,
    /// By importer.
    dependencies: BTreeMap<String, Vec<Dependency>>,
    local_folders: BTreeMap<String, Vec<String>>,
}

impl Parts {
    /// `file` is the part's lockfile, unless that is the project's main one.
    fn add(&mut self, part: ProjectGraph, file: Option<&String>) {
        for mut package in part.packages {
            for origin in &mut package.origins {
                origin.file = file.cloned();
            }
            let key = (package.name.clone(), package.version.clone());
            match self.packages.get_mut(&key) {
                Some(known) => known.absorb(package),
                None => drop(self.packages.insert(key, package)),
            }
        }
        for importer in part.importers {
            self.dependencies.entry(importer.path).or_default().extend(importer.dependencies);
        }
        for folder in part.local_folders {
            self.local_folders.entry(folder.path).or_default().extend(folder.dependencies);
        }
    }
}

fn importer<'a>(
    project: &Project,
    member: &'a Member,
    mut resolved: Vec<Dependency>,
    declarations: &Declarations<'a>,
    pins: &Pins<'a>,
) -> Importer {
    // Several lockfiles may resolve one declaration alike.
    let mut seen = HashSet::new();
    resolved.retain(|one| {
        let texts = [&one.specifier, &one.resolved, &one.local, &one.file].map(Clone::clone);
        seen.insert((one.name.clone(), one.kind.map(|kind| kind.name()), texts))
    });
    let mut importer = Importer::new(&member.folder);
    importer.name.clone_from(&member.name);
    importer.license.clone_from(&member.license);
    importer.dependencies = resolved;
    for declared in declarations.unresolved(member) {
        let mut dependency = Dependency::new(&declared.requirement.name);
        dependency.specifier.clone_from(&declared.requirement.specifier);
        dependency.kind = Some(kind(declared));
        dependency.resolved = pins.resolve(declared);
        dependency.file = Some(path::relative(&project.folder, &declared.file));
        importer.dependencies.push(dependency);
    }
    importer.dependencies.sort_by(|a, b| (&a.name, a.kind).cmp(&(&b.name, b.kind)));
    importer
}

fn files_read(project: &Project, lockfiles: &[Lockfile<'_>]) -> Vec<String> {
    let (whole, broken): (Vec<_>, Vec<_>) = lockfiles.iter().partition(|lockfile| lockfile.lock.is_some());
    let mut left_out: HashSet<&String> = broken.iter().map(|lockfile| &lockfile.file).collect();
    let manifests = project.members.iter().flat_map(|member| member.files_read.iter().chain(member.hashed.keys()));
    let files = whole.iter().map(|lockfile| &lockfile.file).chain(manifests);
    files.filter(|file| left_out.insert(file)).map(|file| path::relative(&project.folder, file)).collect()
}

/// Why indirect packages may be missing although a lockfile was read.
fn gap<'a>(project: &'a Project, lockfiles: &[Lockfile<'_>], declarations: &Declarations<'a>) -> Option<String> {
    lockfiles.iter().find(|lockfile| lockfile.lock.is_some())?;
    if let Some(broken) = lockfiles.iter().find(|lockfile| lockfile.lock.is_none()) {
        return Some(format!("{} could not be read", broken.file));
    }
    let unlocked = project.members.iter().find_map(|member| {
        declarations.unresolved(member).find(|one| member.name.as_ref() != Some(&one.requirement.name))
    });
    if let Some(unlocked) = unlocked {
        return Some(format!("nothing locks {}, which {} declares", unlocked.requirement.name, unlocked.file));
    }
    lockfiles.iter().find_map(|lockfile| Some(format!("{} leaves out {}", lockfile.file, lockfile.omitted.first()?)))
}

/// Why even direct packages may be missing: only a build can tell them, and no lockfile was made from one.
fn computed_dependencies(project: &Project, lockfiles: &[Lockfile<'_>]) -> Option<String> {
    let whole = lockfiles.iter().filter(|lockfile| lockfile.lock.is_some());
    let locked: HashSet<&String> = whole.flat_map(|lockfile| lockfile.binding_sources.iter().copied()).collect();
    project.members.iter().find_map(|member| {
        let field = member.unread_field?;
        let file = path::join(&member.folder, PYPROJECT);
        (!locked.contains(&file)).then(|| format!("{file} leaves `{field}` to its build, which is not run"))
    })
}
