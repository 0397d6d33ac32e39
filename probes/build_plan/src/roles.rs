//! Tells what each project is to the repository, and puts the one with the product's source first.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use codegenie_facts::slices::build_plan::Role;
use codegenie_probe_common::FastMap;
use codegenie_sdk::path;

use crate::catalog::Catalog;
use crate::files::Files;
use crate::projects::Project;

/// A front end has many small files, so one file of any other kind counts as several.
const BACK_END_FACTOR: usize = 3;
/// The project at the root is the product, unless one below it is this much larger.
const ROOT_FACTOR: usize = 4;
/// A framework's application outweighs its assets, and a project serves a neighbour that is this much larger.
const DOMINANCE: usize = 10;

/// `in_other_languages` counts the source files for which there can be no plan.
pub(crate) fn rank<'a>(
    files: &Files<'a>,
    catalog: &Catalog,
    projects: &mut Vec<Project<'a>>,
    in_other_languages: usize,
) {
    let mut weighed: Vec<(usize, Project<'a>)> =
        projects.drain(..).map(|project| (weight(files, &project), project)).collect();
    let mut heaviest = FastMap::<&str, usize>::default();
    for (weight, project) in &mut weighed {
        project.role = catalog.names.role_of(project.folder).unwrap_or(Role::Main);
        if project.role == Role::Main {
            let most = heaviest.entry(project.folder).or_default();
            *most = (*most).max(*weight);
        }
    }
    let overall = heaviest.values().copied().max().unwrap_or_default();
    for (weight, project) in weighed.iter_mut().filter(|(_, project)| project.role == Role::Main) {
        let beside = heaviest.get(project.folder).copied().unwrap_or_default();
        let is_dwarfed = (project.sources.len() + 1).saturating_mul(DOMINANCE) <= in_other_languages;
        project.role = match by_content(files, project, *weight, beside, overall) {
            _ if project.site(files).has_trait("product") => Role::Main,
            Role::Main if is_dwarfed => Role::Tooling,
            role => role,
        };
    }
    weighed.sort_by_cached_key(|(weight, project)| {
        let size = if project.role == Role::Main { *weight } else { 0 };
        (project.role, Reverse(size), path::depth(project.folder), project.folder, project.runtime.front_end)
    });
    let mut led = BTreeSet::new();
    for (_, mut project) in weighed {
        project.leads_folder = led.insert(project.folder);
        projects.push(project);
    }
}

fn weight<'a>(files: &Files<'a>, project: &Project<'a>) -> usize {
    let factors = [
        (!project.runtime.front_end, BACK_END_FACTOR),
        (project.folder == ".", ROOT_FACTOR),
        (project.site(files).has_trait("product"), DOMINANCE),
    ];
    let applying = factors.iter().filter(|(applies, _)| *applies);
    applying.fold(project.sources.len(), |weight, (_, factor)| weight.saturating_mul(*factor))
}

/// `beside` is the greatest weight in its folder, and `overall` in the repository.
fn by_content<'a>(files: &Files<'a>, project: &Project<'a>, weight: usize, beside: usize, overall: usize) -> Role {
    let site = project.site(files);
    let is_slight = weight.saturating_mul(DOMINANCE) < overall;
    let is_assets = project.runtime.front_end && project.members.is_empty() && weight < beside;
    if weight == overall {
        Role::Main
    } else if is_slight && site.has_trait("docs") {
        Role::Docs
    } else if is_slight && project.sources.len() <= project.tests.len() && site.has_trait("e2e") {
        Role::E2e
    } else if weight == 0 || is_assets || weight.saturating_mul(DOMINANCE) < beside {
        Role::Tooling
    } else {
        Role::Main
    }
}
