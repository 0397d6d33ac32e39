//! Gives each source file to the nearest project of its language, and finds the projects that have no manifest.

use std::collections::BTreeSet;

use codegenie_facts::slices::build_plan::Role;
use codegenie_probe_common::FastMap;
use codegenie_sdk::path;

use crate::catalog::{Catalog, Runtime};
use crate::files::{File, Files, extension};
use crate::names::Meaning;
use crate::pattern;
use crate::projects::Project;

/// The source files of one runtime in one folder.
type Group<'a> = (&'a str, Vec<File<'a>>);

/// Gives the number of source files in languages that no runtime has.
pub(crate) fn assign<'a>(files: &Files<'a>, catalog: &'a Catalog, projects: &mut Vec<Project<'a>>) -> usize {
    let (groups, in_other_languages) = by_runtime(files, catalog);
    let back_ends = projects.iter().filter(|project| !project.runtime.front_end);
    let back_ends: BTreeSet<&str> = back_ends.flat_map(Project::folders).collect();
    let mut loose = Vec::new();
    for (runtime, groups) in catalog.runtimes.iter().zip(groups) {
        let own = projects.iter().enumerate().filter(|(_, project)| project.runtime.name == runtime.name);
        let owners: FastMap<&str, usize> =
            own.flat_map(|(index, project)| project.folders().map(move |folder| (folder, index))).collect();
        let mut unowned = Vec::new();
        for group in groups {
            // Scripts inside another language's project are its assets, and no source of a manifest further up.
            let is_boundary =
                |above: &&str| owners.contains_key(above) || (runtime.front_end && back_ends.contains(above));
            match path::ancestors(group.0).find(is_boundary).map(|base| (base, owners.get(base))) {
                Some((base, Some(&owner))) => add(catalog, &mut projects[owner], base, &group),
                Some((_, None)) => {}
                None => unowned.push(group),
            }
        }
        loose.extend(without_manifest(catalog, runtime, &unowned));
    }
    // A stray script is no project: it must be a fair share of the repository, or be started like a program.
    let largest = projects.iter().map(|project| project.sources.len()).max();
    let has_back_end = loose.iter().any(|project| !project.runtime.front_end);
    loose.retain(|project| {
        let size = project.sources.len();
        let is_program = !project.entry_points.is_empty() && !project.runtime.front_end;
        let stands_out = largest.is_none_or(|largest| size > largest || (is_program && 4 * size >= largest));
        let is_assets = project.runtime.front_end && (has_back_end || largest.is_some());
        size > 0 && 4 * size >= in_other_languages && stands_out && !is_assets
    });
    projects.extend(loose);
    in_other_languages
}

/// The groups of each runtime, and how many programs' files belong to none.
fn by_runtime<'a>(files: &Files<'a>, catalog: &Catalog) -> (Vec<Vec<Group<'a>>>, usize) {
    let programming = catalog.languages.iter().filter(|language| language.kind == "programming");
    let mut runtimes: FastMap<&str, Option<usize>> =
        programming.flat_map(|language| &language.extensions).map(|extension| (extension.as_str(), None)).collect();
    for (index, runtime) in catalog.runtimes.iter().enumerate() {
        runtimes.extend(runtime.sources.iter().map(|extension| (extension.as_str(), Some(index))));
    }
    let mut groups: Vec<Vec<Group<'a>>> = vec![Vec::new(); catalog.runtimes.len()];
    let mut others = 0;
    for &folder in &files.folders {
        for &file in files.within(folder) {
            match runtimes.get(extension(file.name)) {
                Some(&Some(index)) => match groups[index].last_mut() {
                    Some((last, group)) if *last == folder => group.push(file),
                    _ => groups[index].push((folder, vec![file])),
                },
                Some(None) => others += 1,
                None => {}
            }
        }
    }
    (groups, others)
}

/// `base` is the folder of the nearest manifest.
fn add<'a>(catalog: &Catalog, project: &mut Project<'a>, base: &str, (folder, group): &Group<'a>) {
    let runtime = project.runtime;
    let below = path::below(base, folder).unwrap_or(".");
    // Deeper names are the language's own packages, such as `com/example`.
    let top = below.split('/').next().unwrap_or(below);
    let is_aside = [top, &path::relative(project.folder, base)].iter().any(|way| catalog.names.role_of(way).is_some());
    let settings = if below == "." { runtime.settings.as_slice() } else { &[] };
    let tests: Vec<&str> = runtime.tests.iter().filter_map(|test| pattern::for_folder(test, below)).collect();
    let is_for_tests = below.split('/').any(|name| catalog.names.role_of(name) == Some(Role::E2e));
    let entry_points = runtime.entry_points.iter().enumerate().filter(|_| !is_aside && !is_for_tests);
    let entry_points: Vec<(usize, &str)> =
        entry_points.filter_map(|(rank, entry)| Some((rank, pattern::for_folder(entry, below)?))).collect();
    for &file in group {
        if tests.iter().any(|test| pattern::fits(test, file.name)) {
            project.tests.push(file);
        } else if !is_aside && !pattern::any_fits(settings, file.name) {
            project.sources.push(file);
            let entry = entry_points.iter().find(|(_, entry)| match entry.strip_prefix("{}") {
                Some(ending) => file.name.strip_suffix(ending) == Some(path::file_name(folder)),
                None => pattern::fits(entry, file.name),
            });
            project.entry_points.extend(entry.map(|&(rank, _)| (rank, file)));
        }
    }
}

/// The project around the shallowest file that may start one.
fn without_manifest<'a>(catalog: &Catalog, runtime: &'a Runtime, groups: &[Group<'a>]) -> Option<Project<'a>> {
    let &(start, _) = groups.iter().find(|(folder, group)| {
        group.iter().any(|file| pattern::any_fits(&runtime.without_manifest, file.name))
            && catalog.names.role_of(folder).is_none()
    })?;
    let is_inner = |folder: &str| {
        let is_package =
            |(other, group): &Group<'_>| *other == folder && group.iter().any(|file| file.name == "__init__.py");
        catalog.names.is(Meaning::SourceFolder, path::file_name(folder)) || groups.iter().any(is_package)
    };
    let root = path::ancestors(start).find(|folder| !is_inner(folder)).unwrap_or(".");
    let mut project = Project::new(root, runtime);
    for group in groups.iter().filter(|(folder, _)| path::below(root, folder).is_some()) {
        add(catalog, &mut project, root, group);
    }
    Some(project)
}
