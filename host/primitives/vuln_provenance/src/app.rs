//! One project's graph, indexed for the question "what leads here?".

use std::collections::{BTreeSet, HashMap, VecDeque};

use codegenie_report::graph::{Dependency, Importer, Project};
use codegenie_sdk::path;

use crate::provenance::Declaration;
use crate::subject::{Family, Subject};
use crate::versions;

/// Over all the chains of one answer. Without it, they could be quadratic in the graph.
const MAX_LINKS: usize = 100_000;

pub(crate) struct App {
    pub(crate) project: Project,
    pub(crate) family: Family,
    ids: Vec<String>,
    places: HashMap<String, usize>,
    dependents: Vec<Vec<usize>>,
    /// For each package, the manifests that declare it.
    declarations: Vec<Vec<Declaration>>,
    /// By real name, the importer and dependency of each declaration that nothing locks.
    unlocked: HashMap<String, Vec<(usize, usize)>>,
}

/// All that leads to one package.
#[derive(Default)]
pub(crate) struct Ways {
    pub(crate) dev: bool,
    /// The shortest from each direct dependency, the best first.
    pub(crate) chains: Vec<Vec<String>>,
    /// In the order of their chains.
    pub(crate) declarations: Vec<Declaration>,
    /// How many more chains there are.
    pub(crate) left_out: usize,
}

impl App {
    pub(crate) fn new(project: Project) -> Self {
        let family = Family::from(project.ecosystem);
        let ids: Vec<String> = project.packages.iter().map(|package| package.id()).collect();
        let places: HashMap<String, usize> = ids.iter().cloned().zip(0..).collect();
        let (mut dependents, mut declarations) = (vec![Vec::new(); ids.len()], vec![Vec::new(); ids.len()]);
        for (parent, package) in project.packages.iter().enumerate() {
            package
                .dependencies
                .iter()
                .filter_map(|id| places.get(id))
                .for_each(|&child| dependents[child].push(parent));
        }

        let by_importers = project.declared().filter_map(|(importer, one)| {
            Some((one.resolved.as_ref()?, project.manifest(importer, one), one.kind == "dev"))
        });
        let by_folders = project.local_folders.iter().flat_map(|folder| {
            let manifest = path::join(&folder.path, project.ecosystem.manifest_name());
            folder.dependencies.iter().map(move |id| (id, manifest.clone(), false))
        });
        for (id, manifest_path, dev) in by_importers.chain(by_folders) {
            if let Some(&place) = places.get(id) {
                let dev = dev || project.packages[place].dev;
                declarations[place].push(Declaration { manifest_path, package: id.clone(), dev });
            }
        }
        for own in &mut declarations {
            own.sort_by_cached_key(|one| (one.dev, path::depth(&one.manifest_path), one.manifest_path.clone()));
            own.dedup();
        }

        let mut unlocked: HashMap<String, Vec<(usize, usize)>> = HashMap::new();
        for (member, importer) in project.importers.iter().enumerate() {
            for (line, one) in importer.dependencies.iter().enumerate() {
                // A peer that a lockfile leaves out is not installed.
                if one.resolved.is_none() && one.local.is_none() && !(one.kind == "peer" && project.is_locked()) {
                    unlocked.entry(family.normalised(one.unaliased().0)).or_default().push((member, line));
                }
            }
        }
        Self { project, family, ids, places, dependents, declarations, unlocked }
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
            (name, specifier.and_then(|specifier| versions::pinned(&self.family, specifier)))
        });
        locked.chain(declared).map(|(name, version)| Subject::new(self.family.clone(), name, version)).collect()
    }

    /// The declarations that nothing locks, and that could bring `subject` in.
    pub(crate) fn unlocked(&self, subject: &Subject) -> Vec<(&Importer, &Dependency)> {
        let named = self.unlocked.get(&subject.name).filter(|_| subject.family == self.family).into_iter().flatten();
        let fits = |(_, one): &(&Importer, &Dependency)| match (&subject.version, one.unaliased().1) {
            (Some(version), specifier) => versions::admits(&self.family, specifier, version),
            (None, specifier) => specifier.is_none_or(|specifier| versions::pinned(&self.family, specifier).is_none()),
        };
        named.map(|place| self.declaration(place)).filter(fits).collect()
    }

    pub(crate) fn locks(&self, subject: &Subject) -> bool {
        subject.family == self.family && self.places.contains_key(&subject.to_string())
    }

    /// One search, backwards from the package, gives the shortest way from everything.
    pub(crate) fn ways_to(&self, subject: &Subject) -> Option<Ways> {
        let target = *self.places.get(&subject.to_string()).filter(|_| subject.family == self.family)?;
        let mut next = HashMap::from([(target, None)]);
        let (mut pending, mut starts) = (VecDeque::from([(target, 1)]), Vec::new());
        while let Some((place, length)) = pending.pop_front() {
            starts.extend(self.declarations[place].first().map(|best| (length, best.dev, &self.ids[place], place)));
            for &parent in &self.dependents[place] {
                next.entry(parent).or_insert_with(|| {
                    pending.push_back((parent, length + 1));
                    Some(place)
                });
            }
        }
        starts.sort_unstable();

        let (mut ways, mut links) = (Ways { dev: self.project.packages[target].dev, ..Ways::default() }, 0);
        for (length, _, _, start) in starts {
            links += length;
            if links > MAX_LINKS && !ways.chains.is_empty() {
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
