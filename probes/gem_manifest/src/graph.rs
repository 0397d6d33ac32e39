//! Turns the lockfiles of one folder into its project.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use codegenie_probe_common::sorted;
use codegenie_sdk::graph::{Dependency, DependencyType, Importer, LocalFolder, Origin, Package, Project, Source};
use codegenie_sdk::path;

use crate::files::{Bundle, Gemspec};
use crate::lockfile::{Lockfile, Requirement, SourceKind, Spec};

pub(crate) struct Builder {
    project: Project,
    importer: Importer,
    /// Whether any lockfile says what is direct.
    has_declarations: bool,
    files: BTreeSet<String>,
    packages: BTreeMap<String, Package>,
    local_folders: BTreeMap<String, Vec<String>>,
}

impl Builder {
    pub(crate) fn new(folder: &str, lockfile: Option<&str>) -> Self {
        let mut project = Project::new(folder);
        project.lockfile = lockfile.map(str::to_owned);
        Self {
            project,
            importer: Importer::new(folder),
            has_declarations: false,
            files: BTreeSet::new(),
            packages: BTreeMap::new(),
            local_folders: BTreeMap::new(),
        }
    }

    pub(crate) fn account_for(&mut self, file: &str) {
        self.files.insert(file.to_owned());
    }

    pub(crate) fn mark_incomplete(&mut self, reason: String) {
        self.project.incomplete.get_or_insert(reason);
    }

    pub(crate) fn declare(&mut self, dependency: Dependency) {
        self.importer.dependencies.push(dependency);
    }

    pub(crate) fn add(&mut self, bundle: &Bundle, lock: &Lockfile) {
        self.account_for(&bundle.lockfile);
        self.has_declarations |= lock.declared.is_some();
        let declaring_file = bundle.gemfile.as_ref().unwrap_or(&bundle.lockfile);
        for requirement in lock.declared.iter().flatten() {
            self.add_declared(lock, requirement, None, declaring_file);
        }
        let mut members = Vec::new();
        for spec in &lock.specs {
            match lock.folder_of(spec).map(|written| self.folder(written)) {
                Some(folder) if folder == self.project.path => members.push(spec),
                Some(folder) => self.local_folders.entry(folder).or_default().extend(needed_by(lock, spec)),
                None => self.add_package(bundle, lock, spec),
            }
        }
        if let [only] = members[..] {
            self.importer.name.get_or_insert_with(|| only.name.to_owned());
        }
        for requirement in members.iter().flat_map(|member| &member.needs) {
            self.add_declared(lock, requirement, Some(DependencyType::Runtime), declaring_file);
        }
    }

    /// A lockfile records what the gemspec of a gem in a folder needs, and so stands for it.
    pub(crate) fn add_gemspec(&mut self, gem: &str, gemspec: &Gemspec) {
        self.files.insert(path::relative(&self.project.path, &gemspec.path));
        if self.importer.name.as_deref() == Some(gem) {
            self.importer.license.clone_from(&gemspec.license);
        }
    }

    pub(crate) fn finish(mut self) -> Project {
        let direct: BTreeSet<&String> = self.importer.dependencies.iter().flat_map(|one| &one.resolved).collect();
        for (id, mut package) in self.packages {
            package.direct = self.has_declarations.then(|| direct.contains(&id));
            package.tidy();
            self.project.packages.push(package);
        }
        if self.has_declarations {
            self.project.importers.push(self.importer);
        }
        let folders = self.local_folders.into_iter();
        self.project.local_folders = folders.map(|(folder, needs)| LocalFolder::new(folder, sorted(needs))).collect();
        self.project.other_sources = sorted(self.project.other_sources);
        self.project.files = Some(self.files.into_iter().collect());
        self.project
    }

    /// One outside the repository stays as it is written.
    fn folder(&self, written: &str) -> String {
        path::resolve(&self.project.path, written).unwrap_or_else(|| written.to_owned())
    }

    /// A name with no spec, such as `bundler` or a gem for a platform that isn't locked, adds nothing.
    fn add_declared(&mut self, lock: &Lockfile, requirement: &Requirement, kind: Option<DependencyType>, file: &str) {
        let target = |spec| (package_id(lock, spec), lock.folder_of(spec).map(|written| self.folder(written)));
        for (resolved, local) in sorted(lock.specs_named(requirement.name).map(target)) {
            if local.as_ref() == Some(&self.project.path) {
                continue;
            }
            if requirement.has_own_source && local.is_none() {
                self.project.other_sources.push(requirement.name.to_owned());
            }
            let mut dependency = Dependency::new(requirement.name);
            dependency.specifier = requirement.specifier.map(str::to_owned);
            dependency.kind = kind;
            dependency.resolved = resolved;
            dependency.local = local;
            dependency.file = (file != "Gemfile").then(|| file.to_owned());
            self.declare(dependency);
        }
    }

    fn add_package<'a>(&mut self, bundle: &Bundle, lock: &Lockfile<'a>, spec: &Spec<'a>) {
        let Some(id) = package_id(lock, spec) else { return };
        let checksum = lock.checksum_of(spec).map(|checksum| checksum.replacen("sha256=", "sha256:", 1));
        let mut origin = Origin::new(address(lock, spec), checksum, spec.line);
        origin.file = (self.project.lockfile.as_ref() != Some(&bundle.lockfile)).then(|| bundle.lockfile.clone());

        let mut package = Package::new(spec.name, spec.version());
        package.source =
            Some(if lock.source_of(spec).kind == SourceKind::Git { Source::Git } else { Source::Registry });
        package.origins.push(origin);
        package.dependencies = Some(needed_by(lock, spec));
        match self.packages.entry(id) {
            Entry::Occupied(mut known) => known.get_mut().absorb(package),
            Entry::Vacant(place) => drop(place.insert(package)),
        }
    }
}

/// `name@version`, unless the spec is no package.
fn package_id(lock: &Lockfile, spec: &Spec) -> Option<String> {
    let is_package = matches!(lock.source_of(spec).kind, SourceKind::Registry | SourceKind::Git);
    is_package.then(|| [spec.name, "@", spec.version()].concat())
}

fn needed_by(lock: &Lockfile, spec: &Spec) -> Vec<String> {
    let others = spec.needs.iter().filter(|need| need.name != spec.name);
    sorted(others.flat_map(|need| lock.specs_named(need.name)).filter_map(|needed| package_id(lock, needed)))
}

/// None where a section has several remotes, as older lockfiles allow: the gem may come from any.
fn address(lock: &Lockfile, spec: &Spec) -> Option<String> {
    let source = lock.source_of(spec);
    let [remote] = source.remotes[..] else { return None };
    Some(match (source.kind, source.revision) {
        (SourceKind::Git, Some(revision)) => format!("{remote}#{revision}"),
        (SourceKind::Git, None) => remote.to_owned(),
        _ => format!("{}/gems/{}-{}.gem", remote.trim_end_matches('/'), spec.name, spec.build),
    })
}
