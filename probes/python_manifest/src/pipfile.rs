//! Pipenv's `Pipfile`, in which every table that is no setting is a category of packages.

use codegenie_sdk::{Node, Repo, Report, caps, toml};

use crate::address::VERSION_CONTROL;
use crate::manifest::Manifest;
use crate::requirement::{Condition, Declaration, Group, Requirement, normalised};

const SETTINGS: [&str; 5] = ["source", "requires", "scripts", "pipenv", "pipfile"];

/// The keys of an entry that leave it needed on every platform. Any marker's name may be a key too.
const UNCONDITIONAL: [&str; 9] =
    ["version", "extras", "index", "editable", "git", "ref", "subdirectory", "path", "file"];

/// A broken file is reported, and stands for a project that declares nothing.
pub(crate) fn read(repo: &impl Repo, report: &mut Report, file: &str) -> Manifest {
    let read = repo.read_text(file, caps::MANIFEST).and_then(|text| Ok(manifest(&toml::parse(&text)?, file)));
    Manifest { is_project: true, ..report.accept("pipfile", file, read).unwrap_or_default() }
}

fn manifest(root: &Node<'_>, file: &str) -> Manifest {
    let mut manifest = Manifest { file: Some(file.to_owned()), ..Manifest::default() };
    for (category, table) in root.entries().filter(|(key, _)| !SETTINGS.contains(key)) {
        let group = match category {
            "packages" => Group::Main,
            "dev-packages" => Group::Development("dev".to_owned()),
            other => Group::Extra(other.to_owned()),
        };
        for (key, entry) in table.entries() {
            let requirement = requirement(key, entry);
            if entry["index"].as_str().is_some_and(|index| !index.eq_ignore_ascii_case("pypi")) {
                manifest.other_sources.push(requirement.name.clone());
            }
            manifest.declared.push(Declaration { requirement, group: group.clone(), file: file.to_owned() });
        }
    }
    manifest
}

fn requirement(key: &str, entry: &Node<'_>) -> Requirement {
    let written = entry.text().or(entry["version"].text()).unwrap_or_default();
    let (versions, marker) = written.split_once(';').unwrap_or((written, ""));
    let versions: String = versions.split_whitespace().collect();
    let address = VERSION_CONTROL.iter().chain(&["path", "file"]).find_map(|key| entry[key].to_text());
    let is_conditional = !marker.is_empty() || entry.entries().any(|(key, _)| !UNCONDITIONAL.contains(&key));
    Requirement {
        name: name(key),
        extras: entry["extras"].items().iter().filter_map(Node::as_str).map(normalised).collect(),
        specifier: address.or(Some(versions).filter(|versions| !versions.is_empty() && versions != "*")),
        condition: is_conditional.then(|| Condition::new(entry["markers"].as_str().or(Some(marker)), None)),
    }
}

/// A key may carry extras, as in `"web[fast]"`.
pub(crate) fn name(key: &str) -> String {
    normalised(key.split('[').next().unwrap_or(key))
}
