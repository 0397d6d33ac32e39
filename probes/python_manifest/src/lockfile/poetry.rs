//! `poetry.lock`, which repeats each package's own requirements, whether or not they were locked.

use std::collections::BTreeSet;

use codegenie_facts::graph::{Origin, Source};
use codegenie_probe_common::entries::{Locked, Target};
use codegenie_sdk::{Node, Refusal};

use super::lock::{Extras, Listed, Lock, Need, Platforms, required, tables};
use crate::requirement::{Requirement, normalised};

pub(super) fn read(root: &Node<'_>, project: &str) -> Result<Lock, Refusal> {
    // The table comes last, so a file that was cut off has none.
    let metadata = root
        .get("metadata")
        .ok_or_else(|| Refusal::malformed(1, "it has no `[metadata]`, so it is cut off or no lockfile"))?;
    let version = metadata["lock-version"].text().unwrap_or("1.0").to_owned();
    let listed = tables(root, "package")?.iter().map(|entry| {
        let name = normalised(required(entry, "name")?);
        let (optional, needs) = requirements(entry).partition::<Vec<_>, _>(|(_, optional)| *optional);
        let optional: Vec<Need> = optional.into_iter().map(|(need, _)| need).collect();
        let target = target(entry, &name, &metadata["files"], project)?;
        Ok(Listed {
            needs: needs.into_iter().map(|(need, _)| need).collect(),
            extras: extras(entry, &optional),
            ..Listed::new(name, target)
        })
    });
    let listed: Vec<Listed> = listed.collect::<Result<_, _>>()?;
    Ok(Lock {
        is_known_version: version.starts_with("1.") || version.starts_with("2."),
        version: Some(version),
        platforms: Platforms::All(metadata["python-versions"].to_text()),
        extras: Extras::AllBut(unresolved_extras(root["package"].items(), &listed)),
        ..Lock::of_whole_project(listed)
    })
}

/// The extras of which nothing is locked, although they ask for something on every platform. Older releases
/// of Poetry leave all their markers out, and then no one can tell.
fn unresolved_extras(entries: &[Node<'_>], listed: &[Listed]) -> BTreeSet<(String, String)> {
    let mut items = entries.iter().flat_map(|entry| entry["extras"].entries()).flat_map(|(_, list)| list.items());
    if !items.any(|item| item.as_str().is_some_and(|text| text.contains(';'))) {
        return BTreeSet::new();
    }
    let locked: BTreeSet<&str> = listed.iter().map(|one| one.name.as_str()).collect();
    let is_locked_or_conditional = |item: &Node<'_>| {
        let text = item.as_str().unwrap_or_default();
        let name = text.split([' ', '(', '[']).next().unwrap_or(text);
        text.contains(';') || locked.contains(normalised(name).as_str())
    };
    let mut unresolved = BTreeSet::new();
    for (entry, one) in entries.iter().zip(listed) {
        for (extra, list) in entry["extras"].entries() {
            if !list.items().is_empty() && !list.items().iter().any(is_locked_or_conditional) {
                unresolved.insert((format!("{:.200}", one.name), normalised(extra)));
            }
        }
    }
    unresolved
}

/// Each with whether only an extra asks for it.
fn requirements(entry: &Node<'_>) -> impl Iterator<Item = (Need, bool)> {
    let constraints = entry["dependencies"]
        .entries()
        .flat_map(|(name, constraints)| constraints.one_or_many().iter().map(move |constraint| (name, constraint)));
    constraints.map(|(name, constraint)| {
        let extras = constraint["extras"].items().iter().filter_map(Node::as_str).map(normalised).collect();
        (Need { name: normalised(name), extras, ..Need::default() }, constraint["optional"].as_bool() == Some(true))
    })
}

/// An extra that nothing asks for lists packages that were never resolved, so only the optional requirements count.
fn extras(entry: &Node<'_>, optional: &[Need]) -> Vec<(String, Vec<Need>)> {
    let extras = entry["extras"].entries().filter(|_| !optional.is_empty()).map(|(extra, list)| {
        let names = list
            .items()
            .iter()
            .filter_map(|item| Requirement::parse(item.as_str()?.split(['(', '[']).next()?).ok())
            .map(|requirement| requirement.name);
        (
            normalised(extra),
            names.flat_map(|name| optional.iter().filter(move |need| need.name == name)).cloned().collect(),
        )
    });
    extras.collect()
}

fn target(entry: &Node<'_>, name: &str, old_files: &Node<'_>, project: &str) -> Result<Target, Refusal> {
    let from = &entry["source"];
    let url = from["url"].as_str();
    let (source, address) = match from["type"].as_str() {
        Some("directory") => return Ok(Target::folder(project, url.unwrap_or_default())),
        Some("git") => {
            (Source::Git, url.map(|url| format!("{url}#{}", from["resolved_reference"].text().unwrap_or_default())))
        }
        Some("url" | "file") => (Source::Tarball, url.map(str::to_owned)),
        _ => (Source::Registry, url.map(str::to_owned)),
    };
    // Before version 2, the hashes were in the metadata.
    let files = entry.get("files").unwrap_or_else(|| &old_files[entry["name"].as_str().unwrap_or(name)]).items();
    let mut origins: Vec<Origin> =
        files.iter().map(|file| Origin::new(address.clone(), file["hash"].to_text(), file.line())).collect();
    if origins.is_empty() {
        origins.push(Origin::new(address, None, entry.line()));
    }
    Ok(Target::Package(Locked {
        name: name.to_owned(),
        version: required(entry, "version")?.to_owned(),
        source,
        origins,
        install_script: false,
    }))
}
