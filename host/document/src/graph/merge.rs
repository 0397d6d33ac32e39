//! Turns the graphs of any number of probes into one project for each ecosystem and folder.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::sync::Arc;

use codegenie_facts::graph::{self as given, Dependency, DependencyType, Graph, Importer, Package, split_id};

use super::files::resolve;
use super::project::Project;
use crate::ecosystem::{Ecosystem, Folding};

/// By ecosystem, and then in the order given.
pub(crate) fn merge(graphs: Vec<(Arc<Ecosystem>, Graph)>) -> Vec<Project> {
    let mut projects = Vec::new();
    for (ecosystem, graph) in graphs {
        projects.extend(graph.projects.into_iter().map(|project| from_root(Arc::clone(&ecosystem), project)));
    }
    let mut projects = merged_by(projects, |project| (Arc::clone(&project.ecosystem), project.path.clone()), absorb);
    for project in &mut projects {
        respell(project);
        project.packages = merged_by(std::mem::take(&mut project.packages), Package::id, Package::absorb);
        for package in &mut project.packages {
            package.tidy();
        }
        project.importers = merged_by(std::mem::take(&mut project.importers), |one| one.path.clone(), absorb_importer);
    }
    projects.sort_by(|a, b| a.ecosystem.cmp(&b.ecosystem));
    projects
}

/// Keeps the first item of each key, which takes in the later ones.
fn merged_by<T, K: Hash + Eq>(items: Vec<T>, key: impl Fn(&T) -> K, absorb: impl Fn(&mut T, T)) -> Vec<T> {
    let mut places = HashMap::with_capacity(items.len());
    let mut merged: Vec<T> = Vec::with_capacity(items.len());
    for item in items {
        match places.entry(key(&item)) {
            Entry::Occupied(place) => absorb(&mut merged[*place.get()], item),
            Entry::Vacant(place) => {
                place.insert(merged.len());
                merged.push(item);
            }
        }
    }
    merged
}

fn from_root(ecosystem: Arc<Ecosystem>, mut project: given::Project) -> Project {
    let path = resolve(".", &project.path);
    let lists = |name: &String, package: &Package| {
        package.origins.is_empty()
            || package.origins.iter().any(|one| one.file.as_ref().is_none_or(|file| file == name))
    };
    let was_read =
        |name: &String| project.packages.iter().any(|one| lists(name, one)) || project.accounted_files().contains(name);
    let is_locked = project.lockfile.as_ref().is_some_and(was_read);
    if project.importers.is_empty() {
        project.importers.extend(importer_of_direct_packages(&project));
    }

    let declaring = project.importers.iter_mut().flat_map(|one| &mut one.dependencies);
    let declaring = declaring.flat_map(|one| [&mut one.file, &mut one.inherited_from, &mut one.version_file]);
    let listing = project.packages.iter_mut().flat_map(|one| &mut one.origins).map(|one| &mut one.file);
    for file in declaring.chain(listing).chain([&mut project.lockfile]).flatten() {
        *file = resolve(&path, file);
    }
    for checksum in project.packages.iter_mut().flat_map(|one| &mut one.checksums) {
        checksum.file = resolve(&path, &checksum.file);
    }
    for importer in &mut project.importers {
        let locals = importer.dependencies.iter_mut().flat_map(|one| &mut one.local);
        for folder in locals.chain([&mut importer.path]) {
            *folder = resolve(".", folder);
        }
    }
    for folder in &mut project.local_folders {
        folder.path = resolve(".", &folder.path);
    }
    let given::Project {
        lockfile,
        incomplete,
        importers,
        packages,
        local_folders,
        overrides,
        other_sources,
        unlisted,
        ..
    } = project;
    Project {
        ecosystem,
        path,
        lockfile,
        is_locked,
        incomplete,
        importers,
        packages,
        local_folders,
        overrides,
        other_sources,
        unlisted,
    }
}

fn importer_of_direct_packages(project: &given::Project) -> Option<Importer> {
    let mut importer = Importer::new(&project.path);
    for package in project.packages.iter().filter(|package| package.direct == Some(true)) {
        let mut dependency = Dependency::new(&package.name);
        dependency.resolved = Some(package.id());
        dependency.kind = package.dev.map(|dev| if dev { DependencyType::Dev } else { DependencyType::Runtime });
        importer.dependencies.push(dependency);
    }
    (!importer.dependencies.is_empty()).then_some(importer)
}

