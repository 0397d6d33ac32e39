//! One of the two states that are compared.

use std::collections::BTreeMap;
use std::sync::Arc;

use codegenie_document::graph::Project;
use codegenie_document::{Document, Ecosystem, FileContent, LiveFiles, Snapshot};
use codegenie_sdk::text;

/// A snapshot, with the projects that can be compared.
pub(crate) struct Side<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) document: &'a Document,
    /// None for stored output.
    pub(crate) files: Option<&'a dyn LiveFiles>,
    pub(crate) projects: Vec<Project>,
}

impl<'a> Side<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot, projects: Vec<Project>) -> Self {
        Self { snapshot, document: &snapshot.document, files: snapshot.files.as_deref(), projects }
    }

    pub(crate) fn projects_by_place(&self) -> BTreeMap<(&Ecosystem, &str), &Project> {
        self.projects.iter().map(|project| ((&*project.ecosystem, project.path.as_str()), project)).collect()
    }

    /// Whether it has this file; none for stored output.
    pub(crate) fn has(&self, file: &str) -> Option<bool> {
        Some(self.files?.paths().binary_search_by(|path| path.as_str().cmp(file)).is_ok())
    }

    /// Whether it has any file below this folder; none for stored output.
    pub(crate) fn has_folder(&self, folder: &str) -> Option<bool> {
        let paths = self.files?.paths();
        let start = if folder == "." { String::new() } else { format!("{folder}/") };
        Some(paths.get(paths.partition_point(|path| *path < start)).is_some_and(|path| path.starts_with(&start)))
    }

    /// The files that a probe read, if that is known.
    pub(crate) fn read_by(&self, probe: &str) -> &'a [String] {
        self.files.map_or(&[], |files| files.read_by(probe))
    }

    /// A file as it is, secrets and all. It is for comparing, and none of it may be shown.
    pub(crate) fn text(&self, file: &str) -> Option<String> {
        let FileContent::Bytes(bytes) = self.files?.content(file) else { return None };
        Some(text::decode(Arc::unwrap_or_clone(bytes)))
    }
}
