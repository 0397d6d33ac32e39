//! A CycloneDX 1.6 bill of materials. It has no serial number, so the same facts give the same bytes.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use codegenie_gather::{Facts, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::graph::{self, Dependency, Ecosystem, Package, Project};
use crate::integrity::{ALGORITHMS, Hash, hashes};
use crate::items;

const ROOT: &str = "repository";
const ESCAPED_IN_PURL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_').remove(b'~').remove(b':');
/// The schema's limit.
const MAX_VERSION: usize = 1024;

/// One package or folder, merged over all projects.
#[derive(Default)]
struct Component {
    name: String,
    version: Option<String>,
    is_needed_at_runtime: bool,
    hashes: BTreeSet<Hash>,
    occurrences: BTreeSet<(String, Option<u32>)>,
    /// None where what it depends on is unknown.
    dependencies: Option<BTreeSet<String>>,
}

/// By `bom-ref`, which for a package is its purl.
#[derive(Default)]
struct Bill(BTreeMap<String, Component>);

/// The bill.
pub fn render(facts: &Facts) -> Result<String> {
    let (document, projects) = (&facts.document, graph::projects(facts)?);
    let mut bill = Bill::default();
    projects.iter().for_each(|project| bill.add(project));

    let importers: BTreeSet<String> = projects
        .iter()
        .flat_map(|project| project.importers.iter().map(|one| folder_reference(project, &one.path)))
        .collect();
    let edges =
        bill.0.iter().filter_map(|(reference, component)| Some((reference.as_str(), component.dependencies.as_ref()?)));
    let edges = [(ROOT, &importers)].into_iter().chain(edges).map(|(from, to)| json!({"ref": from, "dependsOn": to}));

    let has_gaps = document.has_errors()
        || !items(&document.slice("unread_lockfiles")["files"]).is_empty()
        || projects.iter().any(|project| project.unlocked().any(|(_, one)| one.kind != "peer"));
    let mut root = json!({"type": "application", "bom-ref": ROOT, "name": document.repo.root});
    document.repo.git_commit.iter().for_each(|commit| root["version"] = commit.as_str().into());
    Ok(crate::pretty(&json!({
        "$schema": "http://cyclonedx.org/schema/bom-1.6.schema.json",
        "bomFormat": "CycloneDX",
        "specVersion": "1.6",
        "version": 1,
        "metadata": {
            "timestamp": document.generated_at,
            "lifecycles": [{"phase": "pre-build"}],
            "tools": {"components": [{"type": "application", "name": "codegenie", "version": env!("CARGO_PKG_VERSION")}]},
            "component": root,
        },
        "components": bill.0.iter().map(|(reference, component)| component.to_json(reference)).collect::<Vec<_>>(),
        "dependencies": edges.collect::<Vec<_>>(),
        // Only Node and Python are read, so the bill is never known to be complete.
        "compositions": [{"aggregate": if has_gaps { "incomplete" } else { "unknown" }, "assemblies": [ROOT]}],
    })))
}

impl Bill {
    fn entry(&mut self, reference: &str, name: &str, version: Option<&str>) -> &mut Component {
        let new = || Component { name: name.to_owned(), version: version.map(str::to_owned), ..Component::default() };
        self.0.entry(reference.to_owned()).or_insert_with(new)
    }

    fn add(&mut self, project: &Project) {
        let purls: HashMap<String, String> =
            project.packages.iter().map(|package| (package.id(), locked_purl(project.ecosystem, package))).collect();
        let known = |ids: &[String]| ids.iter().filter_map(|id| purls.get(id).cloned()).collect::<Vec<_>>();
        for package in &project.packages {
            let component = self.entry(&purls[&package.id()], &package.name, Some(&package.version));
            component.is_needed_at_runtime |= !package.dev;
            component.hashes.append(&mut hashes(package));
            component.occurrences.extend(project.lockfile_path().map(|file| (file, package.line())));
            component.dependencies.get_or_insert_default().extend(known(&package.dependencies));
        }
        for importer in &project.importers {
            let folders =
                importer.dependencies.iter().flat_map(|one| &one.local).map(|folder| folder_reference(project, folder));
            let needs = importer.dependencies.iter().flat_map(|one| known(one.resolved.as_slice())).chain(folders);
            let component = self.entry(
                &folder_reference(project, &importer.path),
                importer.name.as_ref().unwrap_or(&importer.path),
                None,
            );
            component.is_needed_at_runtime = true;
            component.dependencies.get_or_insert_default().extend(needs);
        }
        for one in project.importers.iter().flat_map(|importer| &importer.dependencies) {
            one.local.iter().for_each(|folder| {
                self.entry(&folder_reference(project, folder), &one.name, None).is_needed_at_runtime |=
                    one.kind != "dev"
            });
        }
        for folder in &project.local_folders {
            let component = self.entry(&folder_reference(project, &folder.path), &folder.path, None);
            component.dependencies.get_or_insert_default().extend(known(&folder.dependencies));
        }
        // A peer is for whoever uses the package to supply.
        for (importer, one) in project.unlocked().filter(|(_, one)| one.local.is_none() && one.kind != "peer") {
            let (name, version) = requested(project.ecosystem, one);
            let purl = purl(project.ecosystem, name, version);
            let component = self.entry(&purl, name, version);
            component.is_needed_at_runtime |= one.kind != "dev";
            component.occurrences.insert((project.manifest(importer, one), None));
            self.entry(&folder_reference(project, &importer.path), "", None)
                .dependencies
                .get_or_insert_default()
                .insert(purl);
        }
    }
}

