//! Compares the images and ports of Dockerfiles, workloads, charts, kustomizations and workflows.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_sdk::path;

use super::{Change, Found, Kind, Side, aligned, paired};
use crate::{items, text};

#[derive(Default)]
struct Containers<'a> {
    /// By file, then by what in it uses them.
    images: BTreeMap<(String, String), BTreeSet<&'a str>>,
    ports: BTreeMap<&'a str, BTreeSet<u64>>,
}

pub(super) fn compare(base: &Side<'_>, head: &Side<'_>, found: &mut Found) {
    let (old, new, none) = (Containers::of(base), Containers::of(head), BTreeSet::new());
    let repository: fn(&str) -> &str = |image| path::file_name(image).split([':', '@']).next().unwrap_or(image);
    for ((file, user), before, after) in aligned(&old.images, &new.images) {
        let pairs = paired(before.unwrap_or(&none), after.unwrap_or(&none), repository);
        found.changes.extend(
            pairs.into_iter().map(|(before, after)| Change::new(Kind::ImageChanged, file.clone(), user, before, after)),
        );
    }
    for (file, ports) in &new.ports {
        let added: Vec<u64> = ports
            .iter()
            .copied()
            .filter(|port| old.ports.get(file).is_none_or(|known| !known.contains(port)))
            .collect();
        for run in added.chunk_by(|port, next| *next == port + 1) {
            let name = if let [first, .., last] = run { format!("{first}-{last}") } else { run[0].to_string() };
            found.changes.push(Change::appeared(Kind::PortAdded, file, name));
        }
    }
}

impl<'a> Containers<'a> {
    fn of(side: &Side<'a>) -> Self {
        let (mut found, deployment) = (Self::default(), side.document.slice("deployment"));
        for (file, dockerfile) in side.by_path("dockerfile", "files") {
            let mut stages = BTreeSet::new();
            for stage in items(&dockerfile["stages"]) {
                if !stages.contains(&text(&stage["from"]).to_lowercase()) && stage["from"] != dockerfile["base_image"] {
                    found.image(file, "build image", &stage["from"]);
                }
                stages.insert(text(&stage["name"]).to_lowercase());
            }
            found.image(file, "base image", &dockerfile["base_image"]);
            found.expose(file, &dockerfile["exposed_ports"]);
        }
        for workload in items(&deployment["workloads"]) {
            for container in items(&workload["containers"]) {
                let user = format!("{} {}", text(&workload["kind"]), text(&workload["name"]));
                found.image(text(&workload["path"]), &user, &container["image"]);
                found.expose(text(&workload["path"]), &container["ports"]);
            }
        }
        for (file, uses) in side.by_path("ci", "workflow_uses") {
            items(&uses["images"]).iter().for_each(|image| found.image(file, "workflow", image));
        }
        for (folder, chart) in side.by_path("deployment", "charts") {
            found.image(&path::join(folder, "values.yaml"), "chart", &chart["image_reference"]["value"]);
            for environment in items(&chart["environments"]) {
                found.image(
                    folder,
                    &format!("chart in {}", text(&environment["name"])),
                    &environment["image_reference"]["value"],
                );
            }
        }
        for (folder, kustomization) in side.by_path("deployment", "kustomizations") {
            items(&kustomization["images"]).iter().for_each(|image| found.image(folder, "kustomization", image));
        }
        found
    }

    fn image(&mut self, file: &str, user: &str, image: &'a serde_json::Value) {
        self.images.entry((file.to_owned(), user.to_owned())).or_default().extend(image.as_str());
    }

    fn expose(&mut self, file: &'a str, ports: &serde_json::Value) {
        self.ports.entry(file).or_default().extend(items(ports).iter().filter_map(serde_json::Value::as_u64));
    }
}
