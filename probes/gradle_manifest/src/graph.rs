//! Turns what was read of one build into its project.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use codegenie_probe_common::sorted;
use codegenie_sdk::graph::{Dependency, DependencyType, Importer, Origin, Package, Project, Role, Source, Unlisted};
use codegenie_sdk::path;

use crate::builds::Build;
use crate::catalog::{Accessors, Catalog};
use crate::coordinate::{Coordinate, Plugin, is_for_tests};
use crate::lockfile::{Lockfile, Scope};
use crate::locks::Locks;
use crate::script::{Declaration, Notation, Script};

/// What came of a script's declarations.
#[derive(Default)]
pub(crate) struct Added {
    /// The line of the first accessor that stands for nothing known.
    pub(crate) first_unread: Option<u32>,
    /// The names that the lockfile should have, and lacks.
    pub(crate) stale: Vec<String>,
}

pub(crate) struct Builder {
    project: Project,
    files: BTreeSet<String>,
    importers: BTreeMap<String, Importer>,
    packages: BTreeMap<String, Package>,
}

/// A coordinate, and the file and line that hold it.
struct Listing<'a> {
    coordinate: &'a Coordinate,
    file: &'a str,
    line: u32,
}

impl Builder {
    pub(crate) fn new(build: &Build) -> Self {
        let lockfiles = build.modules.iter().flat_map(|(_, module)| &module.lockfiles);
        let mut project = Project::new(&build.root);
        project.lockfile = lockfiles.min_by_key(|file| Scope::of(file)).map(|file| path::relative(&build.root, file));
        let importers = build.modules.iter().map(|(folder, _)| (folder.clone(), Importer::new(folder))).collect();
        Self { project, files: BTreeSet::new(), importers, packages: BTreeMap::new() }
    }

    pub(crate) fn account_for(&mut self, file: &str) {
        self.files.insert(self.relative(file));
    }

    /// A build with no lockfile needs no reason.
    pub(crate) fn mark_incomplete(&mut self, reason: String) {
        if self.project.lockfile.is_some() {
            self.project.incomplete.get_or_insert(reason);
        }
    }

    pub(crate) fn mark_unread(&mut self, script: &str, locks: &Locks) {
        if locks.usual_file().is_none() {
            self.mark_incomplete(format!("nothing locks what {script} declares"));
        }
    }

    pub(crate) fn add_lockfile(&mut self, file: &str, lock: &Lockfile) {
        self.account_for(file);
        for entry in &lock.entries {
            self.add_package(Package::new(&entry.name, &entry.version), entry.dev, file, entry.line);
        }
    }

    /// Every library counts, used or not.
    pub(crate) fn add_catalog(&mut self, catalog: &Catalog) {
        self.account_for(&catalog.file);
        self.add_plugins(&catalog.file, &catalog.plugins);
        let root = self.project.path.clone();
        for library in &catalog.libraries {
            let listing = Listing { coordinate: &library.coordinate, file: &catalog.file, line: library.line };
            let dependency = self.add_unlocked(&listing, None);
            self.declare(&root, dependency);
        }
    }

    pub(crate) fn add_script(&mut self, file: &str, script: &Script, accessors: &Accessors, locks: &Locks) -> Added {
        let folder = path::parent(file);
        if let Some(importer) = self.importers.get_mut(folder) {
            importer.name = importer.name.take().or_else(|| script.root_name.clone());
        }
        self.add_plugins(file, &script.plugins);
        let mut added = Added::default();
        for declaration in &script.declarations {
            let listings = match &declaration.notation {
                Notation::Library(coordinate) => Some(vec![Listing { coordinate, file, line: declaration.line }]),
                Notation::Accessor(accessor) => listings_of(accessor, accessors),
                Notation::Module(module) => {
                    self.add_module(file, declaration, module);
                    continue;
                }
            };
            if listings.is_none() {
                added.first_unread.get_or_insert(declaration.line);
            }
            for listing in listings.iter().flatten() {
                let is_locked = self.add_declared(file, declaration, listing, locks);
                if !is_locked && declaration.always_applies && locks.covers(&declaration.configuration) {
                    added.stale.push(listing.coordinate.name.clone());
                }
            }
        }
        Added { stale: sorted(added.stale), ..added }
    }

