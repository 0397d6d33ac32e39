//! The packages of requirements files that have hashes and are no lockfiles.

use std::collections::{BTreeMap, HashMap};

use codegenie_facts::graph::Package;
use codegenie_probe_common::entries::{Locked, Target};
use codegenie_sdk::path;

use crate::address::publishable;
use crate::lockfile::compiled;
use crate::member::Member;
use crate::requirement::Declaration;

/// The `name@version` for a file, a name and a specifier.
pub(super) struct Pins<'a>(HashMap<(&'a str, &'a str, Option<&'a str>), String>);

impl<'a> Pins<'a> {
    /// Adds those of `member` to the `packages` of the project in the folder `project`.
    pub(super) fn add(project: &str, member: &'a Member, packages: &mut BTreeMap<(String, String), Package>) -> Self {
        let mut ids = HashMap::new();
        for (file, hashed) in &member.hashed {
            let index = hashed.index.as_deref().and_then(publishable);
            let is_constraint = member.constraints.contains(file);
            let listed_in = path::relative(project, file);
            for pin in &hashed.pins {
                let Target::Package(locked) = compiled::entry(pin, index.as_deref(), &member.folder).target else {
                    continue;
                };
                let requirement = &pin.requirement;
                ids.insert((file.as_str(), requirement.name.as_str(), requirement.specifier.as_deref()), locked.id());
                add_listing(packages, locked, &listed_in, is_constraint);
            }
        }
        Self(ids)
    }

    pub(super) fn resolve(&self, Declaration { requirement, file, .. }: &'a Declaration) -> Option<String> {
        self.0.get(&(file.as_str(), requirement.name.as_str(), requirement.specifier.as_deref())).cloned()
    }
}

/// A constraint asks for nothing, so it doesn't say whether its package is direct, or what it is for.
fn add_listing(packages: &mut BTreeMap<(String, String), Package>, locked: Locked, file: &str, is_constraint: bool) {
    let Locked { name, version, source, mut origins, .. } = locked;
    let package = packages.entry((name.clone(), version.clone())).or_insert_with(|| Package::new(name, version));
    package.source = package.source.max(Some(source));
    for origin in &mut origins {
        origin.file = Some(file.to_owned());
    }
    package.origins.extend(origins);
    if !is_constraint {
        package.direct = Some(true);
        package.dev = Some(false);
    }
}
