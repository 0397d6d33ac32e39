//! One of the two states that are compared.

use std::collections::BTreeMap;

use codegenie_document::graph::Project;
use codegenie_document::{Document, Ecosystem, Snapshot};

/// A snapshot, with the projects that can be compared.
pub(crate) struct Side<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) document: &'a Document,
    pub(crate) projects: Vec<Project>,
}

impl<'a> Side<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot, projects: Vec<Project>) -> Self {
        Self { snapshot, document: &snapshot.document, projects }
    }

    pub(crate) fn projects_by_place(&self) -> BTreeMap<(&Ecosystem, &str), &Project> {
        self.projects.iter().map(|project| ((&*project.ecosystem, project.path.as_str()), project)).collect()
    }
}
