//! The outside images that stages start from or take files from, as a package graph.

use std::collections::BTreeSet;

use codegenie_facts::graph::{DependencyType, Project};
use codegenie_facts::slices::dockerfile::File;
use codegenie_probe_common::tooling::{self, Mention};

/// Every stage counts as runtime, since a later one may copy anything out of it. `sources` are the other
/// images, each after its file. A name without a tag or a namespace is more likely a named build context.
pub(crate) fn of(files: &[File], sources: &[(String, String)]) -> Option<Project> {
    let images = sources.iter().filter(|(_, image)| image.contains([':', '/', '@']) && !image.contains("://"));
    let others = images.filter_map(|(file, image)| mention(file, image));
    tooling::project(files.iter().flat_map(mentions).chain(others), DependencyType::Runtime)
}

fn mentions(file: &File) -> Vec<Mention<'_>> {
    let mut not_images = BTreeSet::from(["scratch".to_owned()]);
    let mut found = Vec::new();
    for stage in &file.stages {
        if !not_images.contains(&stage.from.to_lowercase()) {
            found.extend(mention(&file.path, &stage.from));
        }
        not_images.extend(stage.name.as_deref().map(str::to_lowercase));
    }
    found
}

/// The parts of `name:tag@digest`.
pub(crate) fn parts(image: &str) -> (&str, Option<&str>, Option<&str>) {
    let (named, digest) = image.split_once('@').map_or((image, None), |(named, digest)| (named, Some(digest)));
    // A colon before the last slash is a registry's port.
    let tagged = named.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
    tagged.map_or((named, None, digest), |(name, tag)| (name, Some(tag), digest))
}

/// None where an `ARG` or a template leaves part of the image open, which has its diagnostic.
fn mention<'a>(file: &'a str, image: &'a str) -> Option<Mention<'a>> {
    let (name, tag, digest) = parts(image);
    let version = tag.or(digest).unwrap_or("latest");
    let is_whole = !name.is_empty() && !version.is_empty() && !image.contains(['$', '{']);
    is_whole.then_some(Mention { file, name, version, digest })
}