impl Component {
    fn to_json(&self, reference: &str) -> Value {
        let is_package = reference.starts_with("pkg:");
        let standard = self.hashes.iter().filter(|hash| {
            ALGORITHMS.contains(&(hash.algorithm.as_str(), hash.value.len() / 2))
                && hash.value.len() % 2 == 0
                && hash.value.bytes().all(|byte| byte.is_ascii_hexdigit())
        });
        let hashes: Vec<_> = standard
            .map(|hash| json!({"alg": hash.algorithm.to_uppercase().replace("SHA", "SHA-"), "content": hash.value}))
            .collect();
        let occurrences: Vec<_> = self
            .occurrences
            .iter()
            .map(|(file, line)| without_nulls(json!({"location": file, "line": line})))
            .collect();
        without_nulls(json!({
            "type": if is_package { "library" } else { "application" },
            "bom-ref": reference,
            "name": self.name,
            "version": self.version.as_ref().filter(|version| version.len() <= MAX_VERSION),
            "scope": if self.is_needed_at_runtime { "required" } else { "excluded" },
            "purl": is_package.then_some(reference),
            "hashes": (!hashes.is_empty()).then_some(hashes),
            "evidence": (!occurrences.is_empty()).then(|| json!({"occurrences": occurrences})),
        }))
    }
}

fn without_nulls(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    object
}

fn kind(ecosystem: Ecosystem) -> &'static str {
    match ecosystem {
        Ecosystem::Npm => "npm",
        Ecosystem::Pypi => "pypi",
    }
}

fn folder_reference(project: &Project, folder: &str) -> String {
    format!("folder:{}:{folder}", kind(project.ecosystem))
}

/// The real name of an unlocked dependency, and its version if the specifier allows only one.
fn requested(ecosystem: Ecosystem, dependency: &Dependency) -> (&str, Option<&str>) {
    let specifier = dependency.specifier.as_deref().unwrap_or_default();
    let (name, exact) = match (ecosystem, specifier.strip_prefix("npm:")) {
        (Ecosystem::Pypi, _) => (dependency.name.as_str(), specifier.strip_prefix("==")),
        (_, Some(alias)) => alias
            .rsplit_once('@')
            .filter(|(name, _)| !name.is_empty())
            .map_or((alias, None), |(name, range)| (name, Some(range))),
        (_, None) => (dependency.name.as_str(), Some(specifier)),
    };
    let is_version = |text: &&str| {
        let numbers: Vec<_> = text.split(['-', '+']).next().unwrap_or(text).split('.').collect();
        let is_whole = ecosystem == Ecosystem::Pypi
            || (numbers.len() == 3 && numbers.iter().all(|number| number.parse::<u64>().is_ok()));
        is_whole && text.starts_with(|first: char| first.is_ascii_digit()) && !text.contains([' ', '*', ',', '|'])
    };
    (name, exact.filter(is_version))
}

fn purl(ecosystem: Ecosystem, name: &str, version: Option<&str>) -> String {
    let segments: Vec<String> =
        name.splitn(2, '/').map(|segment| utf8_percent_encode(segment, ESCAPED_IN_PURL).to_string()).collect();
    let version =
        version.map_or(String::new(), |version| format!("@{}", utf8_percent_encode(version, ESCAPED_IN_PURL)));
    format!("pkg:{}/{}{version}", kind(ecosystem), segments.join("/"))
}

/// A package from outside a registry says where it is from, so that it isn't taken for the registry's.
fn locked_purl(ecosystem: Ecosystem, package: &Package) -> String {
    let key = match package.source.as_str() {
        "git" => Some("vcs_url"),
        "tarball" => Some("download_url"),
        _ => None,
    };
    let qualifier = key.zip(package.origins.iter().find_map(|origin| origin.resolved.as_ref()));
    let qualifier = qualifier
        .map_or(String::new(), |(key, address)| format!("?{key}={}", utf8_percent_encode(address, ESCAPED_IN_PURL)));
    purl(ecosystem, &package.name, Some(&package.version)) + &qualifier
}
