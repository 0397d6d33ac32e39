//! What a bill leaves out.

use std::collections::HashSet;

use codegenie_base::words::listed;
use codegenie_document::graph::Project;
use codegenie_document::{Diagnostic, Level, Snapshot, UnreadFile};

use crate::{not_read, packages};

const MAX_NAMED: usize = 10;

pub(super) struct Coverage<'a> {
    pub(super) unread: &'a [UnreadFile],
    /// Each project that may have more packages than it lists, and why.
    pub(super) incomplete: Vec<(&'a Project, &'a str)>,
    /// The others.
    pub(super) complete: Vec<&'a Project>,
    /// The places whose graph can't tell development from runtime.
    pub(super) unscoped: Vec<&'a str>,
    /// Whether every manifest and lockfile was read without a doubt, and every project is complete.
    pub(super) is_complete: bool,
}

impl<'a> Coverage<'a> {
    pub(super) fn of(snapshot: &'a Snapshot, projects: &'a [Project]) -> Self {
        let document = &snapshot.document;
        let of_packages = |diagnostic: &Diagnostic| {
            let status = diagnostic.probe.as_ref().and_then(|probe| document.probe_status.get(probe));
            status.is_none_or(|status| {
                status.ecosystem.as_ref().is_some_and(|name| !snapshot.ecosystems.named(name).tooling)
            })
        };
        let doubts: Vec<&Diagnostic> =
            document.diagnostics.iter().filter(|one| one.severity == Level::Error || of_packages(one)).collect();
        let doubted: HashSet<&str> = doubts.iter().filter_map(|one| one.path.as_deref()).collect();

        let mut incomplete = Vec::new();
        let mut complete = Vec::new();
        for project in projects.iter().filter(|project| !project.ecosystem.tooling) {
            let has_unlocked = || project.unlocked().any(|(_, one)| one.local.is_none() && !one.is_peer());
            let is_doubted = project.lockfile.as_deref().is_some_and(|lockfile| doubted.contains(lockfile));
            let reason = project
                .gap()
                .or_else(|| has_unlocked().then_some("its lockfile lacks a dependency"))
                .or(is_doubted.then_some("its lockfile has a diagnostic"));
            match reason {
                Some(reason) => incomplete.push((project, reason)),
                None => complete.push(project),
            }
        }
        Self {
            is_complete: incomplete.is_empty() && doubts.is_empty() && document.not_read.is_empty(),
            unread: &document.not_read,
            unscoped: projects.iter().filter(|project| project.has_unknown_scope()).map(packages::place).collect(),
            incomplete,
            complete,
        }
    }

    /// Each incomplete project, as `maven in api (nothing locks it)`.
    pub(super) fn incomplete_lines(&self) -> impl Iterator<Item = String> {
        let line = |(project, reason): &(&Project, &str)| {
            format!("{} in {} ({reason})", project.ecosystem.name, packages::place(project))
        };
        self.incomplete.iter().map(line)
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let unread = not_read::lines(self.unread).into_iter();
        let mut warnings: Vec<String> =
            unread.map(|line| format!("not read, and so not in the SBOM: {line}")).collect();
        if !self.incomplete.is_empty() {
            let lines: Vec<String> = self.incomplete_lines().collect();
            warnings.push(format!("{}: {}", packages::INDIRECT_MISSING, listed(&lines, MAX_NAMED)));
        }
        if !self.unscoped.is_empty() {
            warnings.push(format!("{} in {}", packages::UNKNOWN_SCOPE, listed(&self.unscoped, MAX_NAMED)));
        }
        warnings
    }
}
