//! What slices name and no graph has: the images of deployments and workflows, and the actions that other actions use.

use std::collections::{BTreeMap, HashSet};

use codegenie_base::Result;
use codegenie_document::graph::{Dependency, DependencyType, Importer, Package, Project};
use codegenie_document::slices::ci::Pipelines;
use codegenie_document::slices::deployment::{Chart, Deployments};
use codegenie_document::{Document, Snapshot};
use codegenie_sdk::graph::Origin;
use codegenie_sdk::path;

pub(crate) const ECOSYSTEM: &str = "docker";
pub(crate) const ACTIONS: &str = "github";

/// An image as written, and its file, or its folder where the slice names no file.
pub(crate) struct DeployedImage {
    pub(crate) place: String,
    pub(crate) written: String,
    is_dev: bool,
}

/// A direct dependency that a file merely names.
struct Mention<'a> {
    place: &'a str,
    name: &'a str,
    version: &'a str,
    is_dev: bool,
}

/// What the slices of deployments and pipelines say.
#[derive(Default)]
pub(crate) struct Deployed {
    pub(crate) images: Vec<DeployedImage>,
    /// Each chart's folder.
    pub(crate) charts: Vec<String>,
    /// The pipelines whose images no slice has.
    pub(crate) other_pipelines: Vec<String>,
    /// Each file of an action that the repository offers, with an action that it uses.
    actions: Vec<(String, String)>,
}

impl Deployed {
    pub(crate) fn read(document: &Document) -> Result<Self> {
        let mut deployed = Self::default();
        if let Some(slice) = document.slice()? {
            deployed.add_deployments(slice);
        }
        if let Some(slice) = document.slice()? {
            deployed.add_pipelines(slice);
        }
        Ok(deployed)
    }

    fn add_deployments(&mut self, slice: Deployments) {
        for workload in &slice.workloads {
            let named = workload.containers.iter().flat_map(|container| &container.image);
            self.images.extend(named.map(|image| DeployedImage::new(&workload.path, image)));
        }
        for kustomization in &slice.kustomizations {
            self.images.extend(kustomization.images.iter().map(|image| DeployedImage::new(&kustomization.path, image)));
        }
        self.images.extend(slice.charts.iter().flat_map(of_chart));
        self.charts = slice.charts.into_iter().map(|chart| chart.path).collect();
    }

    fn add_pipelines(&mut self, slice: Pipelines) {
        for uses in slice.workflow_uses.iter().chain(&slice.action_uses) {
            let images = uses.images.iter().map(|image| image.split_once("://").map_or(&**image, |(_, rest)| rest));
            let in_pipeline = |image| DeployedImage { is_dev: true, ..DeployedImage::new(&uses.path, image) };
            self.images.extend(images.map(in_pipeline));
        }
        for uses in &slice.action_uses {
            self.actions.extend(uses.actions.iter().map(|action| (uses.path.clone(), action.clone())));
        }
        let known: HashSet<&String> = slice.workflow_uses.iter().map(|uses| &uses.path).collect();
        self.other_pipelines = slice.workflow_files.iter().filter(|file| !known.contains(file)).cloned().collect();
    }

    /// Each image and action as a direct dependency. One whose tag is a variable has no version.
    pub(crate) fn projects(&self, snapshot: &Snapshot) -> impl Iterator<Item = Project> {
        let images = self.images.iter().filter_map(|image| {
            let (name, version) = name_and_version(&image.written)?;
            Some(Mention { place: &image.place, name, version, is_dev: image.is_dev })
        });
        let actions = self.actions.iter().filter_map(|(place, action)| {
            let (path, version) = action.split_once('@')?;
            Some(Mention { place, name: repository_of(path), version, is_dev: true })
        });
        project(snapshot, ECOSYSTEM, images).into_iter().chain(project(snapshot, ACTIONS, actions))
    }
}

fn project<'a>(snapshot: &Snapshot, ecosystem: &str, mentions: impl Iterator<Item = Mention<'a>>) -> Option<Project> {
    let ecosystem = snapshot.ecosystems.named(ecosystem);
    let mut importer = Importer::new(".");
    let mut packages = BTreeMap::new();
    for Mention { place, name, version, is_dev } in mentions {
        let mut dependency = Dependency::new(name);
        dependency.specifier = Some(version.to_owned());
        dependency.kind = Some(if is_dev { DependencyType::Dev } else { DependencyType::Runtime });
        dependency.file = Some(place.to_owned());
        if !is_open(version) {
            let package = packages.entry((name, version)).or_insert_with(|| Package::new(name, version));
            let mut origin = Origin::default();
            origin.file = Some(place.to_owned());
            package.origins.push(origin);
            package.dev = Some(is_dev && package.dev != Some(false));
            dependency.resolved = Some(package.id());
        }
        importer.dependencies.push(dependency);
    }
    (!importer.dependencies.is_empty()).then(|| Project {
        importers: vec![importer],
        packages: packages.into_values().collect(),
        ..Project::empty(ecosystem, ".".to_owned())
    })
}

/// `owner/repository`, of the path of an action or a workflow in it.
pub(crate) fn repository_of(path: &str) -> &str {
    path.match_indices('/').nth(1).map_or(path, |(at, _)| &path[..at])
}

impl DeployedImage {
    fn new(place: &str, written: &str) -> Self {
        Self { place: place.to_owned(), written: written.to_owned(), is_dev: false }
    }
}

/// The image of its values, and each other one that an environment sets.
fn of_chart(chart: &Chart) -> Vec<DeployedImage> {
    let usual = chart.image_reference.as_ref().map(|image| &image.value);
    let others = chart.environments.iter().flat_map(|one| &one.image_reference).map(|image| &image.value);
    let others = others.filter(|image| Some(*image) != usual).map(|image| DeployedImage::new(&chart.path, image));
    usual
        .map(|image| DeployedImage::new(&path::join(&chart.path, "values.yaml"), image))
        .into_iter()
        .chain(others)
        .collect()
}

/// Of `name:tag@digest`, as the graph of Dockerfiles has them. None where the name is open.
pub(crate) fn name_and_version(image: &str) -> Option<(&str, &str)> {
    let (named, digest) = image.split_once('@').map_or((image, None), |(named, digest)| (named, Some(digest)));
    // A colon before the last slash is a registry's port.
    let last_part = named.rfind('/').map_or(0, |slash| slash + 1);
    let (name, version) = match named[last_part..].find(':') {
        Some(colon) => (&named[..last_part + colon], &named[last_part + colon + 1..]),
        None => (named, digest.unwrap_or("latest")),
    };
    (!name.is_empty() && !is_open(name)).then_some((name, version))
}

fn is_open(text: &str) -> bool {
    text.contains(['$', '{'])
}
