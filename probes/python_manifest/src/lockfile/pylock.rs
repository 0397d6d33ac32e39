//! `pylock.toml` by PEP 751, in which edges are optional and groups are part of each package's marker.

use codegenie_facts::graph::Origin;
use codegenie_sdk::{Node, Refusal, path};

use super::lock::{Coverage, Listed, Lock, Need, names, required, tables};
use super::marker::is_dev;
use crate::address::Place;
use crate::requirement::normalised;

pub(super) fn read(root: &Node<'_>, project: &str) -> Result<Lock, Refusal> {
    let version = required(root, "lock-version")?.to_owned();
    let entries = tables(root, "packages")?;
    let default_groups = names(&root["default-groups"]);
    let mut listed = Vec::new();
    for entry in entries {
        let name = normalised(required(entry, "name")?);
        let files = ["archive", "sdist", "wheels"].into_iter().flat_map(|key| entry[key].one_or_many()).map(origin);
        listed.push(Listed {
            needs: entry["dependencies"].items().iter().filter_map(need).collect(),
            dev: entry["marker"].as_str().and_then(|marker| is_dev(marker, &default_groups)),
            ..Listed::at(name, entry["version"].text(), place(entry, project), entry.line(), files.collect())
        });
    }
    let mut groups = &names(&root["extras"]) | &names(&root["dependency-groups"]);
    groups.insert("default".to_owned());
    Ok(Lock {
        is_known_version: version.starts_with("1."),
        version: Some(version),
        has_edges: entries.iter().any(|entry| entry["dependencies"].is_list()),
        ..Lock::new(listed, Coverage::Groups(groups))
    })
}

fn location<'n>(table: &'n Node<'_>) -> Option<&'n str> {
    table["url"].as_str().or(table["path"].as_str())
}

fn place(entry: &Node<'_>, project: &str) -> Place {
    if let Some(folder) = entry["directory"]["path"].as_str() {
        Place::Folder(path::resolve(project, folder).unwrap_or_else(|| folder.to_owned()))
    } else if let Some(url) = location(&entry["vcs"]) {
        Place::repository(url, entry["vcs"]["commit-id"].text())
    } else if let Some(url) = location(&entry["archive"]) {
        Place::Archive(url.to_owned())
    } else {
        Place::Index(entry["index"].to_text())
    }
}

fn origin(file: &Node<'_>) -> Origin {
    let hashes = &file["hashes"];
    let hash = hashes.entries().find(|(algorithm, _)| *algorithm == "sha256").or(hashes.entries().next());
    let hash = hash.and_then(|(algorithm, digest)| Some(format!("{algorithm}:{}", digest.text()?)));
    Origin::new(location(file).map(str::to_owned), hash, file.line())
}

fn need(item: &Node<'_>) -> Option<Need> {
    Some(Need { version: item["version"].to_text(), ..Need::named(normalised(item["name"].as_str()?)) })
}
