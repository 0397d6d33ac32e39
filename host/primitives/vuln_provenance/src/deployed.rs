//! The images that compose files, workloads, charts and kustomizations name. No graph has them.

use std::collections::BTreeMap;

use codegenie_base::Result;
use codegenie_document::graph::{Dependency, DependencyType, Importer, Package, Project};
use codegenie_document::slices::deployment::{Chart, Deployments};
use codegenie_document::{Document, Snapshot};
use codegenie_sdk::graph::Origin;
use codegenie_sdk::path;

pub(crate) const ECOSYSTEM: &str = "docker";

/// An image as written, and its file, or its folder where the slice names no file.
pub(crate) struct DeployedImage {
    pub(crate) place: String,
    pub(crate) written: String,
}

/// What the deployment slice says of images.
#[derive(Default)]
pub(crate) struct Deployed {
    pub(crate) images: Vec<DeployedImage>,
    /// Each chart's folder.
    pub(crate) charts: Vec<String>,
}

impl Deployed {
    pub(crate) fn read(document: &Document) -> Result<Self> {
        let Some(slice) = document.slice::<Deployments>()? else { return Ok(Self::default()) };
        let mut images = Vec::new();
        for workload in &slice.workloads {
            let named = workload.containers.iter().flat_map(|container| &container.image);
            images.extend(named.map(|image| DeployedImage::new(&workload.path, image)));
        }
        for kustomization in &slice.kustomizations {
            images.extend(kustomization.images.iter().map(|image| DeployedImage::new(&kustomization.path, image)));
        }
        images.extend(slice.charts.iter().flat_map(of_chart));
        Ok(Self { images, charts: slice.charts.into_iter().map(|chart| chart.path).collect() })
    }

    /// Each image as a direct dependency. One whose tag is a variable has no version.
    pub(crate) fn project(&self, snapshot: &Snapshot) -> Option<Project> {
        let mut importer = Importer::new(".");
        let mut packages = BTreeMap::new();
        for image in &self.images {
            let Some((name, version)) = name_and_version(&image.written) else { continue };
            let mut dependency = Dependency::new(name);
            dependency.specifier = Some(version.to_owned());
            dependency.kind = Some(DependencyType::Runtime);
            dependency.file = Some(image.place.clone());
            if !is_open(version) {
                let package = packages.entry((name, version)).or_insert_with(|| Package::new(name, version));
                let mut origin = Origin::default();
                origin.file = Some(image.place.clone());
                package.origins.push(origin);
                package.dev = Some(false);
                dependency.resolved = Some(package.id());
            }
            importer.dependencies.push(dependency);
        }
        (!importer.dependencies.is_empty()).then(|| Project {
            importers: vec![importer],
            packages: packages.into_values().collect(),
            ..Project::empty(snapshot.ecosystems.named(ECOSYSTEM), ".".to_owned())
        })
    }
}

impl DeployedImage {
    fn new(place: &str, written: &str) -> Self {
        Self { place: place.to_owned(), written: written.to_owned() }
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
