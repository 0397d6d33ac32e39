//! What one lockfile gives its project's graph.

use std::collections::{BTreeSet, HashMap};

use codegenie_facts::graph::{DependencyType, Importer, Package, Project as ProjectGraph};
use codegenie_probe_common::entries::{Declared, EntryId, Target};
use codegenie_sdk::{Confidence, Report, path};

use super::declarations::{Declarations, kind};
use super::index::Index;
use super::staleness;
use crate::lockfile::Lockfile;
use crate::lockfile::lock::Lock;
use crate::projects::Format;
use crate::requirement::Group;

/// The packages of `lock`, and importers with the declarations that it resolves.
pub(super) fn build(
    report: &mut Report,
    project: &str,
    lockfile: &Lockfile<'_>,
    lock: &Lock,
    declarations: &mut Declarations<'_>,
) -> ProjectGraph {
    let index = Index::new(&lock.listed);
    if let Some(name) = index.dangling.as_ref().filter(|_| lockfile.format == Some(Format::Uv)) {
        let message = format!("an entry needs `{name}`, which the file lacks; it may be cut off or badly merged");
        report.warn("uv_lock.incomplete", &lockfile.file, message).lower(Confidence::Low);
    }
    staleness::check(report, lockfile, lock, &index, declarations);

    let knows_direct = match lockfile.format {
        Some(Format::Uv | Format::Poetry) => true,
        _ => !lockfile.sources.is_empty() || lock.listed.iter().any(|one| one.direct.is_some()),
    };
    let mut declared = resolve(project, lockfile, &index, declarations);
    // With nothing else to go by, chains start at every line of a requirements file.
    let starts_at_all = !knows_direct && lockfile.format.is_none() && !declarations.has_resolved();
    let own_file = path::relative(project, &lockfile.file);
    let pinned = pinned_directly(&own_file, lock, &index, &declared, starts_at_all);
    declared.entry(&lockfile.members[0].folder).or_default().extend(pinned);

    let importers = lockfile
        .members
        .iter()
        .map(|member| (Importer::new(&member.folder), declared.remove(member.folder.as_str()).unwrap_or_default()));
    let mut part = index.graph.publish(project, None, importers.collect());
    forget_unknown(&mut part.packages, lock, knows_direct);
    if lockfile.format.is_none() {
        forget_kinds(&mut part, &own_file);
    }
    for one in part.importers.iter_mut().flat_map(|importer| &mut importer.dependencies) {
        let included = lockfile.inherited.get(one.name.as_str()).filter(|_| one.file.as_ref() == Some(&own_file));
        one.inherited_from = included.map(|file| path::relative(project, file));
    }
    part
}

/// Neither a generated file nor its input says what its packages are for.
fn forget_kinds(part: &mut ProjectGraph, generated: &str) {
    for dependency in part.importers.iter_mut().flat_map(|importer| &mut importer.dependencies) {
        if dependency.file.as_ref().is_some_and(|file| file == generated || file.ends_with(".in")) {
            dependency.kind = None;
        }
    }
}

/// The declarations of the lockfile's sources that have entries, by member.
fn resolve<'a>(
    project: &str,
    lockfile: &Lockfile<'a>,
    index: &Index<'_>,
    declarations: &mut Declarations<'_>,
) -> HashMap<&'a str, Vec<Declared>> {
    let sources: BTreeSet<&str> = lockfile.sources.iter().map(|file| file.as_str()).collect();
    let mut by_member = HashMap::<&str, Vec<Declared>>::new();
    for member in lockfile.members {
        for (place, declared) in declarations.in_files(member, &sources) {
            let mut entries = index.entries(&declared.requirement);
            // An extra that was not compiled may name what something else brought in.
            entries.retain(|id| declared.group == Group::Main || !index.indirect.contains(id));
            if entries.is_empty() {
                continue;
            }
            declarations.mark_resolved(member, place);
            by_member.entry(&member.folder).or_default().push(Declared {
                name: declared.requirement.name.clone(),
                specifier: declared.requirement.specifier.clone(),
                kind: kind(declared),
                runtime: kind(declared) != DependencyType::Dev,
                entries,
                file: Some(path::relative(project, &declared.file)),
            });
        }
    }
    by_member
}

/// The entries that `file` itself calls direct, and that no declaration leads to.
fn pinned_directly(
    file: &str,
    lock: &Lock,
    index: &Index<'_>,
    declared: &HashMap<&str, Vec<Declared>>,
    starts_at_all: bool,
) -> Vec<Declared> {
    let reached: BTreeSet<&EntryId> = declared.values().flatten().flat_map(|one| &one.entries).collect();
    let listed = lock.listed.iter().zip(&index.ids);
    let direct = listed.filter(|(one, id)| one.direct.unwrap_or(starts_at_all) && !reached.contains(id));
    let declare = direct.map(|(one, id)| Declared {
        name: one.name.clone(),
        specifier: match &one.target {
            Target::Package(package) if package.version.is_empty() => {
                package.origins.first().and_then(|origin| origin.resolved.clone())
            }
            Target::Package(package) => Some(format!("=={}", package.version)),
            Target::Folder(_) => None,
        },
        kind: DependencyType::Runtime,
        runtime: true,
        entries: vec![*id],
        file: Some(file.to_owned()),
    });
    declare.collect()
}

/// The walk over the entries takes every edge and declaration as known.
fn forget_unknown(packages: &mut [Package], lock: &Lock, knows_direct: bool) {
    let mut stated = HashMap::<(&str, &str), Package>::new();
    for listed in lock.listed.iter().filter(|_| !lock.is_dev_by_reach) {
        let Target::Package(package) = &listed.target else { continue };
        let mut listing = Package::default();
        listing.dev = listed.dev;
        stated.entry((&package.name, &package.version)).or_insert_with(|| listing.clone()).absorb(listing);
    }
    for package in packages {
        if let Some(dev) = stated.get(&(package.name.as_str(), package.version.as_str())).map(|listing| listing.dev) {
            package.dev = dev;
        }
        package.direct = package.direct.filter(|_| knows_direct);
        package.dependencies = package.dependencies.take().filter(|_| lock.has_edges);
    }
}
