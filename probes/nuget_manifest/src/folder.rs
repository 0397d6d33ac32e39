//! Makes one project of a folder's project files, `packages.config` files and lockfiles.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_probe_common::{FastMap, sorted};
use codegenie_sdk::graph::{Dependency, Importer, LocalFolder, Package, Project};
use codegenie_sdk::{Confidence, Repo, Report, caps, path};

use crate::lockfile::{self, Lockfile};
use crate::msbuild::{Library, ProjectFile};
use crate::packages_config;
use crate::reference::Reference;

const USUAL_LOCKFILE: &str = "packages.lock.json";

/// A folder's files. Paths start at the repository's root.
#[derive(Debug, Default)]
pub struct Folder<'a> {
    path: &'a str,
    projects: Vec<ProjectFile>,
    configs: Vec<(&'a str, Vec<Reference>)>,
    lockfiles: Vec<&'a str>,
}

/// The folder of each project, by the name in lower case that a lockfile gives it.
pub struct ProjectFolders<'a> {
    by_name: FastMap<String, &'a str>,
    name_of_file: FastMap<String, String>,
}

/// A project while it is put together.
struct Draft {
    project: Project,
    importer: Importer,
    /// By id in lower case.
    packages: BTreeMap<String, Package>,
    local_folders: BTreeMap<String, Vec<String>>,
    files: BTreeSet<String>,
    /// By the declaring file and the name in lower case, the other file that sets a version.
    version_files: BTreeMap<(String, String), String>,
}

impl<'a> ProjectFolders<'a> {
    pub fn new(folders: &'a [Folder]) -> Self {
        let mut found = Self { by_name: FastMap::default(), name_of_file: FastMap::default() };
        for project in folders.iter().flat_map(|folder| &folder.projects) {
            let name = project.name.to_ascii_lowercase();
            found.by_name.entry(name.clone()).or_insert(path::parent(&project.path));
            found.name_of_file.insert(project.path.clone(), name);
        }
        found
    }
}

impl<'a> Folder<'a> {
    /// The folders of `files`, the highest first.
    pub fn read_all(repo: &impl Repo, report: &mut Report, library: &Library, files: &'a [String]) -> Vec<Self> {
        let mut folders = BTreeMap::new();
        for file in files {
            let path = path::parent(file);
            let folder = folders.entry((path::depth(path), path)).or_insert(Self { path, ..Self::default() });
            if file.ends_with(".json") {
                folder.lockfiles.push(file);
            } else if file.ends_with(".config") {
                let parsed = repo.read_text(file, caps::MANIFEST).and_then(|text| packages_config::parse(file, &text));
                folder.configs.extend(report.accept("packages_config", file, parsed).map(|list| (file.as_str(), list)));
            } else {
                folder.projects.extend(ProjectFile::read(repo, report, library, file));
            }
        }
        folders.into_values().collect()
    }

    /// Its project, unless every manifest is broken and there is no lockfile.
    pub fn describe(&self, repo: &impl Repo, report: &mut Report, folders: &ProjectFolders) -> Option<Project> {
        if self.projects.is_empty() && self.configs.is_empty() && self.lockfiles.is_empty() {
            return None;
        }
        let mut draft = Draft::new(self);
        let referenced = self.referenced(folders);
        let owners: FastMap<String, &ProjectFile> = self.projects.iter().map(|one| (own_lockfile(one), one)).collect();
        let mut own_locks = FastMap::default();
        let mut shared_lock = None;
        for &file in &self.lockfiles {
            let parsed = repo.read_text(file, caps::LOCKFILE).and_then(|text| Lockfile::parse(report, file, &text));
            let Some(mut lock) = report.accept(lockfile::SUBJECT, file, parsed) else {
                draft.project.incomplete = Some(format!("{} could not be read", path::file_name(file)));
                continue;
            };
            let owner = owners.get(&path::file_name(file).to_ascii_lowercase()).copied();
            let manifest = owner.or(self.projects.first()).map_or(file, |project| &project.path);
            draft.add_lock(file, manifest, &mut lock, |name| {
                referenced.get(name).or(folders.by_name.get(name)).copied()
            });
            match owner {
                Some(owner) => drop(own_locks.insert(&owner.path, (file, lock))),
                None if shared_lock.is_none() || path::file_name(file) == USUAL_LOCKFILE => {
                    shared_lock = Some((file, lock))
                }
                None => {}
            }
        }
        for project in &self.projects {
            draft.add_project_file(report, project, own_locks.get(&project.path).or(shared_lock.as_ref()));
        }
        for (file, references) in &self.configs {
            draft.account_for(file);
            draft.add_declared(report, references);
        }
        Some(draft.finish())
    }

    /// The folders that its projects refer to, by name, since two projects of a repository may share one.
    fn referenced<'b>(&'b self, folders: &'b ProjectFolders) -> FastMap<&'b str, &'b str> {
        let files = self.projects.iter().flat_map(|project| &project.project_references);
        files.filter_map(|file| Some((folders.name_of_file.get(file)?.as_str(), path::parent(file)))).collect()
    }
}

/// The name, in lower case, of the lockfile that NuGet prefers for a project that shares its folder.
fn own_lockfile(project: &ProjectFile) -> String {
    format!("packages.{}.lock.json", crate::msbuild::stem(&project.path).replace(' ', "_").to_ascii_lowercase())
}

