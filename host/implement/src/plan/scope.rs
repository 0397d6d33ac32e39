//! Finds the projects that a change touches, and the files that no test is about.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use codegenie_document::slices::build_plan::{Command, Plan as Project, Role};
use codegenie_sdk::path;

use super::file_kinds::Code;
use super::{Check, Kind, Plan, Step, scripts};

const MAX_LIKELY: usize = 4;

/// What must be installed and run for one change.
pub(crate) struct Scope {
    /// Places in the plan.
    pub(crate) projects: BTreeSet<usize>,
    pub(crate) checks: Vec<Check>,
}

pub(crate) fn lies_in(path: &Path, folder: &str) -> bool {
    folder == "." || path.starts_with(folder)
}

impl Plan<'_> {
    /// The main project, those that the files belong to, and those that refer to one of these by its path.
    pub(crate) fn scope(&self, changed: &[PathBuf]) -> Scope {
        let is_prose = |path: &Path| self.kinds.is(Kind::Prose, path) && !self.kinds.is(Kind::Test, path);
        let changed: Vec<&Path> = changed.iter().map(PathBuf::as_path).filter(|path| !is_prose(path)).collect();
        let mut projects: BTreeSet<usize> = changed.iter().flat_map(|path| self.around(path)).collect();
        let mut pending: Vec<usize> = projects.iter().copied().collect();
        while let Some(used) = pending.pop().filter(|_| self.for_repository.is_empty()) {
            let others = (0..self.projects.len()).filter(|index| !projects.contains(index));
            let users: Vec<usize> = others.filter(|user| self.refers_to(*user, used)).collect();
            projects.extend(&users);
            pending.extend(users);
        }
        projects.extend((!self.projects.is_empty()).then_some(0));

        let mut checks = self.checks_of(projects.iter().copied());
        if self.for_repository.is_empty() {
            checks.extend(self.tests_of_members(&changed));
        }
        Scope { projects, checks }
    }

    /// The projects in which a model is likely to work, and so to want their dependencies.
    pub(crate) fn likely_scope(&self) -> Scope {
        let is_likely = |index: &usize| self.projects[*index].role == Role::Main || self.projects[*index].path == ".";
        let projects: BTreeSet<usize> = (0..self.projects.len()).filter(is_likely).take(MAX_LIKELY).collect();
        Scope { checks: self.checks_of(projects.iter().copied()), projects }
    }

    pub(crate) fn projects_in(&self, scope: &Scope) -> Vec<&Project> {
        scope.projects.iter().map(|index| &self.projects[*index]).collect()
    }

    /// The files of which none of the checks that `tested` something can say anything.
    pub(crate) fn uncovered<'p>(&self, changed: &'p [PathBuf], tested: &[&Check]) -> Vec<&'p PathBuf> {
        let is_covered = |path: &Path| {
            let is_support = [Kind::Test, Kind::Definition, Kind::Mixed].iter().any(|kind| self.kinds.is(*kind, path));
            let owners = self.owners(path);
            let covers = |check: &&Check| {
                lies_in(path, &check.folder) && check.project.is_none_or(|index| is_support || owners.contains(&index))
            };
            // A protected file has the user's own review.
            self.kinds.is(Kind::Prose, path) || self.is_protected(path) || tested.iter().any(covers)
        };
        changed.iter().filter(|path| !is_covered(path)).collect()
    }

    /// The projects whose folder has the file, and whose runtime could read it.
    fn around(&self, path: &Path) -> Vec<usize> {
        let code = self.kinds.code(path);
        let could_read = |project: &Project| match code {
            Code::Of(name) => project.runtime.as_ref().is_some_and(|runtime| runtime.name == name),
            Code::Foreign | Code::None => true,
        };
        let holds = |index: &usize| lies_in(path, &self.projects[*index].path) && could_read(&self.projects[*index]);
        (0..self.projects.len()).filter(holds).collect()
    }

    /// The nearest of them.
    fn owners(&self, path: &Path) -> Vec<usize> {
        let mut around = if self.kinds.code(path) == Code::Foreign { Vec::new() } else { self.around(path) };
        let depth = |index: &usize| Some(&self.projects[*index].path).filter(|folder| *folder != ".").map(String::len);
        let nearest = around.iter().map(depth).max();
        around.retain(|index| Some(depth(index)) == nearest);
        around
    }

    /// As a path dependency does.
    fn refers_to(&self, user: usize, used: usize) -> bool {
        let [user, used] = [user, used].map(|index| &self.projects[index]);
        let way = path::relative(&user.path, &used.path);
        // A way of dots alone is in every project.
        let is_telling = way.starts_with("../") && !way.ends_with("..");
        let folder = format!(":(literal){}", user.path);
        let search = ["grep", "--quiet", "--fixed-strings", "-e", &way, self.base, "--", &folder];
        user.test.is_some() && is_telling && self.repository.read(search).is_ok()
    }

    /// The plan has one command for a whole workspace, which need not run its members' own.
    fn tests_of_members(&self, changed: &[&Path]) -> Vec<Check> {
        let mut members = BTreeSet::new();
        for path in changed {
            for index in self.owners(path).into_iter().filter(|index| self.projects[*index].ecosystem == "npm") {
                let root = &self.projects[index].path;
                let folders = path.ancestors().skip(1).filter_map(Path::to_str);
                members
                    .extend(folders.take_while(|folder| !folder.is_empty() && folder != root).map(|one| (index, one)));
            }
        }
        let check = |(index, folder): (usize, &str)| {
            let project = &self.projects[index];
            let source = format!("{folder}/package.json");
            let is_run_already = Check::of_project(index, project).any(|planned| {
                let is_a_members = planned.source_file().ends_with("/package.json")
                    && planned.source_file() != path::join(&project.path, "package.json");
                planned.step == Step::Test && is_a_members && lies_in(folder.as_ref(), &planned.folder)
            });
            if is_run_already || self.kinds.is(Kind::Test, source.as_ref()) {
                return None;
            }
            let run = format!("{} run test", project.manager.split('-').next()?);
            scripts::has_test(&self.text_at_base(&source)?).then(|| Check {
                step: Step::Test,
                planned: Command { run, cwd: folder.to_owned(), source },
                project: Some(index),
                folder: folder.to_owned(),
            })
        };
        members.into_iter().filter_map(check).collect()
    }
}
