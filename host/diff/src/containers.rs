//! Compares the images and ports of Dockerfiles, workloads, charts, kustomizations and workflows.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_base::Result;
use codegenie_document::Document;
use codegenie_document::slices::ci::Pipelines;
use codegenie_document::slices::deployment::Deployments;
use codegenie_document::slices::dockerfile::{Dockerfiles, File};
use codegenie_sdk::path;

use crate::change::{Change, Found};
use crate::kind::Kind;
use crate::pairs::{aligned, paired};

#[derive(Default)]
struct Containers {
    /// By file, then by what in it uses them.
    images: BTreeMap<(String, String), BTreeSet<String>>,
    ports: BTreeMap<String, BTreeSet<u16>>,
}

pub(crate) fn compare(base: &Document, head: &Document, found: &mut Found) -> Result<()> {
    let old = Containers::of(base)?;
    let new = Containers::of(head)?;
    for ((file, user), before, after) in aligned(&old.images, &new.images) {
        let [before, after] = [before, after].map(|images| images.into_iter().flatten().map(String::as_str).collect());
        for (before, after) in paired(&before, &after, repository) {
            found.changes.push(Change::new(Kind::IMAGE_CHANGED, file.clone(), user, before, after));
        }
    }
    for (file, ports) in &new.ports {
        let added: Vec<u16> = ports
            .iter()
            .copied()
            .filter(|port| old.ports.get(file).is_none_or(|known| !known.contains(port)))
            .collect();
        for run in added.chunk_by(|port, next| next - port == 1) {
            let name = if let [first, .., last] = run { format!("{first}-{last}") } else { run[0].to_string() };
            found.changes.push(Change::appeared(Kind::PORT_ADDED, file, name));
        }
    }
    Ok(())
}

fn repository(image: &str) -> &str {
    path::file_name(image).split([':', '@']).next().unwrap_or(image)
}

impl Containers {
    fn of(document: &Document) -> Result<Self> {
        let mut found = Self::default();
        for file in document.slice::<Dockerfiles>()?.into_iter().flat_map(|dockerfiles| dockerfiles.files) {
            found.add_dockerfile(file);
        }
        for uses in document.slice::<Pipelines>()?.into_iter().flat_map(|pipelines| pipelines.workflow_uses) {
            found.add_images(&uses.path, "workflow", uses.images);
        }
        if let Some(deployments) = document.slice()? {
            found.add_deployments(deployments);
        }
        Ok(found)
    }

    fn add_dockerfile(&mut self, File { path, stages, image }: File) {
        let mut names = BTreeSet::new();
        for stage in stages {
            if !names.contains(&stage.from.to_lowercase()) && stage.from != image.base_image {
                self.add_images(&path, "build image", [stage.from]);
            }
            names.extend(stage.name.map(|name| name.to_lowercase()));
        }
        self.add_images(&path, "base image", [image.base_image]);
        self.ports.entry(path).or_default().extend(image.exposed_ports);
    }

    fn add_deployments(&mut self, deployments: Deployments) {
        for workload in deployments.workloads {
            let user = format!("{} {}", workload.kind, workload.name.unwrap_or_default());
            for container in workload.containers {
                self.add_images(&workload.path, &user, container.image);
                self.ports.entry(workload.path.clone()).or_default().extend(container.ports);
            }
        }
        for chart in deployments.charts {
            self.add_images(
                &path::join(&chart.path, "values.yaml"),
                "chart",
                chart.image_reference.map(|image| image.value),
            );
            for environment in chart.environments {
                let image = environment.image_reference.map(|image| image.value);
                self.add_images(&chart.path, &format!("chart in {}", environment.name), image);
            }
        }
        for kustomization in deployments.kustomizations {
            self.add_images(&kustomization.path, "kustomization", kustomization.images);
        }
    }

    fn add_images(&mut self, file: &str, user: &str, images: impl IntoIterator<Item = String>) {
        self.images.entry((file.to_owned(), user.to_owned())).or_default().extend(images);
    }
}
