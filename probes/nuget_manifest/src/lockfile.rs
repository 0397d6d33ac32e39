//! `packages.lock.json`: the packages of each target framework, and what each runtime adds to them.

use std::collections::BTreeSet;

use codegenie_probe_common::FastMap;
use codegenie_sdk::graph::{Origin, Package, Source};
use codegenie_sdk::{Confidence, Node, Refusal, Report, json, path};

use crate::reference::{Reference, exact_version, lower_bound};

pub const SUBJECT: &str = "nuget_lock";
const NEWEST_FORMAT: u32 = 3;
/// NuGet allows 100 and 64. Each edge repeats both, so longer ones would multiply.
const MAX_NAME_BYTES: usize = 256;

#[derive(Debug, Default)]
pub struct Lockfile {
    /// One for each framework and runtime that lists it.
    pub packages: Vec<Package>,
    pub direct: Vec<Direct>,
    pub projects: Vec<LockedProject>,
    /// The lower bound of each direct request, by name in lower case.
    requested: FastMap<String, BTreeSet<String>>,
}

#[derive(Debug)]
pub struct Direct {
    pub name: String,
    pub requested: Option<String>,
    pub id: String,
}

/// Another project of the repository.
#[derive(Debug)]
pub struct LockedProject {
    pub name: String,
    pub dependencies: Vec<String>,
}

/// The `name@version` of a framework's packages by name in lower case; None for a project.
type Installed = FastMap<String, Option<String>>;

impl Lockfile {
    pub fn parse(report: &mut Report, file: &str, text: &str) -> Result<Self, Refusal> {
        let root = json::parse(text)?;
        let targets = &root["dependencies"];
        if !targets.is_map() {
            return Err(Refusal::malformed(targets.line(), "it has no map of `dependencies`"));
        }
        if root["version"]
            .text()
            .and_then(|format| format.parse().ok())
            .is_none_or(|format: u32| format > NEWEST_FORMAT)
        {
            let message = format!("its format is unknown, and was read like version {NEWEST_FORMAT}");
            report
                .warn("nuget_lock.unknown_version", (file, root["version"].line()), message)
                .lower(Confidence::Medium);
        }
        let mut installed = FastMap::default();
        for (target, entries) in targets.entries() {
            installed.insert(target, index(entries)?);
        }
        let mut lockfile = Self::default();
        for (target, entries) in targets.entries() {
            let framework = target.split_once('/').map_or(target, |(framework, _)| framework);
            let scopes: Vec<&Installed> = [target, framework].iter().filter_map(|name| installed.get(name)).collect();
            for (name, entry) in entries.entries() {
                lockfile.add(path::file_name(file), name, entry, edges(name, entry, &scopes));
            }
        }
        Ok(lockfile)
    }

    pub fn requests(&self, name: &str) -> bool {
        self.requested.contains_key(&name.to_ascii_lowercase())
    }

    /// Whether it was surely written for something else than `reference`.
    pub fn contradicts(&self, reference: &Reference) -> bool {
        let Some(bounds) = self.requested.get(&reference.name.to_ascii_lowercase()) else {
            return reference.is_certain && !reference.has_unknown_name();
        };
        let version = reference.specifier.as_deref().and_then(exact_version).filter(|_| reference.has_certain_version);
        reference.is_certain && version.is_some_and(|version| !bounds.contains(&lower_bound(version)))
    }

    fn add(&mut self, file: &str, name: &str, entry: &Node, dependencies: Vec<String>) {
        let Some(version) = entry["resolved"].text().filter(|_| !has_type(entry, "Project")) else {
            self.projects.push(LockedProject { name: name.to_owned(), dependencies });
            return;
        };
        let hash = entry["contentHash"].as_str().filter(|hash| !hash.is_empty()).map(|hash| format!("sha512-{hash}"));
        let mut origin = Origin::new(None, hash, entry.line());
        origin.file = Some(file.to_owned());
        let mut package = Package::new(name, version);
        package.source = Some(Source::Registry);
        package.direct = Some(has_type(entry, "Direct"));
        package.dependencies = Some(dependencies);
        package.origins.push(origin);
        if package.direct == Some(true) {
            let requested = entry["requested"].to_text();
            let bound = lower_bound(requested.as_deref().unwrap_or(version));
            self.requested.entry(name.to_ascii_lowercase()).or_default().insert(bound);
            self.direct.push(Direct { name: name.to_owned(), requested, id: package.id() });
        }
        self.packages.push(package);
    }
}

fn has_type(entry: &Node, kind: &str) -> bool {
    entry["type"].as_str().is_some_and(|written| written.eq_ignore_ascii_case(kind))
}

fn index(entries: &Node) -> Result<Installed, Refusal> {
    if !entries.is_map() {
        return Err(Refusal::malformed(entries.line(), "a target framework is not a map"));
    }
    let is_sound = |text: &&str| (1..=MAX_NAME_BYTES).contains(&text.len());
    let mut installed = Installed::default();
    for (name, entry) in entries.entries() {
        let id = match entry["resolved"].text().filter(is_sound) {
            _ if has_type(entry, "Project") => None,
            Some(version) if is_sound(&name) => Some(format!("{name}@{version}")),
            _ => return Err(Refusal::malformed(entry.line(), "a package has no valid name and `resolved` version")),
        };
        installed.insert(name.to_ascii_lowercase(), id);
    }
    Ok(installed)
}

/// What is installed for an entry. A name with no entry is no fault: NuGet leaves out what the framework supplies.
fn edges(name: &str, entry: &Node, scopes: &[&Installed]) -> Vec<String> {
    let needed = entry["dependencies"].entries().map(|(needed, _)| needed.to_ascii_lowercase());
    let others = needed.filter(|needed| !needed.eq_ignore_ascii_case(name));
    others.filter_map(|needed| scopes.iter().find_map(|scope| scope.get(&needed))?.clone()).collect()
}
