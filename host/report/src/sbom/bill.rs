//! Collects the components of all projects, one for each purl or folder.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use codegenie_document::Ecosystem;
use codegenie_document::graph::{Package, Project, Source};
use codegenie_sdk::path;

use super::component::{Component, Occurrence};

#[derive(Default)]
pub(super) struct Bill {
    components: BTreeMap<String, Component>,
    /// The references of all projects and their members.
    pub(super) members: BTreeSet<String>,
    /// The first reference of each package, by the one that all spellings of its name share.
    spellings: HashMap<String, String>,
}

/// The references of one project's packages, by `name@version`.
struct References(HashMap<String, String>);

impl References {
    fn of<'a>(&'a self, ids: &'a [String]) -> impl Iterator<Item = String> {
        ids.iter().filter_map(|id| self.0.get(id).cloned())
    }
}

impl Bill {
    pub(super) fn of(projects: &[Project]) -> Self {
        let members = projects
            .iter()
            .flat_map(|project| project.importers.iter().map(|one| folder_reference(project, &one.path)));
        let mut bill = Self { members: members.collect(), ..Self::default() };
        for project in projects {
            let references = References(
                project.packages.iter().map(|one| (one.id(), bill.locked_reference(project, one))).collect(),
            );
            bill.add_packages(project, &references);
            bill.add_folders(project, &references);
            bill.add_unlocked(project);
        }
        bill
    }

    /// By reference.
    pub(super) fn components(&self) -> impl Iterator<Item = &Component> {
        self.components.values()
    }

    fn component(&mut self, reference: String, name: &str, version: Option<&str>) -> &mut Component {
        self.components.entry(reference).or_insert_with_key(|reference| Component {
            reference: reference.clone(),
            purl: reference.starts_with("pkg:").then(|| reference.clone()),
            name: name.to_owned(),
            version: version.filter(|version| !version.is_empty()).map(str::to_owned),
            ..Component::default()
        })
    }

    fn folder(&mut self, project: &Project, folder: &str, name: &str) -> &mut Component {
        self.component(folder_reference(project, folder), name, None)
    }

    /// A package from outside a registry says where it is from, so that it isn't taken for the registry's.
    fn locked_reference(&mut self, project: &Project, package: &Package) -> String {
        let key = match package.source {
            Some(Source::Git) => Some("vcs_url"),
            Some(Source::Tarball) => Some("download_url"),
            Some(Source::Registry) | None => None,
        };
        let address = package.origins.iter().find_map(|origin| origin.resolved.as_deref());
        self.package_reference(project, &package.name, Some(&package.version), key.zip(address))
    }

    /// Where letter case doesn't matter, the first project's spelling stands for all.
    fn package_reference(
        &mut self,
        project: &Project,
        name: &str,
        version: Option<&str>,
        qualifier: Option<(&str, &str)>,
    ) -> String {
        let shared = reference_as_spelt(project, &project.ecosystem.key(name), version, qualifier);
        self.spellings.entry(shared).or_insert_with(|| reference_as_spelt(project, name, version, qualifier)).clone()
    }

    fn add_packages(&mut self, project: &Project, references: &References) {
        for package in &project.packages {
            let component = self.component(references.0[&package.id()].clone(), &package.name, Some(&package.version));
            component.add_use(package.dev);
            component.add_license(package.license.as_deref());
            component.hashes.append(&mut project.ecosystem.hashes(package));
            component
                .occurrences
                .extend(project.listings(package).into_iter().map(|(location, line)| Occurrence { location, line }));
            if let Some(dependencies) = &package.dependencies {
                component.depend_on(references.of(dependencies));
            }
        }
    }