fn absorb(project: &mut Project, mut other: Project) {
    if project.lockfile.is_none() {
        project.lockfile.clone_from(&other.lockfile);
    }
    if other.lockfile != project.lockfile {
        for package in &mut other.packages {
            if package.origins.is_empty() {
                package.origins.push(given::Origin::default());
            }
            for origin in package.origins.iter_mut().filter(|origin| origin.file.is_none()) {
                origin.file.clone_from(&other.lockfile);
            }
        }
    }
    // One probe's lockfile says nothing of what another found only declared.
    let unlocked = [&*project, &other].into_iter().find_map(|one| one.gap().map(str::to_owned));
    project.is_locked |= other.is_locked;
    project.incomplete = unlocked;
    project.importers.append(&mut other.importers);
    project.packages.append(&mut other.packages);
    project.local_folders.append(&mut other.local_folders);
    project.overrides.append(&mut other.overrides);
    project.other_sources.append(&mut other.other_sources);
    project.unlisted.append(&mut other.unlisted);
}

fn absorb_importer(importer: &mut Importer, other: Importer) {
    importer.name = importer.name.take().or(other.name);
    importer.license = importer.license.take().or(other.license);
    importer.scripts.extend(other.scripts);
    importer.dependencies.extend(other.dependencies);
    importer.stands_for.extend(other.stands_for);
}

/// Gives every spelling of a name that of its first package.
fn respell(project: &mut Project) {
    let ecosystem = &project.ecosystem;
    if ecosystem.folding == Folding::Exact {
        return;
    }
    let mut spellings: HashMap<String, String> = HashMap::new();
    let mut spelling = |name: &str| {
        spellings
            .entry(ecosystem.key(name).into_owned())
            .or_insert_with(|| ecosystem.canonical(name).into_owned())
            .clone()
    };
    for package in &mut project.packages {
        package.name = spelling(&package.name);
    }
    let of_packages = project.packages.iter_mut().flat_map(|one| &mut one.dependencies).flatten();
    let of_folders = project.local_folders.iter_mut().flat_map(|one| &mut one.dependencies);
    let of_importers =
        project.importers.iter_mut().flat_map(|one| &mut one.dependencies).flat_map(|one| &mut one.resolved);
    for id in of_packages.chain(of_folders).chain(of_importers) {
        if let (name, Some(version)) = split_id(id) {
            *id = format!("{}@{version}", spelling(name));
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::ecosystems::tests::built_in;
    use crate::graph::Chains;

    fn merged(ecosystem: &str, projects: &[Value]) -> Vec<Project> {
        let graph = |project| serde_json::from_value(json!({"projects": [project]})).unwrap();
        merge(projects.iter().map(|project| (built_in().named(ecosystem), graph(project))).collect())
    }

    #[test]
    fn without_importers_chains_start_at_the_direct_packages() {
        let packages = json!([
            {"name": "plug", "version": "1", "direct": true, "dependencies": ["mime@2"]},
            {"name": "mime", "version": "2"},
        ]);
        let project = &merged("hex", &[json!({"path": "./app/", "lockfile": "mix.lock", "packages": packages})])[0];
        assert_eq!(Chains::of(project).to("mime@2"), ["plug@1", "mime@2"]);
        assert_eq!(project.listing(&project.packages[1]), ("app/mix.lock".to_owned(), None));
        assert!(project.is_locked && project.has_unknown_scope());
    }

    #[test]
    fn two_graphs_of_one_folder_share_their_packages_however_each_spells_them() {
        let one = json!({"path": ".", "lockfile": "a.lock", "packages": [
            {"name": "Polly.Core", "version": "8", "dev": true, "origins": [{"line": 3}]},
        ]});
        let other = json!({"path": ".", "lockfile": "b.lock", "packages": [
            {"name": "App", "version": "1", "direct": true, "dependencies": ["POLLY.core@8"]},
            {"name": "polly.core", "version": "8", "dev": false},
        ]});
        let [project] = &merged("nuget", &[one, other])[..] else { panic!() };
        let [shared, _] = &project.packages[..] else { panic!() };
        assert_eq!(shared.dev, Some(false));
        assert_eq!(project.listings(shared), [("b.lock".to_owned(), None), ("a.lock".to_owned(), Some(3))]);
        assert_eq!(Chains::of(project).to("Polly.Core@8"), ["App@1", "Polly.Core@8"]);
    }
}
