//! `pdm.lock`, which repeats a package for each set of extras, and names the groups that need it.

use std::collections::{BTreeSet, HashMap};

use codegenie_facts::graph::Origin;
use codegenie_sdk::{Node, Refusal};

use super::lock::{Coverage, Extras, Listed, Lock, Need, Platforms, named_extras, names, required, tables};
use crate::address::{Place, VERSION_CONTROL};
use crate::requirement::normalised;
use crate::requirement_line::Line;

/// `extras` are those of the project in the folder `project`, if its manifest could be read.
pub(super) fn read(root: &Node<'_>, project: &str, extras: Option<&BTreeSet<String>>) -> Result<Lock, Refusal> {
    let metadata = root
        .get("metadata")
        .ok_or_else(|| Refusal::malformed(1, "it has no `[metadata]`, so it is cut off or no lockfile"))?;
    let version = metadata["lock_version"].to_text();
    // Before version 4.3, the hashes were in the metadata.
    let mut old_files: HashMap<String, &Node<'_>> =
        metadata["files"].entries().map(|(key, files)| (normalised(key), files)).collect();
    let mut listed = Vec::new();
    for entry in tables(root, "package")? {
        let name = normalised(required(entry, "name")?);
        let place = place(entry, project);
        let version =
            if matches!(place, Place::Index(_)) { Some(required(entry, "version")?) } else { entry["version"].text() };
        let old = || old_files.remove(&normalised(&format!("{name} {}", version?)));
        let files = entry.get("files").or_else(old).map(Node::items).unwrap_or_default();
        let files = files.iter().map(|file| Origin::new(file["url"].to_text(), file["hash"].to_text(), file.line()));
        listed.push(Listed {
            needs: entry["dependencies"].items().iter().filter_map(need).collect(),
            dev: entry.get("groups").and_then(|groups| is_dev(&names(groups), extras)),
            ..Listed::at(name, version, place, entry.line(), files.collect())
        });
    }
    let coverage = metadata.get("groups").map_or(Coverage::EveryGroup, |groups| Coverage::Groups(names(groups)));
    let major = version.as_deref().and_then(|version| version.split('.').next());
    Ok(Lock {
        is_known_version: major.is_none_or(|major| ["1", "2", "3", "4"].contains(&major)),
        version,
        has_edges: true,
        is_dev_by_reach: extras.is_some() && listed.iter().all(|one| one.dev.is_none()),
        platforms: platforms(metadata["targets"].items()),
        extras: Extras::Only(root["package"].items().iter().flat_map(named_extras).collect()),
        ..Lock::new(listed, coverage)
    })
}

fn platforms(targets: &[Node<'_>]) -> Platforms {
    match targets {
        [only] if only.entries().all(|(key, _)| key == "requires_python") => {
            Platforms::All(only["requires_python"].to_text())
        }
        _ => Platforms::Some,
    }
}

fn place(entry: &Node<'_>, project: &str) -> Place {
    if let Some(url) = VERSION_CONTROL.iter().find_map(|key| entry[key].as_str()) {
        return Place::repository(url, entry["revision"].text().or(entry["ref"].text()));
    }
    entry["path"].as_str().or(entry["url"].as_str()).map_or(Place::Index(None), |written| Place::of(written, project))
}

fn need(item: &Node<'_>) -> Option<Need> {
    let Line::Requirement(written) = Line::of(item.as_str()?) else { return None };
    let Some(requirement) = written.parse() else {
        // Old packages have ranges that PEP 440 no longer allows, such as `>=3.6.*`.
        let name = written.text.split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)).next()?;
        return Some(Need::named(normalised(name)));
    };
    Some(Need { range: requirement.specifier, ..Need::named(requirement.name) })
}

fn is_dev(groups: &BTreeSet<String>, extras: Option<&BTreeSet<String>>) -> Option<bool> {
    if groups.contains("default") { Some(false) } else { extras.map(|extras| groups.is_disjoint(extras)) }
}
