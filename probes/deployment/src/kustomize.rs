//! Kustomizations, and the images that each would deploy. Patches are not applied.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_facts::slices::deployment::Kustomization;
use codegenie_probe_common::sorted;
use codegenie_sdk::{Confidence, Node, path};

use crate::files::Files;
use crate::patches;

const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const MAX_DEPTH: usize = 32;
/// Folders built anew for one kustomization. Components that each name the next twice would never end.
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
            let root = files.only_document(&file, &text).unwrap_or_default();
            found.used_files.extend(patches::check(files, &file, &text, &root));
            definitions.entry(path::parent(&file).to_owned()).or_insert(found.define(files, &file, &root));
        }
        let mut build = Build::new(files, &definitions);
        for (folder, definition) in &definitions {
            let images = build.images(folder).into_iter().collect();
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

/// Works out the images of kustomizations, and of each base only once.
struct Build<'a, 'f> {
    files: &'a mut Files<'f>,
    definitions: &'a BTreeMap<String, Definition>,
    /// Those that no cap cut short.
    built: BTreeMap<&'a str, Built>,
    chain: Vec<&'a str>,
    /// The longest that the chain was within the base at hand.
    deepest: usize,
    visits: usize,
    /// How often a cap was met.
    cuts: usize,
}

struct Built {
    images: BTreeSet<String>,
    /// Its own level and those below, so that the cap on depth holds in whatever order folders are built.
    height: usize,
}

impl<'a, 'f> Build<'a, 'f> {
    fn new(files: &'a mut Files<'f>, definitions: &'a BTreeMap<String, Definition>) -> Self {
        Self { files, definitions, built: BTreeMap::new(), chain: Vec::new(), deepest: 0, visits: 0, cuts: 0 }
    }

    fn images(&mut self, folder: &'a str) -> BTreeSet<String> {
        self.visits = 0;
        self.base(folder)
    }

    fn base(&mut self, folder: &'a str) -> BTreeSet<String> {
        let depth = self.chain.len();
        if let Some(built) = self.built.get(folder).filter(|built| depth + built.height <= MAX_DEPTH) {
            self.deepest = self.deepest.max(depth + built.height);
            return built.images.clone();
        }
        let deepest_before = std::mem::replace(&mut self.deepest, depth);
        let cuts_before = self.cuts;
        let visits_before = self.visits;
        let images = self.apply(folder, BTreeSet::new());
        if self.cuts == cuts_before {
            self.built.insert(folder, Built { images: images.clone(), height: self.deepest - depth });
            // It is never built again, so a long list of bases is no danger.
            self.visits = visits_before;
        }
        self.deepest = self.deepest.max(deepest_before);
        images
    }

    /// A base starts from no images. A component starts from those of the kustomization that uses it.
    fn apply(&mut self, folder: &'a str, mut images: BTreeSet<String>) -> BTreeSet<String> {
        let definition: &'a Definition = &self.definitions[folder];
        self.visits += 1;
        if self.chain.contains(&folder) || self.chain.len() == MAX_DEPTH || self.visits > MAX_VISITS {
            self.cuts += 1;
            let message = "its bases go in a circle or on too far, so some images are left out";
            self.files
                .report
                .warn("kustomization.depth_cap_exceeded", &self.definitions[self.chain[0]].file, message)
                .lower(Confidence::Low);
            return images;
        }
        self.chain.push(folder);
        self.deepest = self.deepest.max(self.chain.len());
        for resource in &definition.resources {
            if self.definitions.contains_key(resource) {
                images.extend(self.base(resource));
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
        for change in &definition.overrides {
            change.apply(&mut images);
        }
        images
    }

    fn missing(&mut self, definition: &Definition, resource: &str) {
        let message =
            format!("`{resource}` is neither a manifest nor a kustomization of the repository, and is left out");
        self.files.report.warn("kustomization.resource_missing", &definition.file, message).lower(Confidence::Medium);
    }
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

    fn apply(&self, images: &mut BTreeSet<String>) {
        // The set is sorted, so what has this name is in two runs, and the rest need not be looked at.
        let starting = |mark: char| {
            let start = format!("{}{mark}", self.name);
            images.range(start.clone()..).take_while(move |image| image.starts_with(&start))
        };
        let candidates = images.get(&self.name).into_iter().chain(starting(':')).chain(starting('@'));
        let matched: Vec<String> = candidates.filter(|image| self.matches(image)).cloned().collect();
        for image in &matched {
            images.remove(image);
        }
        images.extend(matched.iter().map(|image| {
            let (name, version) = split_image(image);
            [self.new_name.as_deref().unwrap_or(name), self.new_version.as_deref().unwrap_or(version)].concat()
        }));
    }

    /// kustomize also accepts a `name` that has the image's tag in it.
    fn matches(&self, image: &str) -> bool {
        split_image(image).0 == self.name || image.split('@').next() == Some(&self.name) || image == self.name
    }
}

/// An image's name, and its `:tag@digest`. A `:` before the last `/` is a registry's port.
fn split_image(image: &str) -> (&str, &str) {
    let last_part = image.rfind('/').map_or(0, |slash| slash + 1);
    image.split_at(image[last_part..].find([':', '@']).map_or(image.len(), |at| last_part + at))
}
