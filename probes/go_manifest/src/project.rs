//! Turns a module into its project in the graph.

use std::collections::BTreeMap;

use codegenie_probe_common::entries::{Unmet, report_unmet};
use codegenie_sdk::graph::{Checksum, Dependency, Importer, Origin, Package, Project, Source};
use codegenie_sdk::{Repo, Report, path};

use crate::go_mod::{self, Module, Requirement};
use crate::go_sum::{self, Sums};
use crate::replacements::Replacement;
use crate::workspace::Workspace;

const MAY_BE_SHORT: &str = "before Go 1.17, go.mod need not list indirect modules";

/// What is built for a requirement.
enum Target<'a> {
    Module { name: &'a str, version: &'a str, line: u32 },
    Folder(&'a str),
}

/// Adds the project in `folder`, whose `go.mod` is broken if there is no `module`.
pub(crate) fn add(
    repo: &impl Repo,
    report: &mut Report,
    folder: &str,
    module: Option<&Module>,
    workspace: Option<&Workspace>,
) {
    let file = path::join(folder, go_mod::FILE);
    let mut project = Project::locked_by(&file);
    project.files = Some(Vec::new());
    let Some(module) = module else {
        project.importers.push(Importer::new(folder));
        return report.add_project(project);
    };
    if module.name.is_none() && module.requirements.is_empty() {
        // An empty go.mod is the usual way to keep a folder out of the module around it.
        return report.graph().other_files.push(file);
    }
    project.account_for(go_mod::FILE);
    project.incomplete = module.may_omit_indirect().then(|| MAY_BE_SHORT.to_owned());
    project.overrides = module.replacements.overrides();

    let sums = Sums::read(repo, report, &path::join(folder, go_sum::FILE));
    let all_sums = [sums.as_ref(), workspace.and_then(|workspace| workspace.sums.as_ref())];
    let all_sums: Vec<_> =
        all_sums.into_iter().flatten().map(|sums| (sums, path::relative(folder, &sums.file))).collect();
    let checksums = |id: &str| all_sums.iter().flat_map(|(sums, file)| sums.checksums(id, file)).collect();
    list(&mut project, module, workspace, checksums);
    if let Some(sums) = &sums {
        project.account_for(go_sum::FILE);
        // In a workspace, any module's go.sum may hold a hash.
        if workspace.is_none() {
            warn_if_stale(report, &file, &project.packages, sums);
        }
    }
    report.add_project(project);
}

/// Gives the project its packages and its importer.
fn list(
    project: &mut Project,
    module: &Module,
    workspace: Option<&Workspace>,
    checksums: impl Fn(&str) -> Vec<Checksum>,
) {
    let mut importer = Importer::new(&project.path);
    importer.name.clone_from(&module.name);
    let mut packages = BTreeMap::<(&str, &str), Package>::new();
    for requirement in &module.requirements {
        let mut dependency = Dependency::new(&requirement.name);
        dependency.specifier = Some(requirement.version.clone());
        match target(requirement, module, workspace) {
            Target::Folder(folder) => dependency.local = Some(folder.to_owned()),
            Target::Module { name, version, line } if is_exact(version) => {
                let package = packages.entry((name, version)).or_insert_with(|| {
                    let mut package = Package::new(name, version);
                    package.source = Some(Source::Registry);
                    package.checksums = checksums(&package.id());
                    let whole = package.checksums.iter().find(|checksum| checksum.part.is_empty());
                    package.origins.push(Origin::new(None, whole.map(|checksum| checksum.value.clone()), line));
                    package
                });
                package.direct = package.direct.max(Some(requirement.is_direct));
                if !requirement.is_direct {
                    continue;
                }
                dependency.resolved = Some(package.id());
            }
            Target::Module { name, version, .. } => {
                name.clone_into(&mut dependency.name);
                dependency.specifier = Some(version.to_owned());
            }
        }
        importer.dependencies.push(dependency);
    }
    project.packages = packages.into_values().collect();
    project.importers.push(importer);
}

/// A member of the workspace comes first, then the workspace's replacements, then the module's own.
fn target<'a>(requirement: &'a Requirement, module: &'a Module, workspace: Option<&'a Workspace>) -> Target<'a> {
    let Requirement { name, version, line, .. } = requirement;
    if let Some(folder) = workspace.and_then(|workspace| workspace.members.get(name)) {
        return Target::Folder(folder);
    }
    let shared = workspace.and_then(|workspace| workspace.replacements.of(name, version));
    match shared.or_else(|| module.replacements.of(name, version)) {
        Some(Replacement::Folder(folder)) => Target::Folder(folder),
        Some(Replacement::Module { name, version, line: replaced_on }) => {
            Target::Module { name, version, line: if shared.is_some() { *line } else { *replaced_on } }
        }
        None => Target::Module { name, version, line: *line },
    }
}

/// Anything but a whole semantic version, such as `v1.2` or a branch, is a query that Go answers over the network.
fn is_exact(version: &str) -> bool {
    let numbers = version.strip_prefix('v').and_then(|rest| rest.split(['-', '+']).next()).unwrap_or_default();
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    numbers.split('.').count() == 3 && numbers.split('.').all(is_number)
}

fn warn_if_stale(report: &mut Report, file: &str, packages: &[Package], sums: &Sums) {
    let unlisted = packages.iter().filter(|package| !sums.lists(&package.id()));
    let unmet = unlisted.map(|package| Unmet {
        manifest: file.to_owned(),
        wanted: package.id(),
        line: package.origins.first().and_then(|origin| origin.line),
    });
    report_unmet(report, file, go_sum::FILE, unmet);
}