    pub(crate) fn finish(mut self) -> Project {
        let is_locked = self.project.lockfile.as_ref().is_some_and(|file| Scope::of(file) == Scope::Code);
        let declared = || self.importers.values().flat_map(|importer| &importer.dependencies);
        if !is_locked && declared().any(|dependency| dependency.kind.is_none()) {
            self.mark_incomplete("only what its scripts need is locked".to_owned());
        }
        let declared = self.importers.values().flat_map(|importer| &importer.dependencies);
        let direct: BTreeSet<&String> = declared.flat_map(|dependency| &dependency.resolved).collect();
        for (id, mut package) in self.packages {
            // A plugin can declare any of the rest.
            package.direct = direct.contains(&id).then_some(true);
            package.tidy();
            self.project.packages.push(package);
        }
        self.project.importers = self.importers.into_values().collect();
        self.project.importers.sort_by_key(|importer| path::depth(&importer.path));
        self.project.files = Some(self.files.into_iter().collect());
        self.project
    }

    fn add_plugins(&mut self, file: &str, plugins: &[Plugin]) {
        let tools = plugins.iter().map(|one| Unlisted::new(file, &one.id, one.version.clone(), Role::Tool));
        self.project.unlisted.extend(sorted(tools));
    }

    /// Links a declaration to its module's lockfile, and says whether that has it. If not, it counts as declared.
    fn add_declared(&mut self, script: &str, declaration: &Declaration, listing: &Listing, locks: &Locks) -> bool {
        let folder = path::parent(script);
        let name = &listing.coordinate.name;
        let versions = locks.versions_for(declaration, name);
        for version in &versions {
            let mut dependency = self.dependency(listing.coordinate, script);
            dependency.kind = Some(kind(declaration));
            dependency.resolved = Some([name, "@", version].concat());
            self.declare(folder, dependency);
        }
        if versions.is_empty() {
            // What a catalog holds is for any module to use, so one use can't show that only tests need it.
            let dev = (listing.file == script).then(|| is_for_tests(&declaration.configuration));
            let mut dependency = self.add_unlocked(listing, dev);
            dependency.kind = Some(kind(declaration));
            self.declare(folder, dependency);
            self.mark_incomplete(format!("nothing locks {name}, which {script} declares"));
        }
        !versions.is_empty()
    }

    /// An exact version is a package of the file that holds it.
    fn add_unlocked(&mut self, listing: &Listing, dev: Option<bool>) -> Dependency {
        let mut dependency = self.dependency(listing.coordinate, listing.file);
        if let Some(version) = &listing.coordinate.version.exact {
            let package = Package::new(&listing.coordinate.name, version);
            dependency.resolved = Some(package.id());
            self.add_package(package, dev, listing.file, listing.line);
        }
        dependency
    }

    /// The settings may put a module in any folder. Its packages count there, so only the link is lost.
    fn add_module(&mut self, script: &str, declaration: &Declaration, module: &str) {
        let base = if module.starts_with(':') { &self.project.path } else { path::parent(script) };
        let folder = path::resolve(base, &module.trim_start_matches(':').replace(':', "/"));
        let Some(folder) = folder.filter(|folder| self.importers.contains_key(folder)) else { return };
        let mut dependency = Dependency::new(module);
        dependency.kind = Some(kind(declaration));
        dependency.local = Some(folder);
        dependency.file = Some(self.relative(script));
        self.declare(path::parent(script), dependency);
    }

    fn add_package(&mut self, mut package: Package, dev: Option<bool>, file: &str, line: u32) {
        let mut origin = Origin::new(None, None, line);
        origin.file = Some(self.relative(file));
        package.origins.push(origin);
        package.dev = dev;
        package.source = Some(Source::Registry);
        match self.packages.entry(package.id()) {
            Entry::Occupied(mut known) => known.get_mut().absorb(package),
            Entry::Vacant(place) => drop(place.insert(package)),
        }
    }

    fn dependency(&self, coordinate: &Coordinate, file: &str) -> Dependency {
        let mut dependency = Dependency::new(&coordinate.name);
        dependency.specifier.clone_from(&coordinate.version.written);
        dependency.file = Some(self.relative(file));
        dependency
    }

    fn declare(&mut self, folder: &str, dependency: Dependency) {
        self.importers.entry(folder.to_owned()).or_insert_with(|| Importer::new(folder)).dependencies.push(dependency);
    }

    fn relative(&self, file: &str) -> String {
        path::relative(&self.project.path, file)
    }
}

fn listings_of<'a>(accessor: &str, accessors: &Accessors<'a>) -> Option<Vec<Listing<'a>>> {
    let (name, alias) = accessor.split_once('.')?;
    let catalog = *accessors.get(name)?;
    let libraries = catalog.libraries_of(alias)?;
    Some(libraries.map(|one| Listing { coordinate: &one.coordinate, file: &catalog.file, line: one.line }).collect())
}

fn kind(declaration: &Declaration) -> DependencyType {
    if is_for_tests(&declaration.configuration) { DependencyType::Dev } else { DependencyType::Runtime }
}
