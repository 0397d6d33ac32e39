//! The output of pip-compile or uv, whose `# via` comments give each edge backwards.

use std::collections::{BTreeSet, HashMap};

use codegenie_facts::graph::Origin;
use codegenie_probe_common::entries::Target;
use codegenie_sdk::{Refusal, path};

use super::lock::{Coverage, Listed, Lock, Need};
use crate::address::{Place, publishable};
use crate::generated::{Generated, Pin, Via};
use crate::requirement::normalised;

/// The names of a project and its members, by folder.
pub(super) struct Members<'a> {
    pub(super) by_folder: HashMap<&'a str, Option<&'a str>>,
    pub(super) names: BTreeSet<&'a str>,
}

/// `folder` is that of the member whose file it is.
pub(super) fn read(generated: &Generated, folder: &str, members: &Members<'_>) -> Result<Lock, Refusal> {
    let index = generated.index.as_deref().filter(|_| !generated.has_extra_index).and_then(publishable);
    let mut listed: Vec<Listed> = generated.pins.iter().map(|pin| entry(pin, index.as_deref(), folder)).collect();
    name_folders(&mut listed, generated, members);
    let mut lock = Lock::new(listed, Coverage::main_group()).capped()?;
    lock.has_edges = generated.via().next().is_some();
    if lock.has_edges {
        link(&mut lock.listed, generated, members);
    }
    Ok(lock)
}

pub(crate) fn entry(pin: &Pin, index: Option<&str>, folder: &str) -> Listed {
    let requirement = &pin.requirement;
    let place = match requirement.address() {
        Some(address) => Place::of(address, folder),
        None => Place::Index(index.map(str::to_owned)),
    };
    let files = pin.hashes.iter().map(|hash| Origin::new(None, Some(hash.clone()), pin.line));
    Listed::at(requirement.name.clone(), requirement.pin(), place, pin.line, files.collect())
}

/// `-e ./kit` has no name, though comments refer to it by one. It is a member's, or the only name that
/// nothing else has, or else probably the folder's own.
fn name_folders(listed: &mut [Listed], generated: &Generated, members: &Members<'_>) {
    let mut unknown: BTreeSet<&str> = generated.via().filter_map(package_name).collect();
    for name in listed.iter().map(|one| &one.name).chain(&generated.omitted) {
        unknown.remove(name.as_str());
    }
    unknown.retain(|name| !members.names.contains(name));
    let is_only_folder = listed.iter().filter(|one| one.name.is_empty()).count() == 1;
    let only_name = unknown.first().copied().filter(|_| is_only_folder && unknown.len() == 1);
    for one in listed.iter_mut().filter(|one| one.name.is_empty()) {
        if let Target::Folder(folder) = &one.target {
            let known = members.by_folder.get(folder.as_str()).copied().flatten().or(only_name);
            let own = Some(normalised(path::file_name(folder))).filter(|name| !name.is_empty());
            one.name = known.map(str::to_owned).or(own).unwrap_or_else(|| folder.clone());
        }
    }
}

fn package_name(via: &Via) -> Option<&str> {
    if let Via::Package(name) = via { Some(name) } else { None }
}

fn link(listed: &mut [Listed], generated: &Generated, members: &Members<'_>) {
    let is_member =
        |one: &&Listed| matches!(&one.target, Target::Folder(folder) if members.by_folder.contains_key(&**folder));
    let listed_members: BTreeSet<String> = listed.iter().filter(is_member).map(|one| one.name.clone()).collect();
    // A project's tools may need a release of it, which is then a package like any other.
    let pinned = listed.iter().filter(|one| matches!(one.target, Target::Package(_))).map(|one| &one.name);
    let packages: BTreeSet<String> = pinned.chain(&generated.omitted).cloned().collect();
    let is_unlisted_member = |name: &str| members.names.contains(name) && !packages.contains(name);
    let is_project =
        |name: &str| listed_members.contains(name) || (generated.has_bare_project_names && is_unlisted_member(name));

    let mut needs = HashMap::<&str, Vec<Need>>::new();
    for (one, pin) in listed.iter_mut().zip(&generated.pins) {
        let asks_directly = |via: &Via| match via {
            Via::Input(_) | Via::Project { .. } => true,
            Via::Package(name) => is_project(name),
            Via::Constraint(_) | Via::Override => false,
        };
        // Before version 5, pip-compile gave no reason for what its input names.
        one.direct = Some(pin.via.is_empty() || pin.via.iter().any(asks_directly));
        let need = Need { version: pin.requirement.pin().map(str::to_owned), ..Need::named(one.name.clone()) };
        for name in pin.via.iter().filter_map(package_name) {
            needs.entry(name).or_default().push(need.clone());
        }
    }
    // A universal file may pin a name once for each platform, and doesn't say which of them a comment means.
    for one in listed.iter_mut() {
        one.needs = needs.get(one.name.as_str()).cloned().unwrap_or_default();
    }
}
