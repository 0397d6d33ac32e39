//! The actions that GitHub workflows use, as a package graph.

use codegenie_facts::graph::{DependencyType, Project};
use codegenie_facts::slices::ci::Uses;
use codegenie_probe_common::tooling::{self, Mention};

pub(crate) fn of(workflows: &[Uses]) -> Option<Project> {
    let mentions =
        workflows.iter().flat_map(|uses| uses.actions.iter().filter_map(|action| mention(&uses.path, action)));
    tooling::project(mentions, DependencyType::Dev)
}

/// `owner/repository/folder@ref` is a version of that repository.
fn mention<'a>(file: &'a str, action: &'a str) -> Option<Mention<'a>> {
    let (place, version) = action.split_once('@')?;
    let name = place.match_indices('/').nth(1).map_or(place, |(at, _)| &place[..at]);
    Some(Mention { file, name, version, digest: None })
}
