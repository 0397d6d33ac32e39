//! What any project of the base has, for judging a package that is new to its own.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use codegenie_document::Ecosystem;
use codegenie_document::graph::{Package, Project, Source};

use super::origins::{Sources, places};
use crate::side::Side;

/// The base's packages of one ecosystem. With these, renaming a project hides nothing, and raises no alarm.
pub(super) struct Estate<'a> {
    pub(super) sources: Sources,
    /// By id: a listing, and whether its project is gone.
    pub(super) listings: HashMap<String, (&'a Package, bool)>,
    pub(super) with_scripts: BTreeSet<&'a str>,
    /// Each name that comes from outside a registry, with each of its places.
    pub(super) places: BTreeSet<(&'a str, String)>,
}

impl<'a> Estate<'a> {
    pub(super) fn of(base: &'a Side<'_>, ecosystem: &Ecosystem, head: &BTreeMap<(&Ecosystem, &str), &Project>) -> Self {
        let projects = || base.projects.iter().filter(|project| *project.ecosystem == *ecosystem);
        let packages = || projects().flat_map(|project| &project.packages);
        let mut listings: HashMap<String, (&Package, bool)> = HashMap::new();
        for project in projects() {
            let is_gone = !head.contains_key(&(ecosystem, project.path.as_str()));
            for package in &project.packages {
                let known = listings.entry(package.id()).or_insert((package, is_gone));
                if is_gone {
                    *known = (package, is_gone);
                }
            }
        }
        let outside = packages().filter(|package| package.source != Some(Source::Registry));
        Self {
            sources: Sources::of(packages()),
            listings,
            with_scripts: packages().filter(|one| one.install_script == Some(true)).map(|one| &*one.name).collect(),
            places: outside.flat_map(|one| places(one).into_iter().map(|place| (one.name.as_str(), place))).collect(),
        }
    }
}
