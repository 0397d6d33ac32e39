//! One project's graph, indexed for the question "what leads here?".

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use codegenie_document::graph::{Dependency, Importer, Package, Project};
use codegenie_sdk::path;

use crate::chains::{ChainIndex, Omitted, Start};
use crate::provenance::Declaration;
use crate::subject::Subject;

pub(crate) struct App {
    pub(crate) project: Project,
    ids: Vec<String>,
    places: HashMap<String, usize>,
    chains: ChainIndex,
    /// For each package, the manifests that declare it.
    declarations: Vec<Vec<Declaration>>,
    /// By the key of its real name, the importer and dependency of each declaration that nothing locks.
    unlocked: HashMap<String, Vec<(usize, usize)>>,
    /// By a manifest and the key of a name, the other file that sets the version which it declares.
    version_files: HashMap<(String, String), String>,
}

/// All that leads to one package.
#[derive(Default)]
pub(crate) struct Ways {
    pub(crate) dev: Option<bool>,
    /// Whether the graph says that it is direct.
    pub(crate) direct: Option<bool>,
    /// Whether its file says what each package needs.
    pub(crate) has_edges: bool,
    /// The file that lists it.
    pub(crate) listed_in: String,
    /// The shortest from each direct dependency, those that ship first.
    pub(crate) chains: Vec<Vec<String>>,
    /// In the order of their chains.
    pub(crate) declarations: Vec<Declaration>,
    pub(crate) omitted: Omitted,
}

impl App {
    pub(crate) fn new(project: Project) -> Self {
        let ids: Vec<String> = project.packages.iter().map(|package| package.id()).collect();
        let places: HashMap<String, usize> = ids.iter().cloned().zip(0..).collect();
        let declarations = declarations(&project, &places);
        let dependencies = project
            .packages
            .iter()
            .map(|package| package.known_dependencies().iter().filter_map(|id| places.get(id).copied()).collect());
        Self {
            chains: ChainIndex::new(dependencies.collect(), starts(&ids, &declarations)),
            declarations,
            unlocked: unlocked(&project),
            version_files: version_files(&project),
            project,
            ids,
            places,
        }
    }

    fn declaration(&self, &(member, line): &(usize, usize)) -> (&Importer, &Dependency) {
        let importer = &self.project.importers[member];
        (importer, &importer.dependencies[line])
    }

    /// Every package that is locked or declared.
    pub(crate) fn subjects(&self) -> BTreeSet<Subject> {
        let locked = self.project.packages.iter().map(|one| (one.name.as_str(), Some(one.version.as_str())));
        let declared = self.unlocked.values().flatten().map(|place| {
            let (name, specifier) = self.declaration(place).1.unaliased();
            (name, specifier.and_then(|specifier| self.project.ecosystem.pinned(specifier)))
        });
        locked
            .chain(declared)
            .map(|(name, version)| Subject::new(Arc::clone(&self.project.ecosystem), name, version))
            .collect()
    }

    /// The declarations that nothing locks, and that could bring `subject` in.
    pub(crate) fn unlocked(&self, subject: &Subject) -> Vec<(&Importer, &Dependency)> {
        let named = self
            .unlocked
            .get(&*subject.ecosystem.key(&subject.name))
            .filter(|_| subject.ecosystem == self.project.ecosystem)
            .into_iter()
            .flatten();
        let fits = |(_, one): &(&Importer, &Dependency)| match (&subject.version, one.unaliased().1) {
            (Some(version), specifier) => self.project.ecosystem.admits(specifier, version),
            (None, specifier) => specifier.is_none_or(|specifier| self.project.ecosystem.pinned(specifier).is_none()),
        };
        named.map(|place| self.declaration(place)).filter(fits).collect()
    }

    pub(crate) fn locks(&self, subject: &Subject) -> bool {
        subject.ecosystem == self.project.ecosystem && self.places.contains_key(&subject.to_string())
    }

    /// Whether it locks `subject`, or declares what could bring it in.
    pub(crate) fn has(&self, subject: &Subject) -> bool {
        self.locks(subject) || !self.unlocked(subject).is_empty()
    }

    /// The other file that sets the version of `subject` for `manifest`.
    pub(crate) fn version_file(&self, manifest: &str, subject: &Subject) -> Option<&String> {
        self.version_files.get(&(manifest.to_owned(), subject.ecosystem.key(&subject.name).into_owned()))
    }

    /// The place of the package with this `name@version`.
    pub(crate) fn place_of(&self, id: &str) -> Option<usize> {
        self.places.get(id).copied()
    }

    /// The package before the one at `place`, on the first of its chains.
    pub(crate) fn parent(&self, place: usize) -> Option<usize> {
        self.chains.parent(place)
    }

    /// Whatever else needs the package at `place`, one chain that ships settles what the graph leaves open.
    pub(crate) fn is_dev(&self, place: usize) -> Option<bool> {
        let by_chain = || self.first_declaration(self.chains.start(place)?)?.dev.filter(|dev| !dev);
        self.project.packages[place].dev.or_else(by_chain)
    }

