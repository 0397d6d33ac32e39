//! Kustomizations, and the images that each would deploy. Patches are not applied.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_facts::slices::deployment::Kustomization;
use codegenie_probe_common::sorted;
use codegenie_sdk::{Confidence, Node, caps, path, yaml};

use crate::files::Files;
use crate::kubernetes;

const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const MAX_DEPTH: usize = 32;
/// Folders visited for one kustomization. Bases that each name the next twice would never end.
const MAX_VISITS: usize = 2000;

#[derive(Default)]
pub(crate) struct Kustomizations {
    pub(crate) all: Vec<Kustomization>,
    /// The files that any of them takes as a resource or a patch.
    pub(crate) used_files: BTreeSet<String>,
    pub(crate) leaves_repo: bool,
}

#[derive(Default)]
struct Definition {
    file: String,
    resources: Vec<String>,
    components: Vec<String>,
    overrides: Vec<Override>,
}

impl Kustomizations {
    pub(crate) fn read(files: &mut Files<'_>) -> Self {
        let mut found = Self::default();
        let mut definitions = BTreeMap::new();
        for file in
            files.paths.iter().filter(|file| FILE_NAMES.contains(&path::file_name(file))).cloned().collect::<Vec<_>>()
        {
            let text = files.text(&file).unwrap_or_default();
            let root = files.accept(&file, yaml::parse(&text)).unwrap_or_default();
            definitions.entry(path::parent(&file).to_owned()).or_insert(found.define(files, &file, &root));
        }
        for (folder, definition) in &definitions {
            let mut build = Build { files, definitions: &definitions, chain: Vec::new(), visits: 0 };
            let images = build.apply(folder, BTreeSet::new()).into_iter().collect();
            found.all.push(Kustomization {
                path: folder.clone(),
                resources: sorted(definition.resources.clone()),
                components: definition.components.clone(),
                images,
            });
        }
        found
    }

    fn define(&mut self, files: &mut Files<'_>, file: &str, root: &Node<'_>) -> Definition {
        let mut paths = |keys: &[&str]| -> Vec<String> {
            keys.iter().flat_map(|key| root[key].items()).filter_map(|entry| self.locate(files, file, entry)).collect()
        };
        let (resources, components) = (paths(&["resources", "bases"]), paths(&["components"]));
        self.used_files.extend(resources.iter().cloned());

        for patch in ["patches", "patchesStrategicMerge", "patchesJson6902"].iter().flat_map(|key| root[key].items()) {
            let written = patch.text().or(patch["path"].text()).or(patch["patch"].text()).unwrap_or_default();
            let patch_file = Some(written)
                .filter(|written| !written.contains('\n'))
                .and_then(|written| path::resolve(path::parent(file), written));
            let text = patch_file.as_ref().and_then(|patch_file| files.repo.read_text(patch_file, caps::FILE).ok());
            if may_change_images(text.as_deref().unwrap_or(written)) {
                let message = "a patch may add, change or remove an image, and patches are not applied to `images`";
                files.report.warn("kustomization.patch_not_applied", file, message).lower(Confidence::Medium);
            }
            self.used_files.extend(patch_file);
        }
        Definition {
            file: file.to_owned(),
            resources,
            components,
            overrides: root["images"].items().iter().filter_map(Override::new).collect(),
        }
    }

    /// The path in the repository that an entry names.
    fn locate(&mut self, files: &mut Files<'_>, file: &str, entry: &Node<'_>) -> Option<String> {
        let written = entry.text()?;
        let remote = written.contains("://")
            || written.contains("?ref=")
            || written.starts_with("git@")
            || written.starts_with("github.com/");
        let found = path::resolve(path::parent(file), written).filter(|_| !remote);
        if found.is_none() {
            self.leaves_repo |= !remote;
            let id = if remote { "kustomization.resource_remote" } else { "kustomization.resource_outside_repo" };
            files
                .report
                .warn(id, (file, entry.line()), format!("`{written}` is not in the repository, and is left out"))
                .lower(Confidence::Medium);
        }
        found
    }
}