impl Draft {
    fn new(folder: &Folder) -> Self {
        let names = || folder.lockfiles.iter().map(|file| path::file_name(file));
        let mut project = Project::new(folder.path);
        project.lockfile = names().find(|name| *name == USUAL_LOCKFILE).or(names().next()).map(str::to_owned);
        let mut importer = Importer::new(folder.path);
        importer.name = folder.projects.first().map(|project| project.name.clone());
        importer.license = folder.projects.first().and_then(|project| project.license.clone());
        Self {
            project,
            importer,
            packages: BTreeMap::new(),
            local_folders: BTreeMap::new(),
            files: BTreeSet::new(),
            version_files: BTreeMap::new(),
        }
    }

    fn account_for(&mut self, file: &str) {
        self.files.insert(path::relative(&self.project.path, file));
    }

    fn add_package(&mut self, package: Package) {
        let key = package.id().to_ascii_lowercase();
        match self.packages.get_mut(&key) {
            Some(known) => known.absorb(package),
            None => drop(self.packages.insert(key, package)),
        }
    }

    fn add_local(&mut self, name: &str, folder: &str, manifest: &str) {
        let mut dependency = Dependency::new(name);
        dependency.local = Some(folder.to_owned());
        dependency.file = Some(path::file_name(manifest).to_owned());
        self.importer.dependencies.push(dependency);
    }

    fn add_lock<'a>(
        &mut self,
        file: &str,
        manifest: &str,
        lock: &mut Lockfile,
        folder_of: impl Fn(&str) -> Option<&'a str>,
    ) {
        self.account_for(file);
        for package in lock.packages.drain(..) {
            self.add_package(package);
        }
        for direct in lock.direct.drain(..) {
            let mut dependency = Dependency::new(direct.name);
            dependency.specifier = direct.requested;
            dependency.resolved = Some(direct.id);
            dependency.file = Some(path::file_name(manifest).to_owned());
            self.importer.dependencies.push(dependency);
        }
        // A project's references flow to whatever refers to it, so each of these is the importer's.
        for locked in lock.projects.drain(..) {
            let Some(folder) = folder_of(&locked.name.to_ascii_lowercase()) else { continue };
            self.add_local(&locked.name, folder, manifest);
            self.local_folders.entry(folder.to_owned()).or_default().extend(locked.dependencies);
        }
    }

    fn add_project_file(&mut self, report: &mut Report, project: &ProjectFile, lock: Option<&(&str, Lockfile)>) {
        for file in &project.files {
            self.account_for(file);
        }
        for file in &project.project_references {
            self.add_local(crate::msbuild::stem(file), path::parent(file), &project.path);
        }
        for reference in &project.references {
            // What a lockfile calls direct is put down to the project file.
            let declaring_file = if lock.is_some() { &project.path } else { &reference.file };
            let Some(version_file) = &reference.version_file else { continue };
            let [declaring_file, version_file] =
                [declaring_file, version_file].map(|file| path::relative(&self.project.path, file));
            self.version_files.insert((declaring_file, reference.name.to_ascii_lowercase()), version_file);
        }
        let Some((lock_path, lock)) = lock else { return self.add_declared(report, &project.references) };
        for reference in project.references.iter().filter(|reference| lock.contradicts(reference)) {
            let name = path::file_name(lock_path);
            let message = format!("{name} does not lock `{}` as it is declared", reference.name);
            report.warn("lockfile.out_of_date", (&reference.file, reference.line), message).lower(Confidence::Medium);
            if !lock.requests(&reference.name) {
                self.importer
                    .dependencies
                    .push(reference.dependency(&path::relative(&self.project.path, &reference.file)));
            }
        }
    }

    fn add_declared(&mut self, report: &mut Report, references: &[Reference]) {
        for reference in references {
            if reference.has_unknown_name() {
                let message = format!("`{}` has a property that the repository does not define", reference.name);
                report
                    .warn("msbuild.name_unknown", (&reference.file, reference.line), message)
                    .lower(Confidence::Medium);
            }
            if self.project.lockfile.is_some() {
                let reason = || format!("nothing locks {}", path::file_name(&reference.file));
                self.project.incomplete.get_or_insert_with(reason);
            }
            let file = path::relative(&self.project.path, &reference.file);
            let mut dependency = reference.dependency(&file);
            if let Some(package) = reference.package(&file) {
                dependency.resolved = Some(package.id());
                self.add_package(package);
            }
            self.importer.dependencies.push(dependency);
        }
    }

    fn finish(self) -> Project {
        let Self { mut project, mut importer, packages, local_folders, files, version_files } = self;
        // Names match in any case, and an id must be spelled as its package is.
        let ids: FastMap<String, String> = packages.iter().map(|(key, package)| (key.clone(), package.id())).collect();
        let respell = |id: String| ids.get(&id.to_ascii_lowercase()).cloned().unwrap_or(id);
        for mut package in packages.into_values() {
            package.dependencies = package.dependencies.map(|needed| needed.into_iter().map(respell).collect());
            package.tidy();
            project.packages.push(package);
        }
        for (folder, needed) in local_folders {
            project.local_folders.push(LocalFolder::new(folder, sorted(needed.into_iter().map(respell))));
        }
        let mut distinct = BTreeMap::new();
        for mut one in importer.dependencies {
            one.resolved = one.resolved.map(respell);
            let name = one.local.clone().unwrap_or_else(|| one.name.to_ascii_lowercase());
            one.version_file = one.file.clone().and_then(|file| version_files.get(&(file, name.clone())).cloned());
            distinct.insert(
                (one.local.is_some(), name, one.resolved.clone(), one.specifier.clone(), one.file.clone()),
                one,
            );
        }
        importer.dependencies = distinct.into_values().collect();
        project.importers.push(importer);
        project.files = Some(files.into_iter().collect());
        project
    }
}