    /// The first manifest that declares the package at `place`.
    pub(crate) fn first_declaration(&self, place: usize) -> Option<&Declaration> {
        self.declarations[place].first()
    }

    /// Every declaration that nothing locks, in the order of the manifests.
    pub(crate) fn all_unlocked(&self) -> Vec<(&Importer, &Dependency)> {
        let places: BTreeSet<&(usize, usize)> = self.unlocked.values().flatten().collect();
        places.into_iter().map(|place| self.declaration(place)).collect()
    }

    /// For one of so many `answers` about this project.
    pub(crate) fn ways_to(&self, subject: &Subject, answers: usize) -> Option<Ways> {
        let target = *self.places.get(&subject.to_string()).filter(|_| subject.ecosystem == self.project.ecosystem)?;
        let (chains, omitted) = self.chains.chains_to(target, answers);
        let package = &self.project.packages[target];
        let (listed_in, _line) = self.project.listing(package);
        let has_edges = package.dependencies.is_some();
        let mut ways =
            Ways { dev: self.is_dev(target), direct: package.direct, has_edges, listed_in, omitted, ..Ways::default() };
        for chain in chains {
            ways.chains.push(chain.places.iter().map(|&place| self.ids[place].clone()).collect());
            ways.declarations.extend_from_slice(&self.declarations[chain.places[0]][..chain.declarations]);
        }
        Some(ways)
    }
}

/// What ships sorts before what may, and that before what doesn't.
pub(crate) fn shipping_rank(dev: Option<bool>) -> (bool, bool) {
    (dev == Some(true), dev.is_none())
}

/// For each package, how it ranks as the start of a chain, if a manifest declares it.
fn starts(ids: &[String], declarations: &[Vec<Declaration>]) -> Vec<Option<Start>> {
    let mut direct: Vec<usize> = (0..ids.len()).filter(|&place| !declarations[place].is_empty()).collect();
    direct.sort_by_key(|&place| &ids[place]);
    let mut starts = vec![None; ids.len()];
    for (order, place) in direct.into_iter().enumerate() {
        let own = &declarations[place];
        starts[place] = Some(Start { rank: shipping_rank(own[0].dev), order, declarations: own.len() });
    }
    starts
}

fn declarations(project: &Project, places: &HashMap<String, usize>) -> Vec<Vec<Declaration>> {
    let by_importers = project.declared().filter_map(|(importer, one)| {
        let id = one.resolved.as_ref()?;
        let is_own = !is_copied(project, one, &project.packages[*places.get(id)?]);
        is_own.then(|| (id, written_in(project, importer, one), one.is_dev()))
    });
    let by_folders = project
        .local_folders
        .iter()
        .flat_map(|folder| folder.dependencies.iter().map(|id| (id, project.manifest_in(&folder.path), None)));
    let mut declarations = vec![Vec::new(); project.packages.len()];
    for (id, manifest_path, declared_dev) in by_importers.chain(by_folders) {
        if let Some(&place) = places.get(id) {
            let dev = declared_dev.max(project.packages[place].dev);
            declarations[place].push(Declaration { manifest_path, package: id.clone(), dev });
        }
    }
    for own in &mut declarations {
        own.sort_by_cached_key(|one| {
            (shipping_rank(one.dev), path::depth(&one.manifest_path), one.manifest_path.clone())
        });
        own.dedup();
    }
    declarations
}

fn unlocked(project: &Project) -> HashMap<String, Vec<(usize, usize)>> {
    let mut unlocked: HashMap<String, Vec<(usize, usize)>> = HashMap::new();
    for (member, importer) in project.importers.iter().enumerate() {
        for (line, one) in importer.dependencies.iter().enumerate() {
            // A peer that a lockfile leaves out is not installed.
            if one.resolved.is_none() && one.local.is_none() && !(one.is_peer() && project.is_locked) {
                unlocked.entry(project.ecosystem.key(one.unaliased().0).into_owned()).or_default().push((member, line));
            }
        }
    }
    unlocked
}

/// The file in which a dependency is written, which a parent's is for each of its modules.
pub(crate) fn written_in(project: &Project, importer: &Importer, dependency: &Dependency) -> String {
    dependency.inherited_from.clone().unwrap_or_else(|| project.manifest(importer, dependency))
}

/// Whether one lockfile only repeats `package` from another, which says for itself what needs it.
fn is_copied(project: &Project, dependency: &Dependency, package: &Package) -> bool {
    let lists = |file| package.origins.iter().any(|one| one.file.as_ref().or(project.lockfile.as_ref()) == Some(file));
    dependency.inherited_from.as_ref().is_some_and(lists)
}

fn version_files(project: &Project) -> HashMap<(String, String), String> {
    let files = project.declared().filter_map(|(importer, one)| {
        let file = one.version_file.clone()?;
        Some(((written_in(project, importer, one), project.ecosystem.key(&one.name).into_owned()), file))
    });
    files.collect()
}

/// The versions that a declaration allows, unless it leaves them to a file outside the repository, or to no one.
pub(crate) fn stated(specifier: Option<&str>) -> Option<&str> {
    specifier.filter(|specifier| !specifier.contains('$'))
}
