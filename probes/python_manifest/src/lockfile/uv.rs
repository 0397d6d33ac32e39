//! `uv.lock`, which names each edge's package, and its version where there are several.

use codegenie_facts::graph::{Origin, Source};
use codegenie_probe_common::entries::{Locked, Target};
use codegenie_sdk::{Node, Refusal};

use super::lock::{Extras, Listed, Lock, Need, Platforms, named_extras, required, tables};
use crate::requirement::normalised;

pub(super) fn read(root: &Node<'_>, project: &str) -> Result<Lock, Refusal> {
    let version = required(root, "version")?.to_owned();
    let listed = tables(root, "package")?.iter().map(|entry| {
        let name = normalised(required(entry, "name")?);
        let extras =
            entry["optional-dependencies"].entries().map(|(extra, list)| (normalised(extra), needs(list))).collect();
        let target = target(entry, &name, project)?;
        Ok(Listed { needs: needs(&entry["dependencies"]), extras, ..Listed::new(name, target) })
    });
    let mut lock = Lock::of_whole_project(listed.collect::<Result<_, _>>()?);
    if root["supported-markers"].items().is_empty() {
        lock.platforms = Platforms::All(root["requires-python"].to_text());
    }
    let requests = requests(root);
    if !requests.is_empty() {
        lock.extras = Extras::Only(requests.into_iter().flat_map(named_extras).collect());
    }
    Ok(Lock { is_known_version: version == "1", version: Some(version), ..lock })
}

/// What the project and its members declared when they were locked. Early releases of uv kept no record.
fn requests<'n, 'a>(root: &'n Node<'a>) -> Vec<&'n Node<'a>> {
    let mut lists = Vec::new();
    for metadata in root["package"].items().iter().map(|entry| &entry["metadata"]) {
        lists.push(&metadata["requires-dist"]);
        lists.extend(metadata["requires-dev"].entries().map(|(_, list)| list));
    }
    lists.push(&root["manifest"]["requirements"]);
    lists.extend(root["manifest"]["dependency-groups"].entries().map(|(_, list)| list));
    lists.into_iter().flat_map(Node::items).collect()
}

fn needs(list: &Node<'_>) -> Vec<Need> {
    let need = |item: &Node<'_>| {
        let extras = item["extra"].one_or_many().iter().filter_map(Node::as_str).map(normalised).collect();
        Some(Need { name: normalised(item["name"].as_str()?), version: item["version"].to_text(), range: None, extras })
    };
    list.items().iter().filter_map(need).collect()
}

fn target(entry: &Node<'_>, name: &str, project: &str) -> Result<Target, Refusal> {
    let from = &entry["source"];
    if let Some(folder) = ["editable", "virtual", "directory"].iter().find_map(|key| from[key].as_str()) {
        return Ok(Target::folder(project, folder));
    }
    let kinds =
        [("git", Source::Git), ("url", Source::Tarball), ("path", Source::Tarball), ("registry", Source::Registry)];
    let (address, source) = kinds.into_iter().find_map(|(key, source)| Some((from[key].to_text()?, source))).unzip();
    let files = entry["sdist"].one_or_many().iter().chain(entry["wheels"].items());
    let origins =
        files.map(|file| Origin::new(file["url"].to_text().or(address.clone()), file["hash"].to_text(), file.line()));
    let mut origins: Vec<Origin> = origins.collect();
    if origins.is_empty() {
        origins.push(Origin::new(address.clone(), None, entry.line()));
    }
    let version =
        entry["version"].to_text().or(address).map_or_else(|| required(entry, "version").map(str::to_owned), Ok)?;
    Ok(Target::Package(Locked {
        name: name.to_owned(),
        version,
        source: source.unwrap_or(Source::Registry),
        origins,
        install_script: false,
    }))
}
