//! The `yarn.lock` of Yarn 2 and later: YAML, keyed by the descriptors that each entry satisfies.
//!
//! An entry lists its dependencies as declared. `resolutions` and catalogs change what is looked
//! up without changing that list, and `packageExtensions` add to it unseen, so all have to be applied here.

use std::borrow::Cow;

use codegenie_facts::graph::Source;
use codegenie_probe_common::entries::{EntryId, Target};
use codegenie_probe_common::package_json::Catalogs;
use codegenie_probe_common::{FastMap, split_at_marker};
use codegenie_sdk::{Node, Refusal, path, yaml};
use percent_encoding::percent_decode_str;

use super::{origin, package};
use crate::lock::Lock;
use crate::reference;
use crate::workspace::Workspace;
use crate::yarn_settings::InEffect;

pub(super) fn read(text: &str, workspace: &Workspace<'_>, settings: &InEffect<'_>) -> Result<Lock, Refusal> {
    let catalogs = settings.catalogs();
    let root = yaml::parse(text)?;
    let version = root["__metadata"]["version"].to_text().ok_or_else(|| super::not_a_lockfile("__metadata.version"))?;
    let mut lock = Lock::of_version(Some(version), |version| matches!(version.parse(), Ok(4..=10)));
    let entries = root.entries().filter(|(key, _)| *key != "__metadata");

    let mut descriptors = Descriptors {
        ids: FastMap::with_capacity_and_hasher(root.entries().len() * 2, Default::default()),
        resolutions: resolutions(workspace),
        catalogs: &catalogs,
    };
    for (header, entry) in entries.clone() {
        let id = lock.graph.add(target(entry, workspace)?);
        for descriptor in header.split(',').map(str::trim) {
            // `::locator=` only binds a relative path to the package that wrote it.
            let (name, range) =
                reference::split(split_at_marker(descriptor, "::locator=").map_or(descriptor, |(unbound, _)| unbound));
            descriptors.ids.insert((name, without_default_protocol(range)), id);
        }
    }
    for (id, (_, entry)) in entries.enumerate() {
        let (parent, reference) = reference::split(entry["resolution"].as_str().unwrap_or_default());
        // A workspace's entry mixes in what is only for development; its package.json is the better source.
        if reference.starts_with("workspace:") {
            continue;
        }
        let version = entry["version"].text();
        let listed = &entry["dependencies"];
        for (name, range) in listed.entries() {
            let found = descriptors.resolve((parent, version), name, range.text().unwrap_or_default());
            lock.link(id, found, Some((name, range.line())));
        }
        // An older Yarn may not have had the extension, so what it adds need not be there.
        for (name, range) in settings.added_to(parent, version.unwrap_or_default()) {
            if listed.get(name).is_none() {
                lock.link(id, descriptors.resolve((parent, version), name, range), None);
            }
        }
    }
    lock.resolved = workspace.resolve_each(|member, name, range| {
        let parent = (member.manifest.name.as_deref().unwrap_or_default(), None);
        member.ranges_of(name, range).find_map(|range| descriptors.resolve(parent, name, range))
    });
    Ok(Lock { catalogs, ..lock })
}

/// Yarn 4 writes `npm:^1` where Yarn 2 and package.json write `^1`.
fn without_default_protocol(range: &str) -> &str {
    range.strip_prefix("npm:").unwrap_or(range)
}

fn decoded(text: &str) -> Cow<'_, str> {
    percent_decode_str(text).decode_utf8_lossy()
}

