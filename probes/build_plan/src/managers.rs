//! Decides which manager installs a project.

use codegenie_facts::slices::Slice;
use codegenie_facts::slices::node_build_system::BuildSystem;
use codegenie_probe_common::FastMap;
use codegenie_sdk::Context;

use crate::catalog::{Catalog, Manager};
use crate::files::Files;
use crate::projects::Project;

pub(crate) struct Managers<'a> {
    catalog: &'a Catalog,
    /// What `node_build_system` found in each folder, so that the two never disagree.
    of_node: FastMap<String, &'static str>,
}

impl<'a> Managers<'a> {
    pub(crate) fn new(context: &impl Context, catalog: &'a Catalog) -> Self {
        let system = context.slice(BuildSystem::PROBE).and_then(|json| serde_json::from_str::<BuildSystem>(&json).ok());
        let builds = system.into_iter().flat_map(|system| system.other_projects.into_iter().chain([system.primary]));
        let of_node = builds.filter_map(|build| Some((build.path?, build.package_manager?.name()))).collect();
        Self { catalog, of_node }
    }

    pub(crate) fn of(&self, files: &Files<'a>, project: &Project<'a>) -> Option<&'a Manager> {
        let managers = || self.catalog.managers_of(project.runtime);
        let known = self.of_node.get(project.folder).copied();
        managers()
            .find(|manager| Some(manager.name.as_str()) == known)
            .or_else(|| managers().find(|manager| !files.matching(project.folder, &manager.lockfiles).is_empty()))
            .or_else(|| managers().find(|manager| project.site(files).any(&manager.markers)))
            .or_else(|| managers().find(|manager| manager.default))
            .or_else(|| managers().next())
    }
}
