//! Compares the images and ports of Dockerfiles, workloads, charts, kustomizations and workflows.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_base::Result;
use codegenie_document::Document;
use codegenie_document::slices::Slice;
use codegenie_document::slices::ci::Pipelines;
use codegenie_document::slices::deployment::Deployments;
use codegenie_document::slices::dockerfile::{Dockerfiles, File};
use codegenie_sdk::path;

use crate::change::{Change, Found};
use crate::kind::Kind;
use crate::pairs::{aligned, paired};
use crate::rules::{DIGEST_DROPPED, IMAGE_ADDED, IMAGE_BUMPED, PORT_ADDED};

#[derive(Default)]
struct Containers {
    /// By probe and file, then by what in it uses them.
    images: BTreeMap<(&'static str, String, String), BTreeSet<String>>,
    ports: BTreeMap<String, BTreeSet<u16>>,
    /// The probe whose slice is being added.
    probe: &'static str,
}

pub(super) fn compare(base: &Document, head: &Document, found: &mut Found) -> Result<()> {
    let old = Containers::of(base)?;
    let new = Containers::of(head)?;
    let in_use: BTreeSet<(&str, &str)> = old
        .images
        .iter()
        .flat_map(|((_, file, _), images)| images.iter().map(|image| (file.as_str(), repository(image))))
        .collect();
    for ((probe, file, user), before, after) in aligned(&old.images, &new.images) {
        let [before, after] = [before, after].map(|images| images.into_iter().flatten().map(String::as_str).collect());
        for (before, after) in paired(&before, &after, short_name) {
            let kind = kind_of_move(before, after, |image| in_use.contains(&(file, repository(image))));
            let change = Change::new(kind, file, user, before, after).seen_by(probe);
            // A file may have the tag on a line of its own, or in a variable.
            let parts = after
                .or(before)
                .into_iter()
                .flat_map(|image| [image, image.rsplit(':').next().unwrap_or(image), repository(image)]);
            found.changes.push(Change { clues: parts.map(str::to_owned).collect(), ..change });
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
            found.changes.push(Change::appeared(PORT_ADDED, file, name));
        }
    }
    Ok(())
}

fn kind_of_move(before: Option<&str>, after: Option<&str>, is_in_use: impl Fn(&str) -> bool) -> Kind {
    match (before, after) {
        (Some(before), Some(after)) if repository(before) != repository(after) => IMAGE_ADDED,
        (Some(before), Some(after)) if before.contains('@') && !after.contains('@') => DIGEST_DROPPED,
        (None, Some(after)) if !is_in_use(after) => IMAGE_ADDED,
        _ => IMAGE_BUMPED,
    }
}

/// Without its tag and digest.
pub(super) fn repository(image: &str) -> &str {
    let tagged = image.split('@').next().unwrap_or(image);
    tagged.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).map_or(tagged, |(name, _)| name)
}

fn short_name(image: &str) -> &str {
    path::file_name(image).split([':', '@']).next().unwrap_or(image)
}

impl Containers {
    fn of(document: &Document) -> Result<Self> {
        let mut found = Self { probe: Dockerfiles::PROBE, ..Self::default() };
        for file in document.slice::<Dockerfiles>()?.into_iter().flat_map(|dockerfiles| dockerfiles.files) {
            found.add_dockerfile(file);
        }
        found.probe = Pipelines::PROBE;
        for uses in document.slice::<Pipelines>()?.into_iter().flat_map(|pipelines| pipelines.workflow_uses) {
            found.add_images(&uses.path, "workflow", uses.images);
        }
        found.probe = Deployments::PROBE;
        if let Some(deployments) = document.slice()? {
            found.add_deployments(deployments);
        }
        Ok(found)
    }

    fn add_dockerfile(&mut self, File { path, stages, image, .. }: File) {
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
        self.images.entry((self.probe, file.to_owned(), user.to_owned())).or_default().extend(images);
    }
}
