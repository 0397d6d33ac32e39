//! Names that are no package of a graph, although their code may be there.

use std::collections::BTreeSet;
use std::sync::Arc;

use codegenie_document::Ecosystem;
use codegenie_document::graph::{Project, split_id};

use crate::outcome::{Cause, Doubt};

/// A dependency that a folder or a fork takes the place of.
pub(crate) struct StandIn {
    pub(crate) ecosystem: Arc<Ecosystem>,
    pub(crate) name: String,
    pub(crate) doubt: Doubt,
}

pub(crate) fn of(project: &Project) -> Vec<StandIn> {
    let members: BTreeSet<&str> = project.importers.iter().map(|importer| importer.path.as_str()).collect();
    let key = |name| project.ecosystem.key(name);
    let stand_ins = project.declared().filter_map(|(importer, dependency)| {
        let name = dependency.unaliased().0;
        let folder = dependency.local.as_deref().filter(|folder| !members.contains(folder));
        let fork = dependency.resolved.as_deref().filter(|id| key(split_id(id).0) != key(name));
        let file = project.manifest(importer, dependency);
        let details = format!("`{file}` takes `{name}` from `{}`, which may hold any version of it", folder.or(fork)?);
        let doubt = Doubt::new(Cause::VersionNotJudged, details).at(file);
        Some(StandIn { ecosystem: Arc::clone(&project.ecosystem), name: name.to_owned(), doubt })
    });
    stand_ins.collect()
}
