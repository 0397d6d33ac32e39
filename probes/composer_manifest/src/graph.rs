//! Turns a lockfile, or a manifest alone, into a project.

use std::collections::BTreeSet;

use codegenie_probe_common::sorted;
use codegenie_sdk::graph::{Dependency, DependencyType, Importer, LocalFolder, Origin, Package, Project};
use codegenie_sdk::path;

use crate::lockfile::{Entry, Lockfile};
use crate::manifest::{ComposerJson, Manifests, Requirement, is_virtual};
use crate::{LOCKFILE, MANIFEST, constraint};

/// What a lockfile lists. Without a manifest, nothing says which packages are direct.
pub(crate) fn locked(folder: &str, lock: &Lockfile, manifest: Option<&ComposerJson>) -> Project {
    let mut project = Project::new(folder);
    project.files = Some(vec![LOCKFILE.to_owned()]);
    // One outside the repository stays as it is written.
    let folder_of = |entry: &Entry| {
        entry.folder.as_ref().map(|written| path::resolve(folder, written).unwrap_or_else(|| written.clone()))
    };
    if let Some(manifest) = manifest {
        let mut importer = importer(folder, manifest);
        for requirement in &manifest.requirements {
            let mut targets = sorted(lock.entries_for(&requirement.name).map(|one| (one.package_id(), folder_of(one))));
            if targets.is_empty() {
                targets.push((None, None));
            }
            importer
                .dependencies
                .extend(targets.into_iter().map(|(resolved, local)| dependency(requirement, resolved, local)));
        }
        project.importers.push(importer);
    }

    let declared = project.importers.iter().flat_map(|importer| &importer.dependencies);
    let direct: BTreeSet<&String> = declared.flat_map(|dependency| &dependency.resolved).collect();
    for entry in &lock.entries {
        let needed = entry.needs.iter().flat_map(|need| lock.entries_for(&need.name));
        let needs = sorted(needed.filter(|other| other.name != entry.name).filter_map(Entry::package_id));
        if let Some(folder) = folder_of(entry) {
            project.local_folders.push(LocalFolder::new(folder, needs));
            continue;
        }
        let mut package = Package::new(&entry.name, &entry.version);
        package.source = entry.source;
        package.direct = manifest.map(|_| direct.contains(&package.id()));
        package.dev = Some(entry.is_dev);
        package.origins.clone_from(&entry.origins);
        package.dependencies = Some(needs);
        package.install_script = Some(entry.is_plugin);
        package.license.clone_from(&entry.license);
        package.stands_for = entry.stands_for.iter().filter(|name| !is_virtual(name)).cloned().collect();
        project.packages.push(package);
    }
    merge_repeats(&mut project.packages);
    project
}

/// What the manifest in `folder` declares. Only an exact version makes a package.
pub(crate) fn declared(folder: &str, manifests: &Manifests) -> Project {
    let mut project = Project::new(folder);
    project.files = Some(Vec::new());
    let Some(manifest) = manifests.in_folder(folder) else { return project };
    let local_folder = manifests.local_folders(folder);
    let mut importer = importer(folder, manifest);
    for requirement in &manifest.requirements {
        let local = local_folder(&requirement.name).cloned();
        let version = constraint::exact(&requirement.constraint).filter(|_| local.is_none());
        let package = version.map(|version| pinned(requirement, version));
        importer.dependencies.push(dependency(requirement, package.as_ref().map(Package::id), local));
        project.packages.extend(package);
    }
    project.importers.push(importer);
    merge_repeats(&mut project.packages);
    project
}

fn pinned(requirement: &Requirement, version: &str) -> Package {
    let mut origin = Origin::new(None, None, requirement.line);
    origin.file = Some(MANIFEST.to_owned());
    let mut package = Package::new(&requirement.name, version);
    package.direct = Some(true);
    package.dev = Some(requirement.kind == DependencyType::Dev);
    package.origins.push(origin);
    package
}

fn importer(folder: &str, manifest: &ComposerJson) -> Importer {
    let mut importer = Importer::new(folder);
    importer.name.clone_from(&manifest.name);
    importer.license.clone_from(&manifest.license);
    importer.scripts.clone_from(&manifest.scripts);
    let names = manifest.stands_for.iter().filter(|name| Some(*name) != manifest.name.as_ref() && !is_virtual(name));
    importer.stands_for = names.cloned().collect();
    importer
}

fn dependency(requirement: &Requirement, resolved: Option<String>, local: Option<String>) -> Dependency {
    let mut dependency = Dependency::new(&requirement.name);
    dependency.specifier = Some(requirement.constraint.clone());
    dependency.kind = Some(requirement.kind);
    dependency.resolved = resolved;
    dependency.local = local;
    dependency
}

fn merge_repeats(packages: &mut Vec<Package>) {
    packages.sort_by(|a, b| (&a.name, &a.version).cmp(&(&b.name, &b.version)));
    packages.dedup_by(|repeat, kept| {
        let is_same = (&repeat.name, &repeat.version) == (&kept.name, &kept.version);
        if is_same {
            kept.absorb(std::mem::take(repeat));
        }
        is_same
    });
    for package in packages {
        package.tidy();
    }
}
