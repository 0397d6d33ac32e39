//! All that is known about one repository and its image.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use codegenie_base::Result;
use codegenie_document::{Diagnostic, Document, Ecosystem, Level, Snapshot, Status};

use crate::app::App;
use crate::deployed::Deployed;
use crate::dockerfile::Dockerfile;
use crate::image::Image;
use crate::sbom::{Artifact, Sbom};
use crate::stand_ins::{self, StandIn};
use crate::subject::Subject;

/// The snapshot and the SBOMs, indexed once for any number of questions.
pub struct Evidence<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) apps: Vec<App>,
    /// By the key of a package's name, the places of the apps that lock or declare one so called.
    apps_by_name: HashMap<String, BTreeSet<usize>>,
    /// Those of the apps.
    pub(crate) ecosystems: BTreeSet<Arc<Ecosystem>>,
    pub(crate) image: Option<Image<'a>>,
    pub(crate) dockerfile: Dockerfile,
    pub(crate) deployed: Deployed,
    pub(crate) gaps: Vec<Gap>,
    pub(crate) stand_ins: Vec<StandIn>,
    /// Every package in a project or the image.
    pub(crate) subjects: BTreeSet<Subject>,
}

/// A manifest, lockfile or probe that failed, so that any package of its ecosystem may be missing.
pub(crate) struct Gap {
    /// None for a probe that could not say what it reads.
    pub(crate) ecosystem: Option<String>,
    pub(crate) path: Option<String>,
    pub(crate) details: String,
}

impl<'a> Evidence<'a> {
    /// `base` describes the image that the one in `sbom` was built on.
    pub fn new(snapshot: &'a Snapshot, sbom: Option<&'a Sbom>, base: Option<&'a Sbom>) -> Result<Self> {
        let deployed = Deployed::read(&snapshot.document)?;
        let apps: Vec<App> =
            snapshot.projects()?.into_iter().chain(deployed.projects(snapshot)).map(App::new).collect();
        let image = sbom.map(|sbom| Image::new(sbom, base, &snapshot.ecosystems));
        let mut subjects: BTreeSet<Subject> = image.iter().flat_map(|image| image.copies.keys().cloned()).collect();
        let mut apps_by_name: HashMap<String, BTreeSet<usize>> = HashMap::new();
        for (place, app) in apps.iter().enumerate() {
            for subject in app.subjects() {
                apps_by_name.entry(subject.ecosystem.key(&subject.name).into_owned()).or_default().insert(place);
                subjects.insert(subject);
            }
        }
        Ok(Self {
            subjects,
            apps_by_name,
            dockerfile: Dockerfile::find(
                &snapshot.document,
                base.map(|base| base.source.metadata.user_input.as_str()),
            )?,
            gaps: gaps(&snapshot.document),
            stand_ins: apps.iter().flat_map(|app| stand_ins::of(&app.project)).collect(),
            ecosystems: apps.iter().map(|app| Arc::clone(&app.project.ecosystem)).collect(),
            snapshot,
            apps,
            deployed,
            image,
        })
    }

    /// Whether a probe gives graphs of it.
    pub(crate) fn reads(&self, ecosystem: &Ecosystem) -> bool {
        self.ecosystems.contains(ecosystem)
            || self.snapshot.document.graph_probes().any(|(_, name)| name == ecosystem.name)
    }

    /// Whether `name`, in the ecosystem that OSV calls `osv`, is part of what builds one of the projects.
    pub(crate) fn has_toolchain(&self, osv: &str, name: &str) -> bool {
        let has =
            |one: &Arc<Ecosystem>| one.toolchain.iter().any(|part| part == name) && one.osv.as_deref() == Some(osv);
        self.ecosystems.iter().any(has)
    }

    /// Each copy of `subject` in the image.
    pub(crate) fn copies(&self, subject: &Subject) -> impl Iterator<Item = (&Image<'a>, &'a Artifact)> {
        let found = self.image.as_ref().and_then(|image| Some((image, image.copies.get(subject)?)));
        found.into_iter().flat_map(|(image, copies)| copies.iter().map(move |copy| (image, *copy)))
    }

    /// Each app that locks `subject` or declares what could bring it in, with its place.
    pub(crate) fn apps_with(&self, subject: &Subject) -> impl Iterator<Item = (usize, &App)> {
        let places = self.apps_by_name.get(&*subject.ecosystem.key(&subject.name)).into_iter().flatten();
        places.map(|&place| (place, &self.apps[place])).filter(move |(_, app)| app.has(subject))
    }

    /// Whether a lockfile or a manifest accounts for `subject`.
    pub(crate) fn is_declared(&self, subject: &Subject) -> bool {
        self.apps_with(subject).next().is_some()
    }

    /// Whether it is one of the repository's own projects or members.
    pub(crate) fn is_own(&self, subject: &Subject) -> bool {
        let importers = self
            .apps
            .iter()
            .filter(|app| app.project.ecosystem == subject.ecosystem)
            .flat_map(|app| &app.project.importers);
        importers.filter_map(|importer| importer.name.as_deref()).any(|name| subject.is_called(name))
    }
}

fn gaps(document: &Document) -> Vec<Gap> {
    let never_ran = |one: &&Diagnostic| {
        let is_unknown = one.probe.as_ref().is_none_or(|probe| document.status(probe.as_str()).is_none());
        one.severity == Level::Error && is_unknown
    };
    let rejected = document.diagnostics.iter().filter(never_ran);
    let mut gaps: Vec<Gap> =
        rejected.map(|one| Gap { ecosystem: None, path: one.path.clone(), details: one.message.clone() }).collect();
    for (probe, ecosystem) in document.graph_probes() {
        let gap = |path, details| Gap { ecosystem: Some(ecosystem.to_owned()), path, details };
        let errors =
            document.diagnostics.iter().filter(|one| one.probe.as_ref() == Some(probe) && one.severity == Level::Error);
        gaps.extend(errors.map(|one| match &one.path {
            Some(file) => gap(Some(file.clone()), format!("`{file}` can't be read: {}", one.message)),
            None => gap(None, one.message.clone()),
        }));
        if document.status(probe.as_str()) == Some(Status::Skipped) {
            gaps.push(gap(None, format!("the probe `{probe}` was not run")));
        }
    }
    gaps
}
