//! Helm charts, and the image that their values name in each environment.

use std::collections::{BTreeMap, VecDeque};

use codegenie_facts::slices::deployment::{Chart, Environment, ImageReference};
use codegenie_sdk::{Node, path};

use crate::files::Files;

pub(crate) fn charts(files: &mut Files<'_>) -> Vec<Chart> {
    let manifests = files.paths.iter().filter(|file| path::file_name(file) == "Chart.yaml");
    let folders = codegenie_probe_common::sorted(manifests.map(|file| path::parent(file).to_owned()));
    let mut values_files = BTreeMap::<String, Vec<String>>::new();
    for file in files.paths.iter().filter(|file| path::file_name(file).starts_with("values")) {
        values_files.entry(path::parent(file).to_owned()).or_default().push(file.clone());
    }
    let mut charts_in = BTreeMap::<&str, usize>::new();
    for folder in &folders {
        *charts_in.entry(path::parent(folder)).or_default() += 1;
    }
    let describe = |folder: &String| {
        let parent = path::parent(folder);
        let is_subchart = folders.binary_search_by(|other| other.as_str().cmp(parent)).is_ok();
        let alone = !is_subchart && charts_in.get(parent) == Some(&1);
        // The chart's own come last, so that they win where a name is in both places.
        let places = [Some(parent).filter(|_| alone), Some(folder)];
        chart(files, folder, places.into_iter().flatten().filter_map(|place| values_files.get(place)).flatten())
    };
    folders.iter().map(describe).collect()
}

fn chart<'a>(files: &mut Files<'_>, folder: &str, values_files: impl Iterator<Item = &'a String> + Clone) -> Chart {
    let (manifest_file, values_file) = (path::join(folder, "Chart.yaml"), path::join(folder, "values.yaml"));
    let manifest_text = files.text(&manifest_file).unwrap_or_default();
    let manifest = files.only_document(&manifest_file, &manifest_text).unwrap_or_default();
    let values_text =
        values_files.clone().find(|file| **file == values_file).and_then(|file| files.text(file)).unwrap_or_default();
    let values = files.only_document(&values_file, &values_text).unwrap_or_default();

    let app_version = manifest["appVersion"].text();
    let image_reference = Values { layers: &[(&values_file, &values)], app_version }.image(files);
    let named: BTreeMap<&str, &String> =
        values_files.filter_map(|file| Some((environment_name(path::file_name(file))?, file))).collect();
    let environments = named.into_iter().map(|(name, file)| {
        let text = files.text(file);
        let overlay = text.as_deref().and_then(|text| files.only_document(file, text));
        let image_reference = overlay.and_then(|overlay| {
            Values { layers: &[(&values_file, &values), (file, &overlay)], app_version }.image(files)
        });
        Environment { name: name.to_owned(), image_reference }
    });
    Chart {
        path: folder.to_owned(),
        name: manifest["name"].to_text(),
        version: manifest["version"].to_text(),
        image_reference,
        environments: environments.collect(),
    }
}

fn environment_name(file_name: &str) -> Option<&str> {
    let stem = file_name.strip_suffix(".yaml").or_else(|| file_name.strip_suffix(".yml"))?;
    stem.strip_prefix("values")?.strip_prefix(['-', '.']).filter(|name| !name.is_empty())
}

/// Values files, each laid over those before it.
struct Values<'a> {
    layers: &'a [(&'a str, &'a Node<'a>)],
    app_version: Option<&'a str>,
}

impl<'a> Values<'a> {
    fn image(&self, files: &mut Files<'_>) -> Option<ImageReference> {
        let keys = self.layers.iter().find_map(|(_, values)| image_keys(values))?;
        let (_, beside) = keys.split_last()?;
        let field =
            |parent: &[&str], names: &[&str]| names.iter().find_map(|name| self.get(&[parent, &[name]].concat()));
        let (place, repository, parent, tag_names) = match self.get(&keys) {
            // `image: name` may have its tag in a key beside it.
            Some((_, whole)) => (keys.join("."), whole.text()?, beside, ["imageTag", "tag"].as_slice()),
            None => {
                let (key, (_, name)) =
                    ["repository", "name"].into_iter().find_map(|key| Some((key, field(&keys, &[key])?)))?;
                (format!("{}.{key}", keys.join(".")), name.text()?, keys.as_slice(), ["tag"].as_slice())
            }
        };
        let text = |names: &[&str]| field(parent, names).and_then(|(_, node)| node.text());

        let tag = field(parent, tag_names);
        if let Some((file, tag)) =
            tag.filter(|(_, tag)| tag.is_number() && tag.text().is_some_and(is_changed_as_number))
        {
            let message = format!(
                "Helm reads the unquoted tag {} as a number, and may print it differently; quote it",
                tag.text().unwrap_or_default()
            );
            files.report.warn("helm.numeric_tag", (file, tag.line()), message);
        }
        let has_own_tag = path::file_name(repository).contains([':', '@']);
        let digest = text(&["digest"]);
        // A template takes a lone `image: name` as it is.
        let takes_tag =
            parent.len() == keys.len() || tag_names.iter().any(|name| self.mentions(&[parent, &[name]].concat()));
        let tag =
            text(tag_names).or(self.app_version.filter(|_| digest.is_none() && takes_tag)).filter(|_| !has_own_tag);
        let parts = [
            text(&["registry"]).map(|registry| format!("{registry}/")),
            Some(repository.to_owned()),
            tag.map(|tag| format!(":{tag}")),
            digest.map(|digest| format!("@{digest}")),
        ];
        Some(ImageReference { path: place, value: parts.into_iter().flatten().collect() })
    }

    fn mentions(&self, keys: &[&str]) -> bool {
        self.layers.iter().any(|&(_, values)| keys.iter().try_fold(values, |node, key| node.get(key)).is_some())
    }

    /// The scalar at `keys` in the last layer that sets it, with that layer's file. An empty one is none.
    fn get(&self, keys: &[&str]) -> Option<(&'a str, &'a Node<'a>)> {
        let set = self
            .layers
            .iter()
            .rev()
            .find_map(|&(file, values)| Some((file, keys.iter().try_fold(values, |node, key| node.get(key))?)));
        set.filter(|(_, node)| node.text().is_some_and(|text| !text.is_empty()))
    }
}

/// Helm turns a number into a float, which drops zeros, and prints a long one with an exponent.
fn is_changed_as_number(text: &str) -> bool {
    text.parse::<f64>().ok().is_none_or(|number| number >= 1e6 || number.to_string() != text)
}

/// The keys that lead to the shallowest `image`, or `images` with one repository.
fn image_keys<'n>(values: &'n Node<'_>) -> Option<Vec<&'n str>> {
    let is_set = |node: &Node<'_>| node.as_str().is_some_and(|text| !text.is_empty());
    let mut pending = VecDeque::from([(Vec::new(), values)]);
    while let Some((keys, node)) = pending.pop_front() {
        for (key, value) in node.entries() {
            let names_image = is_set(value) || is_set(&value["repository"]) || is_set(&value["name"]);
            let keys = || [keys.as_slice(), &[key]].concat();
            match key {
                "image" | "images" if names_image => return Some(keys()),
                _ if value.is_map() => pending.push_back((keys(), value)),
                _ => {}
            }
        }
    }
    None
}
