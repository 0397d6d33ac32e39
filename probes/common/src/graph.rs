//! The package graph that every lockfile format is read into, and the raw artifact made from it.

use std::collections::BTreeMap;
use std::rc::Rc;

use schemars::JsonSchema;
use serde::Serialize;

use crate::sorted;

/// A place in [`Graph::entries`].
pub type EntryId = usize;

/// A lockfile's entries as it lists them: one package may have several.
#[derive(Debug, Default)]
pub struct Graph {
    /// The entries.
    pub entries: Vec<Entry>,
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
}

/// The package graph of every project.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Graphs {
    /// The primary project first.
    pub projects: Vec<ProjectGraph>,
}

/// The package graph of one project.
#[derive(Debug, Serialize, JsonSchema)]
pub struct ProjectGraph {
    /// The project's folder.
    pub path: String,
    /// The name of the lockfile that the packages come from.
    pub lockfile: Option<String>,
    /// The project and its members, with or without a lockfile.
    pub importers: Vec<Importer>,
    /// One for each distinct real `name@version`. Bundled and unreachable ones count; local folders don't.
    pub packages: Vec<Package>,
    /// Local dependencies that are no members, where the lockfile says what they depend on.
    pub local_folders: Vec<LocalFolder>,
}

/// The project itself, or one of its members.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Importer {
    /// Its folder.
    pub path: String,
    /// Its name.
    pub name: Option<String>,
    /// Its scripts, as written.
    pub scripts: BTreeMap<String, String>,
    /// What it declares.
    pub dependencies: Vec<Dependency>,
}

/// A declared dependency.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Dependency {
    /// Its name in the manifest, which may be an alias.
    pub name: String,
    /// What the manifest asks for.
    pub specifier: Option<String>,
    /// The section that declares it.
    #[serde(rename = "type")]
    pub kind: DependencyType,
    /// The `name@version` that the lockfile gives it.
    pub resolved: Option<String>,
    /// Its folder, where it is one.
    pub local: Option<String>,
}

/// The section of a manifest that declares a dependency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum DependencyType {
    Runtime,
    Dev,
    Optional,
    Peer,
}

/// A locked package.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Package {
    /// Its real name, never an alias.
    pub name: String,
    /// Without peer or patch suffixes. Where the lockfile has none for a git or tarball package, its reference.
    pub version: String,
    /// The kind of place that it comes from. If any copy is from outside a registry, that copy's.
    pub source: Source,
    /// Whether the project or a member declares it.
    pub direct: bool,
    /// Whether it is out of reach of every runtime, optional and peer dependency of the project and its members.
    pub dev: bool,
    /// Each distinct address and hash under which the lockfile lists it.
    pub origins: Vec<Origin>,
    /// The `name@version` of what is installed for it.
    pub dependencies: Vec<Rc<str>>,
    /// Goes into the slice, where a format that doesn't record it can say so.
    #[serde(skip)]
    pub install_script: bool,
}

/// The kind of place that a package comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Source {
    Registry,
    Tarball,
    Git,
}

/// One listing of a package.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Origin {
    /// The address that it is fetched from.
    pub resolved: Option<String>,
    /// Its hash, as written.
    pub integrity: Option<String>,
    /// The first line of the lockfile that lists it this way.
    pub line: u32,
}

/// A folder that something depends on.
#[derive(Debug, Serialize, JsonSchema)]
pub struct LocalFolder {
    /// The folder.
    pub path: String,
    /// The `name@version` of what is installed for it.
    pub dependencies: Vec<Rc<str>>,
}

impl Graph {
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
        let dependency = |(resolved, local)| Dependency {
            name: declared.name.clone(),
            specifier: declared.specifier.clone(),
            kind: declared.kind,
            resolved,
            local,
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

    /// Walks the entries, then merges those of one package. `importers` come without `dependencies`.
    pub fn publish(
        self,
        path: &str,
        lockfile: Option<&str>,
        importers: Vec<(Importer, Vec<Declared>)>,
    ) -> ProjectGraph {
        let importer_folders = sorted(importers.iter().map(|(importer, _)| importer.path.clone()));
        let is_importer = |folder: &str| importer_folders.binary_search_by(|known| known.as_str().cmp(folder)).is_ok();
        let declared = || importers.iter().flat_map(|(_, declared)| declared);
        let runtime = self.needed_at_runtime(declared(), is_importer);
        let mut direct = vec![false; self.entries.len()];
        declared().flat_map(|declared| &declared.entries).for_each(|&id| direct[id] = true);

        let importers = importers.into_iter().map(|(importer, declared)| Importer {
            dependencies: declared.iter().flat_map(|declared| self.dependencies(declared)).collect(),
            ..importer
        });
        let importers = importers.collect();

        let ids: Vec<Option<Rc<str>>> = (0..self.entries.len()).map(|id| Some(self.package(id)?.id().into())).collect();
        let (mut packages, mut folders) = (Vec::with_capacity(ids.len()), BTreeMap::<String, Vec<Rc<str>>>::new());
        for (id, Entry { target, edges }) in self.entries.into_iter().enumerate() {
            let others = edges.into_iter().filter(|&edge| ids[edge] != ids[id]);
            let dependencies: Vec<Rc<str>> = others.filter_map(|edge| ids[edge].clone()).collect();
            match target {
                Target::Package(Locked { name, version, source, origins, install_script }) => {
                    packages.push(Package {
                        name,
                        version,
                        source,
                        direct: direct[id],
                        dev: !runtime[id],
                        origins,
                        dependencies,
                        install_script,
                    });
                }
                Target::Folder(folder) if dependencies.is_empty() || is_importer(&folder) => {}
                Target::Folder(folder) => folders.entry(folder).or_default().extend(dependencies),
            }
        }
        ProjectGraph {
            path: path.to_owned(),
            lockfile: lockfile.map(str::to_owned),
            importers,
            packages: merged(packages),
            local_folders: folders
                .into_iter()
                .map(|(path, needs)| LocalFolder { path, dependencies: sorted(needs) })
                .collect(),
        }
    }
}

fn merged(mut packages: Vec<Package>) -> Vec<Package> {
    packages.sort_by(|a, b| (&a.name, &a.version).cmp(&(&b.name, &b.version)));
    packages.dedup_by(|twin, kept| {
        let same = (&twin.name, &twin.version) == (&kept.name, &kept.version);
        if same {
            kept.source = kept.source.max(twin.source);
            kept.direct |= twin.direct;
            kept.dev &= twin.dev;
            kept.install_script |= twin.install_script;
            kept.origins.append(&mut twin.origins);
            kept.dependencies.append(&mut twin.dependencies);
        }
        same
    });
    for package in &mut packages {
        package.dependencies = sorted(std::mem::take(&mut package.dependencies));
        package.origins.sort();
        package
            .origins
            .dedup_by(|later, first| (&later.resolved, &later.integrity) == (&first.resolved, &first.integrity));
        package.origins.sort_by_key(|origin| origin.line);
    }
    packages
}
