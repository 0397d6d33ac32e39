//! The repository's POMs: which is whose parent, and which has what coordinates.

use codegenie_probe_common::xml::Budget;
use codegenie_probe_common::{FastMap, optional};
use codegenie_sdk::{Repo, Report, caps, path};

use crate::SUBJECT;
use crate::pom::{self, Coordinates, Pom};
use crate::properties::Lineage;

const MAX_PARENTS: usize = 32;

/// A POM's place in its [`Family`].
pub type PomId = usize;

#[derive(Debug, Default)]
pub struct Family {
    poms: Vec<Pom>,
    parents: Vec<Option<PomId>>,
    /// None for a file that could not be read.
    by_path: FastMap<String, Option<PomId>>,
    /// Each POM is here as it is written, with its properties filled in, and without its version.
    by_coordinates: FastMap<Coordinates, PomId>,
}

impl std::ops::Index<PomId> for Family {
    type Output = Pom;

    fn index(&self, id: PomId) -> &Pom {
        &self.poms[id]
    }
}

impl Family {
    /// Reads `files`, and the parents of other names that they point to.
    pub fn read(repo: &impl Repo, report: &mut Report, budget: &mut Budget, files: &[String]) -> Self {
        let mut family = Self::default();
        for file in files {
            family.load(repo, report, file);
        }
        while family.parents.len() < family.poms.len() {
            let parent = family.parent_by_path(repo, report, budget, family.parents.len());
            family.parents.push(parent);
        }
        // A version may come from a parent's properties, and a parent may be found by its version.
        family.index_coordinates(budget);
        family.link_by_coordinates();
        family.report_endless_lineages(report);
        family.infer_coordinates();
        family.index_coordinates(budget);
        family
    }

    /// The POMs that are projects, and not only parents.
    pub fn projects(&self) -> impl Iterator<Item = PomId> {
        self.ids().filter(|&id| path::file_name(&self[id].path) == pom::FILE)
    }

    pub fn ids(&self) -> std::ops::Range<PomId> {
        0..self.poms.len()
    }

    /// `id`, then its parents from the nearest up.
    pub fn ancestry(&self, id: PomId) -> impl Iterator<Item = PomId> {
        std::iter::successors(Some(id), |&id| self.parents[id]).take(MAX_PARENTS + 1)
    }

    pub fn lineage(&self, id: PomId) -> Lineage<'_> {
        Lineage(self.ancestry(id).map(|id| &self[id]).collect())
    }

    /// The POM with these coordinates. An empty version stands for any.
    pub fn find(&self, coordinates: &Coordinates) -> Option<PomId> {
        self.by_coordinates.get(coordinates).copied()
    }

    fn load(&mut self, repo: &impl Repo, report: &mut Report, file: &str) -> Option<PomId> {
        if let Some(known) = self.by_path.get(file) {
            return *known;
        }
        let text = optional(repo.read_text(file, caps::MANIFEST));
        let parsed = text.and_then(|text| text.map(|text| Pom::parse(file, &text)).transpose());
        let id = report.accept(SUBJECT, file, parsed).flatten().map(|pom| {
            self.poms.push(pom);
            self.poms.len() - 1
        });
        self.by_path.insert(file.to_owned(), id);
        id
    }

    /// The POM at `relativePath`, if it is the one that the child names.
    fn parent_by_path(
        &mut self,
        repo: &impl Repo,
        report: &mut Report,
        budget: &mut Budget,
        id: PomId,
    ) -> Option<PomId> {
        let parent = self[id].parent.as_ref().filter(|parent| !parent.relative_path.is_empty())?;
        let target = path::resolve(path::parent(&self[id].path), &parent.relative_path)?;
        let in_folder = path::join(&target, pom::FILE);
        let found = match self.by_path.get(&in_folder) {
            Some(known) => (*known)?,
            None if target.ends_with(".xml") || target.ends_with(".pom") => self.load(repo, report, &target)?,
            None => return None,
        };
        budget.start_project(self[id].bytes);
        let candidate = Lineage(vec![&self[found]]);
        let mut fits = |named: &String, actual: &String| {
            let mut expand = |text| candidate.expand(budget, text).ok();
            named.is_empty() || named == actual || expand(named).is_some_and(|named| Some(named) == expand(actual))
        };
        let named = &self[id].parent.as_ref()?.coordinates;
        let actual = &self[found].coordinates;
        // A POM that leaves its group or version to be inferred cannot contradict its child.
        let parts =
            [(&named.group, &actual.group), (&named.artifact, &actual.artifact), (&named.version, &actual.version)];
        parts.into_iter().all(|(named, actual)| actual.is_empty() || fits(named, actual)).then_some(found)
    }

    fn index_coordinates(&mut self, budget: &mut Budget) {
        for id in self.ids() {
            budget.start_project(self[id].bytes);
            let written = &self[id].coordinates;
            let Ok(expanded) = self.lineage(id).expand_coordinates(budget, written) else { continue };
            let versionless = Coordinates { version: String::new(), ..expanded.clone() };
            for coordinates in [written.clone(), expanded, versionless] {
                self.by_coordinates.entry(coordinates).or_insert(id);
            }
        }
    }

    fn link_by_coordinates(&mut self) {
        for id in self.ids() {
            let named = self[id].parent.as_ref().filter(|parent| !parent.coordinates.artifact.is_empty());
            self.parents[id] = self.parents[id].or_else(|| self.find(&named?.coordinates));
        }
    }

    fn report_endless_lineages(&self, report: &mut Report) {
        for id in self.ids() {
            if self.ancestry(id).last().is_some_and(|last| self.parents[last].is_some()) {
                let line = self[id].parent.as_ref().map(|parent| parent.line);
                let message = format!("its parents form a loop, or are more than {MAX_PARENTS}");
                report.error("pom.depth_cap_exceeded", (&self[id].path, line), message);
            }
        }
    }

    /// From model 4.1, `<parent>` may leave out what the POM at its path says.
    fn infer_coordinates(&mut self) {
        for id in self.ids() {
            let mut coordinates = self[id].coordinates.clone();
            for ancestor in self.ancestry(id) {
                coordinates.inherit(&self[ancestor].coordinates);
            }
            self.poms[id].coordinates = coordinates;
        }
    }
}