fn target(entry: &Node<'_>, workspace: &Workspace<'_>) -> Result<Target, Refusal> {
    let lacks = |field| Refusal::malformed(entry.line(), format!("this entry has no `{field}`"));
    let mut locator = Cow::Borrowed(entry["resolution"].as_str().ok_or_else(|| lacks("resolution"))?);
    // A patch stands for the package that it patches, which may be a patch in turn.
    for _ in 0..8 {
        let Some(patched) = reference::split(&locator).1.strip_prefix("patch:") else { break };
        locator = decoded(patched.split('#').next().unwrap_or(patched)).into_owned().into();
    }
    let (name, reference) = reference::split(&locator);
    let (reference, parameters) = split_at_marker(reference, "::").unwrap_or((reference, ""));
    let parameter =
        |wanted: &str| parameters.split('&').find_map(|pair| pair.strip_prefix(wanted)?.strip_prefix('=')).map(decoded);

    if let Some(folder) = reference.strip_prefix("workspace:") {
        return Ok(workspace.folder(folder));
    }
    if let Some(folder) = reference::local_folder(reference) {
        let parent = parameter("locator")
            .and_then(|parent| path::resolve(&workspace.project.folder, parent.split_once("@workspace:")?.1));
        return Ok(Target::folder(
            parent.as_ref().unwrap_or(&workspace.project.folder),
            folder.split('#').next().unwrap_or(folder),
        ));
    }
    let (source, address) = if reference.starts_with("npm:") {
        (Source::Registry, parameter("__archiveUrl"))
    } else {
        (reference::source_of_request(reference).max(Source::Tarball), Some(reference.into()))
    };
    let stated = entry["version"].text().ok_or_else(|| lacks("version"))?;
    // Yarn fetches what the resolution names, whatever the entry claims to be.
    let version = reference
        .strip_prefix("npm:")
        .filter(|fetched| fetched.split('+').next() != stated.split('+').next())
        .unwrap_or(stated);
    let mut origin = origin(address.as_deref(), entry["checksum"].text(), entry.line());
    // Only unwrapping a patch makes a locator of its own.
    origin.patched = matches!(locator, Cow::Owned(_));
    Ok(package(name, version, source, origin, false))
}

/// One of `resolutions`: `[parent[@version]/]name[@range]`.
struct Resolution<'a> {
    parent: Option<(&'a str, &'a str)>,
    range: &'a str,
    forced: &'a str,
}

fn resolutions<'a>(workspace: &Workspace<'a>) -> FastMap<&'a str, Vec<Resolution<'a>>> {
    let mut by_name = FastMap::<_, Vec<_>>::default();
    for (selector, forced) in &workspace.project.manifest.resolutions {
        let selector = selector.trim_start_matches("**/");
        // The `/` of a scope doesn't end the parent.
        let slash = selector.match_indices('/').nth(usize::from(selector.starts_with('@'))).map(|(at, _)| at);
        let (parent, own) =
            slash.map_or((None, selector), |at| (Some(reference::split(&selector[..at])), &selector[at + 1..]));
        let (name, range) = reference::split(own);
        by_name.entry(name).or_default().push(Resolution { parent, range, forced });
    }
    by_name
}

struct Descriptors<'a> {
    ids: FastMap<(&'a str, &'a str), EntryId>,
    resolutions: FastMap<&'a str, Vec<Resolution<'a>>>,
    catalogs: &'a Catalogs,
}

impl Descriptors<'_> {
    fn resolve(&self, (parent, parent_version): (&str, Option<&str>), name: &str, declared: &str) -> Option<EntryId> {
        let is_any_or = |written: &str, actual: &str| {
            written.is_empty() || without_default_protocol(written) == without_default_protocol(actual)
        };
        let applies = |resolution: &&Resolution<'_>| {
            is_any_or(resolution.range, declared)
                && resolution.parent.is_none_or(|(from, version)| {
                    from == parent && is_any_or(version, parent_version.unwrap_or(version))
                })
        };
        let forced =
            self.resolutions.get(name).into_iter().flatten().filter(applies).map(|resolution| resolution.forced);
        forced.chain([declared]).find_map(|range| {
            self.ids.get(&(name, without_default_protocol(self.catalogs.range(name, range)))).copied()
        })
    }
}
