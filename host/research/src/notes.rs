//! The release notes between the version in use and the latest, as text.

use std::collections::HashMap;

use codegenie_base::text::printable;
use codegenie_base::{Error, Result};
use codegenie_document::loosest_spelling;

use crate::manifest::{Feed, FeedRelease, Manifest, Package, Release};

/// Of each package that one of `names` names, as `name` or `npm:name`.
pub fn release_notes(manifest: &Manifest, names: &[String]) -> Result<String> {
    let mut sections = Vec::new();
    for name in names {
        let named: Vec<&Package> = manifest.packages.iter().filter(|package| is_named(package, name)).collect();
        if named.is_empty() {
            let error = Error::usage(format!("no manifest declares `{}`", printable(name)));
            return Err(error.hint("`codegenie research` lists the packages that have been researched"));
        }
        sections.extend(named.into_iter().map(|package| section(manifest, package)));
    }
    Ok(sections.join("\n"))
}

fn is_named(package: &Package, name: &str) -> bool {
    let identity = &package.identity;
    let name = name.strip_prefix(&format!("{}:", identity.registry)).unwrap_or(name);
    let is_respelt = identity.registry == "pypi" && loosest_spelling(name) == identity.normalized_name;
    is_respelt || name == identity.normalized_name || identity.declared_names.contains(name)
}

fn section(manifest: &Manifest, package: &Package) -> String {
    let counted = package.in_use.iter().filter(|one| one.releases_behind.is_some());
    let oldest = counted.max_by_key(|one| one.releases_behind);
    let mut lines = Vec::new();
    match oldest.zip(package.target.as_ref()) {
        None => lines.push(format!("# {}: the releases in between are not known", package.id)),
        Some((oldest, target)) if oldest.versions_behind.is_empty() => {
            lines.push(format!("# {}: no release lies between the version in use and {}", package.id, target.version));
        }
        Some((oldest, target)) => {
            let from = oldest.version.as_deref().unwrap_or_default();
            lines.push(format!("# {}: {from} to {}", package.id, target.version));
            let own = manifest.sources.iter().filter(|source| package.source_ids.contains(&source.id));
            let feed = own.filter_map(|source| source.feed.as_ref()).next();
            lines.extend(releases(package, &oldest.versions_behind, feed));
            let changelog = package.metadata.changelog_url.as_ref().or(package.metadata.release_notes_url.as_ref());
            lines.extend(changelog.into_iter().flat_map(|url| [String::new(), format!("Changelog: {url}")]));
        }
    }
    // Notes are a stranger's text, and could hold a terminal's escapes.
    lines.iter().map(|line| printable(&line.replace('\t', "    ")) + "\n").collect()
}

fn releases(package: &Package, versions: &[String], feed: Option<&Feed>) -> Vec<String> {
    let by_version: HashMap<&String, &Release> = package.release_index.iter().map(|one| (&one.version, one)).collect();
    let by_tag: HashMap<&String, &FeedRelease> =
        feed.iter().flat_map(|feed| &feed.releases).map(|one| (&one.tag, one)).collect();
    let absent = match feed {
        None => "(No GitHub releases were read for this package.)",
        Some(feed) if feed.complete => "(No GitHub release with notes has this version's tag.)",
        Some(_) => "(No notes among the GitHub releases that were read, which are not all.)",
    };
    let mut lines = Vec::new();
    for release in versions.iter().filter_map(|version| by_version.get(version)) {
        let day = release.published_at.as_ref().map_or(String::new(), |time| format!(" ({time:.10})"));
        lines.extend([String::new(), format!("## {}{day}", release.version), String::new()]);
        let notes = release.tag.as_ref().and_then(|tag| by_tag.get(tag)?.notes.as_deref());
        let notes = notes.map(str::trim).filter(|notes| !notes.is_empty());
        lines.extend(notes.unwrap_or(absent).lines().map(str::to_owned));
    }
    lines
}
