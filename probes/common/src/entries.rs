//! The entries that every lockfile format is read into, the way from them to a package graph, and what they lack.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_facts::graph::{Dependency, DependencyType, Importer, LocalFolder, Origin, Package, Project, Source};
use codegenie_sdk::text::excerpt;
use codegenie_sdk::{Confidence, Report};

use crate::address::after_user;

use crate::{FastMap, sorted};

/// How many unmet dependencies are named for one lockfile.
const MAX_UNMET: usize = 50;

/// A place in [`Entries::entries`].
pub type EntryId = usize;

/// A lockfile's entries as it lists them: one package may have several.
#[derive(Debug, Default)]
pub struct Entries {
    /// The entries.
    pub entries: Vec<Entry>,
    /// The licence of each entry that has one.
    pub licenses: FastMap<EntryId, String>,
}

/// One entry of a lockfile.
#[derive(Debug)]
pub struct Entry {
    /// What it stands for.
    pub target: Target,
    /// What is installed for it.
    pub edges: Vec<EntryId>,
}

/// What an [`Entry`] stands for.
#[derive(Clone, Debug)]
pub enum Target {
    /// Something fetched.
    Package(Locked),
    /// A folder, by its path in the repository. One outside it keeps the path as written.
    Folder(String),
}

impl Target {
    /// The folder that `written` leads to from `base`.
    pub fn folder(base: &str, written: &str) -> Self {
        Self::Folder(codegenie_sdk::path::resolve(base, written).unwrap_or_else(|| written.to_owned()))
    }

    /// A twin for a further entry of the same package, which adds only edges.
    pub fn without_origins(&self) -> Self {
        match self {
            Self::Package(Locked { name, version, source, .. }) => Self::Package(Locked {
                name: name.clone(),
                version: version.clone(),
                source: *source,
                origins: Vec::new(),
                install_script: false,
            }),
            folder => folder.clone(),
        }
    }
}

/// A package, as one entry describes it.
#[derive(Clone, Debug)]
pub struct Locked {
    /// Its real name.
    pub name: String,
    /// Its version, or else its reference.
    pub version: String,
    /// The kind of place that it comes from.
    pub source: Source,
    /// Its addresses and hashes.
    pub origins: Vec<Origin>,
    /// Whether the lockfile says that it runs an install script.
    pub install_script: bool,
}

impl Locked {
    /// `name@version`.
    pub fn id(&self) -> String {
        [&self.name, "@", &self.version].concat()
    }
}

/// A dependency that a manifest declares, with the entry that the lockfile gives it.
#[derive(Debug)]
pub struct Declared {
    /// Its name in the manifest, which may be an alias.
    pub name: String,
    /// What the manifest asks for.
    pub specifier: Option<String>,
    /// The section that declares it.
    pub kind: DependencyType,
    /// Whether it is needed outside development.
    pub runtime: bool,
    /// What it resolves to. Several entries stand for one package with different extras.
    pub entries: Vec<EntryId>,
    /// The file that declares it, from the project's folder, where that need not be the usual manifest.
    pub file: Option<String>,
}

impl Entries {
    /// Adds an entry that has no edges yet.
    pub fn add(&mut self, target: Target) -> EntryId {
        self.entries.push(Entry { target, edges: Vec::new() });
        self.entries.len() - 1
    }

    /// The package of an entry.
    pub fn package(&self, entry: EntryId) -> Option<&Locked> {
        match &self.entries[entry].target {
            Target::Package(package) => Some(package),
            Target::Folder(_) => None,
        }
    }

    /// The public form of a declaration: once for each distinct thing that it resolves to.
    fn dependencies(&self, declared: &Declared) -> Vec<Dependency> {
        let targets = sorted(declared.entries.iter().map(|&entry| match &self.entries[entry].target {
            Target::Package(package) => (Some(package.id()), None),
            Target::Folder(folder) => (None, Some(folder.clone())),
        }));
        let dependency = |(resolved, local)| {
            let mut dependency = Dependency::new(&declared.name);
            dependency.specifier.clone_from(&declared.specifier);
            dependency.kind = Some(declared.kind);
            dependency.resolved = resolved;
            dependency.local = local;
            dependency.file.clone_from(&declared.file);
            dependency
        };
        if targets.is_empty() { vec![dependency((None, None))] } else { targets.into_iter().map(dependency).collect() }
    }

