//! Makes a project of a POM: its own dependencies and its parents', with their versions and scopes filled in.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_probe_common::xml::Budget;
use codegenie_sdk::graph::{Dependency, DependencyType, Importer, Origin, Package, Project, Source};
use codegenie_sdk::{Confidence, Refusal, Report, path};

use crate::family::{Family, PomId};
use crate::management::{Managed, Management};
use crate::pom::{self, Coordinates, Entry};
use crate::properties::{Lineage, has_reference};

/// A dependency as Maven would see it, if it had only the repository's files.
struct Declared {
    /// The version is empty where nothing in the repository gives one.
    coordinates: Coordinates,
    kind: DependencyType,
    source: Option<Source>,
    /// None if it is inherited.
    line: Option<u32>,
    /// The POM in which it is written.
    owner: PomId,
    /// The POM in which its version is.
    version_owner: PomId,
}

pub fn describe(
    family: &Family,
    management: &mut Management,
    report: &mut Report,
    budget: &mut Budget,
    id: PomId,
) -> Result<Project, Refusal> {
    let pom = &family[id];
    budget.start_project(pom.bytes);
    let mut importer = importer(&family.lineage(id), budget)?;
    let mut packages: BTreeMap<String, Package> = BTreeMap::new();
    for declared in declared(family, management, report, budget, id)? {
        let Coordinates { group, artifact, version } = &declared.coordinates;
        let mut dependency = Dependency::new(format!("{group}:{artifact}"));
        dependency.specifier = Some(version.clone()).filter(|version| !version.is_empty());
        dependency.kind = Some(declared.kind);
        let file_of = |pom: PomId| path::relative(&importer.path, &family[pom].path);
        dependency.inherited_from = (declared.owner != id).then(|| file_of(declared.owner));
        dependency.version_file = (declared.version_owner != declared.owner).then(|| file_of(declared.version_owner));
        let exact = exact_version(version);
        let wanted = Coordinates { version: exact.unwrap_or(version).to_owned(), ..declared.coordinates.clone() };
        if let Some(member) = family.find(&wanted).filter(|_| pom.infers_versions || !version.is_empty()) {
            dependency.local = Some(path::parent(&family[member].path).to_owned());
        } else if has_reference(&dependency.name) {
            let message = format!("`{}` has a property that the repository does not define", dependency.name);
            report.warn("pom.name_unknown", (&pom.path, declared.line), message).lower(Confidence::Medium);
        } else if let Some(version) = exact {
            let package = package(&dependency.name, version, &declared);
            dependency.resolved = Some(package.id());
            packages.entry(package.id()).and_modify(|known| known.absorb(package.clone())).or_insert(package);
        }
        importer.dependencies.push(dependency);
    }
    let mut project = Project::new(&importer.path);
    project.account_for(pom::FILE);
    for parent in family.lineage(id).0.iter().filter(|parent| path::file_name(&parent.path) != pom::FILE) {
        project.account_for(path::relative(&importer.path, &parent.path));
    }
    importer.dependencies.sort_by(|a, b| (&a.name, &a.specifier, a.kind).cmp(&(&b.name, &b.specifier, b.kind)));
    importer.dependencies.dedup_by(|a, b| (&a.name, &a.specifier) == (&b.name, &b.specifier) && a.kind == b.kind);
    project.importers.push(importer);
    for mut package in packages.into_values() {
        package.tidy();
        project.packages.push(package);
    }
    Ok(project)
}

fn importer(lineage: &Lineage, budget: &mut Budget) -> Result<Importer, Refusal> {
    let pom = lineage.0[0];
    let Coordinates { group, artifact, .. } = lineage.expand_coordinates(budget, &pom.coordinates)?;
    let mut importer = Importer::new(path::parent(&pom.path));
    importer.name = (!group.is_empty() && !artifact.is_empty()).then(|| format!("{group}:{artifact}"));
    if let Some(licensed) = lineage.0.iter().find(|pom| !pom.license.is_empty()) {
        importer.license = lineage.expand(budget, &licensed.license).ok();
    }
    Ok(importer)
}

fn declared(
    family: &Family,
    management: &mut Management,
    report: &mut Report,
    budget: &mut Budget,
    id: PomId,
) -> Result<Vec<Declared>, Refusal> {
    let lineage = family.lineage(id);
    let sources = management.sources(report, budget, id)?;
    let mut seen = BTreeSet::new();
    let mut found = Vec::new();
    for owner in family.ancestry(id) {
        for entry in family[owner].dependencies.iter().rev() {
            let key = lineage.expand_key(budget, &entry.key)?;
            if !seen.insert(key.clone()) {
                continue;
            }
            let managed = management.find(budget, &sources, &key)?;
            let version_owner = version_owner(family, Managed { source: id, owner, entry }, managed);
            budget.spend(Budget::DEPENDENCY + family[owner].path.len() + family[version_owner].path.len())?;
            // A value that loops stays as written, and costs no other dependency.
            let mut fill = |field: fn(&Entry) -> Option<&str>| {
                let inherited = managed.and_then(|managed| Some((managed.source, field(managed.entry)?)));
                let (source, text) = field(entry).map(|text| (id, text)).or(inherited).unwrap_or((id, ""));
                family.lineage(source).expand(budget, text).or_else(|refusal| {
                    budget.spend(text.len())?;
                    report.error("pom.depth_cap_exceeded", (&family[owner].path, entry.line), refusal.message);
                    Ok::<_, Refusal>(text.to_owned())
                })
            };
            let version = fill(|entry| entry.version.as_deref())?;
            let scope = fill(|entry| entry.scope.as_deref())?;
            found.push(Declared {
                coordinates: Coordinates { group: key.group, artifact: key.artifact, version },
                kind: kind(&scope, entry.optional),
                source: (scope != "system").then_some(Source::Registry),
                line: (owner == id).then_some(entry.line),
                owner,
                version_owner,
            });
        }
    }
    Ok(found)
}

/// The POM to edit for another version: that of the property, if the version is one.
fn version_owner(family: &Family, own: Managed<'_>, managed: Option<Managed<'_>>) -> PomId {
    let Managed { source, owner, entry } = managed.filter(|_| own.entry.version.is_none()).unwrap_or(own);
    let property = entry.version.as_deref().and_then(|version| version.strip_prefix("${")?.strip_suffix('}'));
    property
        .and_then(|name| family.ancestry(source).find(|&id| family[id].properties.contains_key(name)))
        .unwrap_or(owner)
}

fn kind(scope: &str, optional: bool) -> DependencyType {
    match scope {
        "test" | "test-only" | "test-runtime" => DependencyType::Dev,
        _ if optional => DependencyType::Optional,
        _ => DependencyType::Runtime,
    }
}

/// The one version that `specifier` names, unless it is a range, floats or is unknown.
fn exact_version(specifier: &str) -> Option<&str> {
    let version = specifier.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(specifier).trim();
    let is_plain = !version.contains(|letter: char| "[](),$&@".contains(letter) || letter.is_whitespace());
    (is_plain && !matches!(version, "" | "LATEST" | "RELEASE")).then_some(version)
}

fn package(name: &str, version: &str, declared: &Declared) -> Package {
    let mut origin = Origin::default();
    origin.file = Some(pom::FILE.to_owned());
    origin.line = declared.line;
    let mut package = Package::new(name, version);
    package.source = declared.source;
    package.direct = Some(true);
    package.dev = Some(declared.kind == DependencyType::Dev);
    package.origins.push(origin);
    package
}
