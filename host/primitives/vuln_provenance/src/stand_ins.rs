//! Names that are no package of a graph, although their code may be there.

use std::collections::BTreeSet;
use std::sync::Arc;

use codegenie_document::Ecosystem;
use codegenie_document::graph::{Project, Role, Unlisted, split_id};

use crate::outcome::{Cause, Doubt};

/// A name that is declared as no package, or that a folder, a fork, a package or the project takes the place of.
pub(crate) struct StandIn {
    pub(crate) ecosystem: Arc<Ecosystem>,
    pub(crate) name: String,
    /// None if it may be at any.
    pub(crate) version: Option<String>,
    pub(crate) doubt: Doubt,
}

impl StandIn {
    fn new(project: &Project, name: &str, file: &str, claim: &str) -> Self {
        let details = format!("{claim}, which may hold any version of it");
        let doubt = Doubt::new(Cause::VersionNotJudged, details).at(file);
        Self { ecosystem: Arc::clone(&project.ecosystem), name: name.to_owned(), version: None, doubt }
    }

    fn unlisted(project: &Project, Unlisted { path, name, specifier, role, .. }: &Unlisted) -> Self {
        let role = match role {
            Role::Tool => "as a build or test tool",
            Role::Profile => "in a profile that is off by default",
            Role::Settings => "as a parent or a BOM",
        };
        let versions = specifier.as_ref().map_or(String::new(), |specifier| format!(" at `{specifier:.100}`"));
        let details = format!("`{path}` declares `{name}`{versions} {role}, which is not listed as a package");
        let version = specifier.as_deref().and_then(|specifier| project.ecosystem.pinned(specifier));
        Self {
            ecosystem: Arc::clone(&project.ecosystem),
            name: name.clone(),
            version: version.map(str::to_owned),
            doubt: Doubt::new(Cause::DeclaredNotListed, details).at(path),
        }
    }

    /// Whether it is one more use of the name, beside any package that is found.
    pub(crate) fn is_unlisted(&self) -> bool {
        self.doubt.cause == Cause::DeclaredNotListed
    }
}

pub(crate) fn of(project: &Project) -> Vec<StandIn> {
    let mut stand_ins = of_dependencies(project);
    let declared: BTreeSet<String> = stand_ins.iter().map(|one| one.name.clone()).collect();
    stand_ins.extend(of_packages(project).into_iter().filter(|one| !declared.contains(&one.name)));
    stand_ins.extend(of_importers(project));
    stand_ins.extend(project.unlisted.iter().map(|one| StandIn::unlisted(project, one)));
    stand_ins
}

/// For a name that OSV lists as a package, and no graph has.
pub(crate) fn of_toolchain(name: &str) -> Doubt {
    Doubt::new(Cause::VersionNotJudged, format!("`{name}` comes with the toolchain, whose version is not known"))
}

fn of_dependencies(project: &Project) -> Vec<StandIn> {
    let members: BTreeSet<&str> = project.importers.iter().map(|importer| importer.path.as_str()).collect();
    let key = |name| project.ecosystem.key(name);
    let stand_ins = project.declared().filter_map(|(importer, dependency)| {
        let name = dependency.unaliased().0;
        let folder = dependency.local.as_deref().filter(|folder| !members.contains(folder));
        let fork = dependency.resolved.as_deref().filter(|id| key(split_id(id).0) != key(name));
        let file = project.manifest(importer, dependency);
        Some(StandIn::new(project, name, &file, &format!("`{file}` takes `{name}` from `{}`", folder.or(fork)?)))
    });
    stand_ins.collect()
}

fn of_packages(project: &Project) -> Vec<StandIn> {
    let mut stand_ins = Vec::new();
    for package in project.packages.iter().filter(|package| !package.stands_for.is_empty()) {
        let (file, _line) = project.listing(package);
        let id = package.id();
        for name in &package.stands_for {
            stand_ins.push(StandIn::new(project, name, &file, &format!("`{file}` takes `{name}` from `{id:.200}`")));
        }
    }
    stand_ins
}

fn of_importers(project: &Project) -> impl Iterator<Item = StandIn> {
    project.importers.iter().flat_map(move |importer| {
        let file = project.manifest_in(&importer.path);
        let names = importer.stands_for.iter();
        names.map(move |name| {
            StandIn::new(project, name, &file, &format!("`{file}` takes `{name}` from its own project"))
        })
    })
}
