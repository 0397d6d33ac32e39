//! One command that judges a change.

use codegenie_document::slices::build_plan::{Command, Plan as Project};

use crate::shell::within;

const CONVENTION: &str = "convention";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step {
    Build,
    Lint,
    Test,
}

#[derive(Clone)]
pub(crate) struct Check {
    pub(crate) step: Step,
    pub(crate) planned: Command,
    /// Its project's place in the plan. None if it is for the whole repository.
    pub(crate) project: Option<usize>,
    /// The folder that it is about.
    pub(crate) folder: String,
}

impl Check {
    pub(super) fn of_repository(step: Step, run: &str) -> Self {
        let planned = Command { run: run.to_owned(), cwd: ".".to_owned(), source: String::new() };
        Self { step, planned, project: None, folder: ".".to_owned() }
    }

    /// In the order in which they run.
    pub(super) fn of_project(index: usize, project: &Project) -> impl Iterator<Item = Self> {
        let steps = [(Step::Build, &project.build), (Step::Lint, &project.lint), (Step::Test, &project.test)];
        steps.into_iter().filter_map(move |(step, planned)| {
            let mut check =
                Self { step, planned: planned.clone()?, project: Some(index), folder: project.path.clone() };
            // The script of one member of a workspace says nothing of the others.
            if check.source_file().ends_with("package.json") {
                check.folder = check.planned.cwd.clone();
            }
            is_runnable(&check.planned.run).then_some(check)
        })
    }

    /// For a shell at the repository's root.
    pub(crate) fn command(&self) -> String {
        within(&self.planned.cwd, &self.planned.run)
    }

    /// Whether nobody asked for it: it is the build or the linter that its manager usually has.
    pub(crate) fn is_optional(&self) -> bool {
        self.step != Step::Test && self.planned.source == CONVENTION
    }

    pub(crate) fn source_file(&self) -> &str {
        self.planned.source.rsplit_once(':').map_or(&self.planned.source, |(file, _)| file)
    }

    pub(crate) fn source_line(&self) -> Option<usize> {
        self.planned.source.rsplit_once(':')?.1.parse().ok()
    }
}

/// A pipeline's expression means nothing to a shell, nor does a mark where a secret was.
pub(super) fn is_runnable(command: &str) -> bool {
    !command.contains("${{") && !command.contains("<REDACTED")
}
