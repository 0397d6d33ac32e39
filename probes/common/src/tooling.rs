//! The graph of what files merely name, as workflows do actions and Dockerfiles do images.

use codegenie_facts::graph::{Dependency, DependencyType, Importer, Origin, Package, Project};

use crate::entries::merged;

/// One mention.
pub struct Mention<'a> {
    /// The file that has it.
    pub file: &'a str,
    /// What is named.
    pub name: &'a str,
    /// Its tag, ref or digest.
    pub version: &'a str,
    /// The digest that it is pinned to.
    pub digest: Option<&'a str>,
}

/// One project at the root, in which each is a direct dependency of that `kind`. None if there is no mention.
pub fn project<'a>(mentions: impl Iterator<Item = Mention<'a>>, kind: DependencyType) -> Option<Project> {
    let mut project = Project::new(".");
    let mut importer = Importer::new(".");
    for Mention { file, name, version, digest } in mentions {
        let mut origin = Origin::default();
        origin.file = Some(file.to_owned());
        origin.integrity = digest.map(str::to_owned);

        let mut package = Package::new(name, version);
        package.direct = Some(true);
        package.dev = Some(kind == DependencyType::Dev);
        package.origins.push(origin);

        let mut dependency = Dependency::new(name);
        dependency.kind = Some(kind);
        dependency.resolved = Some(package.id());
        dependency.file = Some(file.to_owned());
        importer.dependencies.push(dependency);
        project.packages.push(package);
    }
    importer.dependencies.sort_by(|a, b| (&a.resolved, &a.file).cmp(&(&b.resolved, &b.file)));
    importer.dependencies.dedup_by(|a, b| (&a.resolved, &a.file) == (&b.resolved, &b.file));
    project.importers.push(importer);
    project.packages = merged(project.packages);
    Some(project).filter(|project| !project.packages.is_empty())
}
