//! The commands that install and check a repository, from what gather found before the model began.

mod check;
mod file_kinds;
mod scope;
mod scripts;

use std::path::Path;

use codegenie_base::{Error, Result};
use codegenie_document::Snapshot;
use codegenie_document::slices::build_plan::{BuildPlan, Plan as Project};
use codegenie_document::slices::ci::Pipelines;
use codegenie_repo::Globs;
use codegenie_sdk::text::decode;

use crate::git::Repository;
use crate::inputs::Inputs;
pub(crate) use check::{Check, Step};
pub(crate) use file_kinds::{Entry, FileKinds, Kind};
pub(crate) use scope::{Scope, lies_in};

pub(crate) struct Plan<'a> {
    repository: &'a Repository,
    base: &'a str,
    /// The main one first.
    pub(crate) projects: Vec<Project>,
    pub(crate) kinds: FileKinds,
    /// If there are any, they replace those of the projects.
    for_repository: Vec<Check>,
    /// The base's pipelines, with the files that they include.
    pipelines: Vec<String>,
    allowed: Globs,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(inputs: &Inputs<'a>, base: &'a str, snapshot: &Snapshot) -> Result<Self> {
        let projects = snapshot.document.slice::<BuildPlan>()?.unwrap_or_default().projects;
        let ci = snapshot.document.slice::<Pipelines>()?;
        let for_repository = match (&inputs.options.verify[..], &ci) {
            ([], Some(ci)) if projects.is_empty() => of_pipeline(ci),
            (own, _) => own.iter().map(|command| Check::of_repository(Step::Test, command)).collect(),
        };
        let allowed = Globs::new(&inputs.options.allowed_paths)
            .map_err(|error| Error::usage("`--allow-path` is not valid").because(error))?;
        let files = |ci: Pipelines| ci.workflows.into_iter().map(|workflow| workflow.path).chain(ci.workflow_files);
        Ok(Self {
            repository: inputs.repository,
            base,
            projects,
            kinds: FileKinds::load(inputs.catalogs)?,
            for_repository,
            pipelines: ci.into_iter().flat_map(files).collect(),
            allowed,
        })
    }

    /// Every command that some change may need.
    pub(crate) fn commands(&self) -> Vec<String> {
        self.checks_of(0..self.projects.len()).into_iter().map(|check| check.planned.run).collect()
    }

    fn checks_of(&self, projects: impl IntoIterator<Item = usize>) -> Vec<Check> {
        if !self.for_repository.is_empty() {
            return self.for_repository.clone();
        }
        projects.into_iter().flat_map(|index| Check::of_project(index, &self.projects[index])).collect()
    }

    /// Whether it decides what CI runs, or who must review.
    pub(crate) fn is_protected(&self, path: &Path) -> bool {
        (self.kinds.is(Kind::Protected, path) && !self.kinds.is(Kind::Prose, path))
            || self.pipelines.iter().any(|pipeline| path == Path::new(pipeline))
    }

    /// Whether the user has given leave to push any change to it.
    pub(crate) fn is_allowed(&self, path: &Path) -> bool {
        self.allowed.is_match(&path.to_string_lossy())
    }

    fn text_at_base(&self, path: &str) -> Option<String> {
        self.repository.file_at(self.base, path).map(decode)
    }
}

/// For a repository in a language that the build plan doesn't know.
fn of_pipeline(ci: &Pipelines) -> Vec<Check> {
    let steps = [(Step::Lint, &ci.lint_command), (Step::Test, &ci.unit_test_command)];
    let runnable = |(step, run): (Step, &Option<String>)| {
        run.as_deref().filter(|run| check::is_runnable(run)).map(|run| Check::of_repository(step, run))
    };
    steps.into_iter().filter_map(runnable).collect()
}