    fn add_folders(&mut self, project: &Project, references: &References) {
        let libraries = self.local_libraries(project);
        let reference =
            |folder: &String| libraries.get(folder).cloned().unwrap_or_else(|| folder_reference(project, folder));
        for importer in &project.importers {
            let component = self.folder(project, &importer.path, importer.name.as_ref().unwrap_or(&importer.path));
            component.add_use(Some(false));
            component.add_license(importer.license.as_deref());
            component.depend_on(importer.dependencies.iter().flat_map(|one| references.of(one.resolved.as_slice())));
            component.depend_on(importer.dependencies.iter().flat_map(|one| &one.local).map(reference));
        }
        for (_, dependency) in project.declared() {
            if let Some(folder) = &dependency.local {
                self.component(reference(folder), &dependency.name, None).add_use(dependency.is_dev());
            }
        }
        for folder in &project.local_folders {
            let component = self.component(reference(&folder.path), &folder.path, None);
            component.depend_on(references.of(&folder.dependencies));
            if libraries.contains_key(&folder.path) {
                let place = Some(("file_name", folder.path.as_str()));
                component.purl = Ecosystem::generic().purl(path::file_name(&folder.path), None, place);
            }
        }
    }

    /// By folder, the references of its path dependencies that are not its members. What they need is not
    /// direct, so they are libraries, and stand apart from the same folder as another project's member.
    fn local_libraries<'a>(&self, project: &'a Project) -> HashMap<&'a String, String> {
        let own: BTreeSet<&String> = project.importers.iter().map(|importer| &importer.path).collect();
        let folders = project.local_folders.iter().map(|folder| &folder.path).filter(|folder| !own.contains(folder));
        let reference = |folder: &String| match folder_reference(project, folder) {
            taken if self.members.contains(&taken) => format!("{taken} for {}", project.path),
            free => free,
        };
        folders.map(|folder| (folder, reference(folder))).collect()
    }

    fn add_unlocked(&mut self, project: &Project) {
        // A peer is for whoever uses the package to supply.
        for (importer, dependency) in project.unlocked().filter(|(_, one)| one.local.is_none() && !one.is_peer()) {
            let (name, specifier) = dependency.unaliased();
            let version = specifier.and_then(|specifier| project.ecosystem.pinned(specifier));
            let reference = self.package_reference(project, name, version, None);
            let component = self.component(reference.clone(), name, version);
            component.add_use(dependency.is_dev());
            component.occurrences.insert(Occurrence { location: project.manifest(importer, dependency), line: None });
            self.folder(project, &importer.path, &importer.path).depend_on([reference]);
        }
    }
}

pub(super) fn folder_reference(project: &Project, folder: &str) -> String {
    format!("folder:{}:{folder}", project.ecosystem.name)
}

/// Its purl, unless its name allows none.
fn reference_as_spelt(project: &Project, name: &str, version: Option<&str>, qualifier: Option<(&str, &str)>) -> String {
    let without_purl = || format!("package:{}:{name}@{}", project.ecosystem.name, version.unwrap_or_default());
    project.ecosystem.purl(name, version, qualifier).unwrap_or_else(without_purl)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use codegenie_document::graph::{Dependency, Importer};
    use serde_json::json;

    use super::*;

    /// Each package's reference and number of occurrences, where every name is locked and declared in its own project.
    fn listed(folding: &str, names: &[&str]) -> Vec<(String, usize)> {
        let ecosystem: Arc<Ecosystem> =
            Arc::new(serde_json::from_value(json!({"name": "nest", "folding": folding})).unwrap());
        let project = |name: &&str| {
            let mut locked = Dependency::new(*name);
            locked.resolved = Some(format!("{name}@1"));
            let mut importer = Importer::new(*name);
            importer.dependencies = vec![locked, Dependency::new(*name)];
            let empty = Project::empty(Arc::clone(&ecosystem), (*name).to_owned());
            Project { importers: vec![importer], packages: vec![Package::new(*name, "1")], ..empty }
        };
        let bill = Bill::of(&names.iter().map(project).collect::<Vec<_>>());
        let mut needed = bill.components().flat_map(|one| one.dependencies.iter().flatten());
        assert!(needed.all(|reference| bill.components.contains_key(reference)));
        let packages = bill.components().filter(|one| !one.is_application());
        packages.map(|one| (one.reference.clone(), one.occurrences.len())).collect()
    }

    #[test]
    fn two_spellings_are_one_component_where_case_does_not_matter() {
        let merged = [("pkg:nest/Acme.Json".to_owned(), 2), ("pkg:nest/Acme.Json@1".to_owned(), 2)];
        assert_eq!(listed("caseless", &["Acme.Json", "acme.json"]), merged);
        assert_eq!(listed("exact", &["Acme.Json", "acme.json"]).len(), 4);
    }
}
