//! What a POM names, and is no package: plugins, other profiles' dependencies, and outside parents and BOMs.

use codegenie_probe_common::sorted;
use codegenie_probe_common::xml::Budget;
use codegenie_sdk::graph::{Project, Role, Unlisted};
use codegenie_sdk::path;
use codegenie_sdk::text::excerpt;

use crate::family::{Family, PomId};
use crate::pom::{self, Coordinates};

/// Gives each project what its POM names, and returns all of that. A parent that is no project goes to its first child.
pub fn add(family: &Family, budget: &mut Budget, projects: &mut [(PomId, Project)]) -> Vec<Unlisted> {
    let mut by_pom: Vec<Vec<Unlisted>> = family.ids().map(|id| of_pom(family, budget, id)).collect();
    let gaps: Vec<Option<String>> = by_pom.iter().map(|unlisted| unlisted.iter().find_map(gap)).collect();
    let all = sorted(by_pom.iter().flatten().cloned());
    for (id, project) in projects {
        let owners =
            family.ancestry(*id).filter(|owner| owner == id || path::file_name(&family[*owner].path) != pom::FILE);
        for owner in owners {
            project.unlisted.append(&mut by_pom[owner]);
        }
        // One that fetches anything is incomplete for want of a lockfile.
        if project.importers.iter().flat_map(|importer| &importer.dependencies).all(|one| one.local.is_some()) {
            project.incomplete = family.ancestry(*id).find_map(|owner| gaps[owner].clone());
        }
    }
    all
}

fn of_pom(family: &Family, budget: &mut Budget, id: PomId) -> Vec<Unlisted> {
    let pom = &family[id];
    let lineage = family.lineage(id);
    budget.start_project(pom.bytes);
    let parent = pom.parent.as_ref().filter(|_| lineage.0.len() == 1).map(|parent| parent.coordinates.clone());
    let boms = pom.imports.iter().map(|entry| Coordinates {
        group: entry.key.group.clone(),
        artifact: entry.key.artifact.clone(),
        version: entry.version.clone().unwrap_or_default(),
    });
    let settings = parent.into_iter().chain(boms).map(|written| (Role::Settings, written));
    let unlisted = settings.chain(pom.unlisted.iter().cloned()).filter_map(|(role, written)| {
        let expanded = lineage.expand_coordinates(budget, &written).unwrap_or(written);
        let is_member = !expanded.version.is_empty() && family.find(&expanded).is_some();
        let Coordinates { group, artifact, version } = expanded;
        let version = Some(version).filter(|version| !version.is_empty());
        (!is_member).then(|| Unlisted::new(&pom.path, format!("{group}:{artifact}"), version, role))
    });
    sorted(unlisted)
}

/// Why a build may have dependencies although its POMs show none.
fn gap(Unlisted { path, name, role, .. }: &Unlisted) -> Option<String> {
    match role {
        Role::Tool => None,
        Role::Profile => Some(format!("a profile of {path} depends on {}", excerpt(name))),
        Role::Settings => Some(format!("{path} builds on {}, which is outside the repository", excerpt(name))),
    }
}
