//! All that is known about one repository and its image.

use std::collections::BTreeSet;

use codegenie_gather::{Document, Facts, Result, Severity, Status};
use codegenie_report::graph::{self, Ecosystem};
use codegenie_report::items;
use codegenie_sdk::path;

use crate::app::App;
use crate::dockerfile::Dockerfile;
use crate::image::Image;
use crate::sbom::{Artifact, Sbom};
use crate::subject::{Family, Subject};

/// The facts and the SBOMs, indexed once for any number of questions.
pub struct Evidence<'a> {
    pub(crate) apps: Vec<App>,
    pub(crate) image: Option<Image<'a>>,
    pub(crate) dockerfile: Dockerfile,
    pub(crate) gaps: Vec<Gap>,
    pub(crate) unread_lockfiles: Vec<String>,
    /// Every package in a project or the image.
    pub(crate) subjects: BTreeSet<Subject>,
}

/// A manifest, lockfile or probe that failed, so that any package of its family may be missing.
pub(crate) struct Gap {
    pub(crate) family: Family,
    /// The file's name; empty for a probe.
    pub(crate) file: String,
    pub(crate) details: String,
}

impl<'a> Evidence<'a> {
    /// `base` describes the image that the one in `sbom` was built on.
    pub fn new(facts: &Facts, sbom: Option<&'a Sbom>, base: Option<&'a Sbom>) -> Result<Self> {
        let apps: Vec<App> = graph::projects(facts)?.into_iter().map(App::new).collect();
        let image = sbom.map(|sbom| Image::new(sbom, base));
        let in_image = image.iter().flat_map(|image| image.copies.keys().cloned());
        Ok(Self {
            subjects: apps.iter().flat_map(App::subjects).chain(in_image).collect(),
            dockerfile: Dockerfile::find(&facts.document, base.map(|base| base.source.metadata.user_input.as_str())),
            gaps: [Ecosystem::Npm, Ecosystem::Pypi].into_iter().flat_map(|one| gaps(&facts.document, one)).collect(),
            unread_lockfiles: unread_lockfiles(&facts.document),
            apps,
            image,
        })
    }

    /// Each copy of `subject` in the image.
    pub(crate) fn copies(&self, subject: &Subject) -> impl Iterator<Item = (&Image<'a>, &'a Artifact)> {
        let found = self.image.as_ref().and_then(|image| Some((image, image.copies.get(subject)?)));
        found.into_iter().flat_map(|(image, copies)| copies.iter().map(move |copy| (image, *copy)))
    }

    /// Whether a lockfile or a manifest accounts for `subject`.
    pub(crate) fn is_declared(&self, subject: &Subject) -> bool {
        self.apps.iter().any(|app| app.locks(subject) || !app.unlocked(subject).is_empty())
    }

    /// Whether it is one of the repository's own projects or members.
    pub(crate) fn is_own(&self, subject: &Subject) -> bool {
        let importers =
            self.apps.iter().filter(|app| app.family == subject.family).flat_map(|app| &app.project.importers);
        importers
            .filter_map(|importer| importer.name.as_deref())
            .any(|name| subject.family.normalised(name) == subject.name)
    }
}

fn gaps(document: &Document, ecosystem: Ecosystem) -> Vec<Gap> {
    let probe = ecosystem.probe();
    let gap = |file: &str, details| Gap { family: ecosystem.into(), file: path::file_name(file).to_owned(), details };
    let own = document.diagnostics.iter().filter(|one| one.probe.as_ref().is_some_and(|name| name.as_str() == probe));
    let mut gaps: Vec<Gap> = own
        .filter(|one| one.severity == Severity::Error)
        .map(|one| match &one.path {
            Some(file) => gap(file, format!("`{file}` can't be read: {}", one.message)),
            None => gap("", one.message.clone()),
        })
        .collect();
    let status = document.probe_status.iter().find(|(name, _)| name.as_str() == probe).map(|(_, one)| one.status);
    if status.is_none_or(|status| status == Status::Skipped) {
        gaps.push(gap("", format!("the probe `{probe}` was not run")));
    }
    gaps
}

/// The lockfiles that no probe reads.
fn unread_lockfiles(document: &Document) -> Vec<String> {
    items(&document.slice("unread_lockfiles")["files"])
        .iter()
        .filter_map(|file| Some(file["path"].as_str()?.to_owned()))
        .collect()
}