    /// Which entries the runtime declarations lead to. An importer's folder is a dead end, since its
    /// own declarations, not its lockfile entry, say what it needs at run time.
    fn needed_at_runtime<'a>(
        &self,
        declared: impl Iterator<Item = &'a Declared>,
        is_importer: impl Fn(&str) -> bool,
    ) -> Vec<bool> {
        let mut reached = vec![false; self.entries.len()];
        let mut pending: Vec<EntryId> =
            declared.filter(|declared| declared.runtime).flat_map(|declared| declared.entries.clone()).collect();
        while let Some(id) = pending.pop() {
            let Entry { target, edges } = &self.entries[id];
            if !std::mem::replace(&mut reached[id], true)
                && !matches!(target, Target::Folder(folder) if is_importer(folder))
            {
                pending.extend(edges);
            }
        }
        reached
    }

    /// Walks the entries, then merges those of one package. `importers` come without `dependencies`,
    /// and the project accounts for no file yet.
    pub fn publish(mut self, path: &str, lockfile: Option<&str>, importers: Vec<(Importer, Vec<Declared>)>) -> Project {
        let importer_folders = sorted(importers.iter().map(|(importer, _)| importer.path.clone()));
        let is_importer = |folder: &str| importer_folders.binary_search_by(|known| known.as_str().cmp(folder)).is_ok();
        let declared = || importers.iter().flat_map(|(_, declared)| declared);
        let runtime = self.needed_at_runtime(declared(), is_importer);
        let mut direct = vec![false; self.entries.len()];
        for &id in declared().flat_map(|declared| &declared.entries) {
            direct[id] = true;
        }

        let mut project = Project::new(path);
        project.lockfile = lockfile.map(str::to_owned);
        project.files = Some(Vec::new());
        for (mut importer, declared) in importers {
            importer.dependencies = declared.iter().flat_map(|declared| self.dependencies(declared)).collect();
            project.importers.push(importer);
        }

        let ids: Vec<Option<String>> = (0..self.entries.len()).map(|id| self.package(id).map(Locked::id)).collect();
        let mut packages = Vec::with_capacity(ids.len());
        let mut folders = BTreeMap::<String, Vec<String>>::new();
        for (id, Entry { target, edges }) in self.entries.into_iter().enumerate() {
            let others = edges.into_iter().filter(|&edge| ids[edge] != ids[id]);
            let dependencies: Vec<String> = others.filter_map(|edge| ids[edge].clone()).collect();
            match target {
                Target::Package(Locked { name, version, source, origins, install_script }) => {
                    let mut package = Package::new(name, version);
                    package.source = Some(source);
                    package.direct = Some(direct[id]);
                    package.dev = Some(!runtime[id]);
                    package.origins = origins;
                    package.license = self.licenses.remove(&id);
                    package.dependencies = Some(dependencies);
                    package.install_script = install_script.then_some(true);
                    packages.push(package);
                }
                Target::Folder(folder) if dependencies.is_empty() || is_importer(&folder) => {}
                Target::Folder(folder) => folders.entry(folder).or_default().extend(dependencies),
            }
        }
        project.packages = merged(packages);
        project.local_folders =
            folders.into_iter().map(|(path, needs)| LocalFolder::new(path, sorted(needs))).collect();
        project
    }
}

/// One package for each `name@version`, sorted.
pub fn merged(mut packages: Vec<Package>) -> Vec<Package> {
    packages.sort_by(|a, b| (&a.name, &a.version).cmp(&(&b.name, &b.version)));
    packages.dedup_by(|twin, kept| {
        let is_same = (&twin.name, &twin.version) == (&kept.name, &kept.version);
        if is_same {
            kept.absorb(std::mem::take(twin));
        }
        is_same
    });
    for package in &mut packages {
        package.tidy();
    }
    packages
}

/// A declaration that a lockfile lacks, or locks outside its range.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unmet {
    /// The file that declares it, from the repository's root.
    pub manifest: String,
    /// Its name and range, as the ecosystem joins them.
    pub wanted: String,
    /// The line of the file that the diagnostic is about.
    pub line: Option<u32>,
}

/// Warns of each one alone, in words that depend on no other: `diff` takes a new message for a new fault, so a list
/// would make mending one look like breaking the rest. `lockfile` is what a message about `file` calls the lockfile.
pub fn report_unmet(report: &mut Report, file: &str, lockfile: &str, unmet: impl IntoIterator<Item = Unmet>) {
    const ID: &str = "lockfile.out_of_date";
    let unmet: BTreeSet<Unmet> = unmet.into_iter().collect();
    for Unmet { manifest, wanted, line } in unmet.iter().take(MAX_UNMET) {
        let message = format!("{lockfile} lacks what {manifest} declares: {}", excerpt(&without_secrets(wanted)));
        report.warn(ID, (file, *line), message).lower(Confidence::Low);
    }
    if unmet.len() > MAX_UNMET {
        report.warn(ID, file, format!("{lockfile} lacks more than the {MAX_UNMET} dependencies that are named"));
    }
}

/// Drops the user and the query of an address in `wanted`, but for a query that names a git reference.
fn without_secrets(wanted: &str) -> String {
    let Some((start, rest)) = wanted.split_once("://") else { return wanted.to_owned() };
    let rest = after_user(rest);
    let names_reference = |query: &str| ["branch=", "tag=", "rev="].iter().any(|key| query.starts_with(key));
    let rest = rest.split_once('?').filter(|(_, query)| !names_reference(query)).map_or(rest, |(place, _)| place);
    format!("{start}://{rest}")
}
