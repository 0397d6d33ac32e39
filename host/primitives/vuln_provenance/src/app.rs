//! One project's graph, indexed for the question "what leads here?".

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::sync::Arc;

use codegenie_document::graph::{Dependency, Importer, Project};
use codegenie_sdk::path;

use crate::provenance::Declaration;
use crate::subject::Subject;

/// Over all the chains of one answer. Without it, they could be quadratic in the graph.
const MAX_LINKS: usize = 100_000;

pub(crate) struct App {
    pub(crate) project: Project,
    ids: Vec<String>,
    places: HashMap<String, usize>,
    dependents: Vec<Vec<usize>>,
    /// For each package, the manifests that declare it.
    declarations: Vec<Vec<Declaration>>,
    /// By the key of its real name, the importer and dependency of each declaration that nothing locks.
    unlocked: HashMap<String, Vec<(usize, usize)>>,
}

/// All that leads to one package.
#[derive(Default)]
pub(crate) struct Ways {
    pub(crate) dev: Option<bool>,
    /// Whether the graph says that it is direct.
    pub(crate) direct: Option<bool>,
    /// The file that lists it.
    pub(crate) listed_in: String,
    /// The shortest from each direct dependency, those that ship first.
    pub(crate) chains: Vec<Vec<String>>,
    /// In the order of their chains.
    pub(crate) declarations: Vec<Declaration>,
    /// How many more chains there are.
    pub(crate) left_out: usize,
}

impl App {
    pub(crate) fn new(project: Project) -> Self {
        let ids: Vec<String> = project.packages.iter().map(|package| package.id()).collect();
        let places: HashMap<String, usize> = ids.iter().cloned().zip(0..).collect();
        let mut dependents = vec![Vec::new(); ids.len()];
        for (parent, package) in project.packages.iter().enumerate() {
            for &child in package.known_dependencies().iter().filter_map(|id| places.get(id)) {
                dependents[child].push(parent);
            }
        }
        Self {
            declarations: declarations(&project, &places),
            unlocked: unlocked(&project),
            project,
            ids,
            places,
            dependents,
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

    /// One search, backwards from the package, gives the shortest way from everything.
    pub(crate) fn ways_to(&self, subject: &Subject) -> Option<Ways> {
        let target = *self.places.get(&subject.to_string()).filter(|_| subject.ecosystem == self.project.ecosystem)?;
        let mut next = HashMap::from([(target, None)]);
        let mut pending = VecDeque::from([(target, 1)]);
        let mut starts = Vec::new();
        while let Some((place, length)) = pending.pop_front() {
            starts.extend(
                self.declarations[place].first().map(|best| (shipping_rank(best.dev), length, &self.ids[place], place)),
            );
            for &parent in &self.dependents[place] {
                next.entry(parent).or_insert_with(|| {
                    pending.push_back((parent, length + 1));
                    Some(place)
                });
            }
        }
        starts.sort_unstable();

        let package = &self.project.packages[target];
        let (listed_in, _line) = self.project.listing(package);
        let mut ways = Ways { dev: package.dev, direct: package.direct, listed_in, ..Ways::default() };
        let mut links = 0;
        for (_, length, _, start) in starts {
            links += length;
            if links > MAX_LINKS && start != target && !ways.chains.is_empty() {
                ways.left_out += 1;
                continue;
            }
            let chain = std::iter::successors(Some(start), |place| next[place]);
            ways.chains.push(chain.map(|place| self.ids[place].clone()).collect());
            ways.declarations.extend(self.declarations[start].iter().cloned());
        }
        Some(ways)
    }
}

/// What ships sorts before what may, and that before what doesn't.
fn shipping_rank(dev: Option<bool>) -> (bool, bool) {
    (dev == Some(true), dev.is_none())
}

fn declarations(project: &Project, places: &HashMap<String, usize>) -> Vec<Vec<Declaration>> {
    let by_importers = project
        .declared()
        .filter_map(|(importer, one)| Some((one.resolved.as_ref()?, project.manifest(importer, one), one.is_dev())));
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
