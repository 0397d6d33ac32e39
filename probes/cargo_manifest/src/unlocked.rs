//! Gives what a workspace declares, where it has no lockfile that can be read.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_sdk::graph::{Dependency, DependencyType, Origin, Package, Project, Source};
use codegenie_sdk::path;
use semver::Version;

use crate::crates::{Crates, Group};
use crate::declaration::{Declaration, Place};
use crate::manifest;

/// Leaves out the packages named in `locked`, which another project lists for it.
pub(crate) fn project(crates: &Crates, group: &Group, locked: Option<&BTreeSet<String>>) -> Project {
    let mut project = Project::new(group.folder);
    project.files = Some(Vec::new());
    let mut packages = BTreeMap::<String, Package>::new();
    for &folder in &group.members {
        let file = path::relative(group.folder, &path::join(folder, manifest::FILE));
        let mut importer = crates.importer(folder);
        for declaration in crates.manifest(folder).into_iter().flat_map(|manifest| &manifest.declarations) {
            if locked.is_some_and(|locked| locked.contains(&declaration.request.package)) {
                continue;
            }
            // Its real name, since no lockfile tells what an alias stands for.
            let mut dependency = Dependency::new(&declaration.request.package);
            dependency.specifier = declaration.request.specifier();
            dependency.kind = Some(declaration.kind);
            dependency.local = declaration.request.folder().map(str::to_owned);
            if let Some(package) = pinned(declaration, &file) {
                dependency.resolved = Some(package.id());
                packages.entry(package.id()).and_modify(|known| known.absorb(package.clone())).or_insert(package);
            }
            importer.dependencies.push(dependency);
        }
        project.importers.push(importer);
    }
    project.packages = packages.into_values().collect();
    for package in &mut project.packages {
        package.tidy();
    }
    project
}

/// Only `=1.2.3` is exact: to Cargo, `1.2.3` and `=1.2` are ranges.
fn pinned(declaration: &Declaration, file: &str) -> Option<Package> {
    let request = &declaration.request;
    let version = request.version.as_deref()?.trim().strip_prefix('=')?.trim_start();
    Version::parse(version).ok()?;
    let (source, address) = match &request.place {
        Place::Registry => (Source::Registry, None),
        Place::Git(source) => {
            let (repository, reference) = source.split_once('?').unwrap_or((source, ""));
            let commit = reference.strip_prefix("rev=").map_or(String::new(), |commit| format!("#{commit}"));
            (Source::Git, Some(format!("{repository}{commit}")))
        }
        Place::Folder(_) => return None,
    };
    let mut origin = Origin::new(address, None, declaration.line);
    origin.file = Some(file.to_owned());
    let mut package = Package::new(&request.package, version);
    package.source = Some(source);
    package.direct = Some(true);
    package.dev = Some(declaration.kind == DependencyType::Dev);
    package.origins.push(origin);
    Some(package)
}