/// Works out the images of one kustomization.
struct Build<'a, 'f> {
    files: &'a mut Files<'f>,
    definitions: &'a BTreeMap<String, Definition>,
    chain: Vec<&'a str>,
    visits: usize,
}

impl<'a> Build<'a, '_> {
    /// A base starts from no images. A component starts from those of the kustomization that uses it.
    fn apply(&mut self, folder: &'a str, mut images: BTreeSet<String>) -> BTreeSet<String> {
        let definition: &'a Definition = &self.definitions[folder];
        self.visits += 1;
        if self.chain.contains(&folder) || self.chain.len() == MAX_DEPTH || self.visits > MAX_VISITS {
            let message = "its bases go in a circle or on too far, so some images are left out";
            self.files
                .report
                .warn("kustomization.depth_cap_exceeded", &self.definitions[self.chain[0]].file, message)
                .lower(Confidence::Low);
            return images;
        }
        self.chain.push(folder);
        for resource in &definition.resources {
            if self.definitions.contains_key(resource) {
                images.extend(self.apply(resource, BTreeSet::new()));
            } else if let Some(workloads) =
                Some(resource).filter(|file| is_manifest(file)).and_then(|file| self.files.workloads(file))
            {
                images.extend(
                    workloads
                        .iter()
                        .flat_map(|workload| &workload.containers)
                        .filter_map(|container| container.image.clone()),
                );
            } else {
                self.missing(definition, resource);
            }
        }
        for component in &definition.components {
            if self.definitions.contains_key(component) {
                images = self.apply(component, images);
            } else {
                self.missing(definition, component);
            }
        }
        self.chain.pop();
        images
            .into_iter()
            .map(|image| definition.overrides.iter().fold(image, |image, change| change.apply(image)))
            .collect()
    }

    fn missing(&mut self, definition: &Definition, resource: &str) {
        let message =
            format!("`{resource}` is neither a manifest nor a kustomization of the repository, and is left out");
        self.files.report.warn("kustomization.resource_missing", &definition.file, message).lower(Confidence::Medium);
    }
}

fn may_change_images(patch: &str) -> bool {
    let deletes_workload =
        |document: &str| document.contains("$patch: delete") && document.lines().any(kubernetes::names_workload);
    patch.contains("image:") || patch.contains("/image") || patch.split("\n---").any(deletes_workload)
}

fn is_manifest(file: &str) -> bool {
    [".yaml", ".yml", ".json"].iter().any(|extension| file.ends_with(extension))
}

/// An entry of `images:`.
struct Override {
    name: String,
    new_name: Option<String>,
    /// `:tag`, `@digest` or both, which replace whatever the image had.
    new_version: Option<String>,
}

impl Override {
    fn new(node: &Node<'_>) -> Option<Self> {
        let set = |key: &str| node[key].text().filter(|text| !text.is_empty());
        let version: String = [(':', set("newTag")), ('@', set("digest"))]
            .into_iter()
            .filter_map(|(mark, text)| Some(format!("{mark}{}", text?)))
            .collect();
        Some(Self {
            name: set("name")?.to_owned(),
            new_name: set("newName").map(str::to_owned),
            new_version: Some(version).filter(|version| !version.is_empty()),
        })
    }

    fn apply(&self, image: String) -> String {
        let (name, version) = split_image(&image);
        // kustomize also accepts a `name` that has the image's tag in it.
        if name != self.name && image.split('@').next() != Some(&self.name) && image != self.name {
            return image;
        }
        [self.new_name.as_deref().unwrap_or(name), self.new_version.as_deref().unwrap_or(version)].concat()
    }
}

/// An image's name, and its `:tag@digest`. A `:` before the last `/` is a registry's port.
fn split_image(image: &str) -> (&str, &str) {
    let last_part = image.rfind('/').map_or(0, |slash| slash + 1);
    image.split_at(image[last_part..].find([':', '@']).map_or(image.len(), |at| last_part + at))
}
