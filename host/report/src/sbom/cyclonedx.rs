//! CycloneDX 1.6.

use std::collections::BTreeSet;

use codegenie_base::{Result, json};
use codegenie_document::Document;
use codegenie_document::graph::Project;
use serde::Serialize;

use super::bill::{Bill, folder_reference};
use super::component::{Component, Need, Occurrence};
use super::coverage::Coverage;
use super::identity;
use super::license::License;

const ROOT: &str = "repository";
/// The schema's limit.
const MAX_VERSION: usize = 1024;

#[derive(Serialize)]
struct Metadata<'a> {
    timestamp: &'a str,
    lifecycles: serde_json::Value,
    tools: serde_json::Value,
    component: &'a Root<'a>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    properties: &'a [Property],
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "application")]
struct Root<'a> {
    #[serde(rename = "bom-ref")]
    reference: &'static str,
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<&'a str>,
}

#[derive(Serialize)]
struct Property {
    name: &'static str,
    value: String,
}

#[derive(Serialize)]
struct Edges<'a> {
    #[serde(rename = "ref")]
    from: &'a str,
    #[serde(rename = "dependsOn")]
    to: &'a BTreeSet<String>,
}

#[derive(Serialize)]
struct Composition {
    aggregate: &'static str,
    assemblies: BTreeSet<String>,
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(rename = "type")]
    kind: &'static str,
    #[serde(rename = "bom-ref")]
    reference: &'a str,
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scope: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    purl: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hashes: Vec<HashEntry<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    licenses: Option<[LicenseEntry<'a>; 1]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    evidence: Option<Evidence<'a>>,
}

#[derive(Serialize)]
struct HashEntry<'a> {
    alg: String,
    content: &'a str,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum LicenseEntry<'a> {
    Expression(&'a str),
    License { name: &'a str },
}

#[derive(Serialize)]
struct Evidence<'a> {
    occurrences: &'a BTreeSet<Occurrence>,
}

pub(super) fn write(document: &Document, bill: &Bill, coverage: &Coverage<'_>) -> Result<String> {
    let root = Root { reference: ROOT, name: &document.repo.root, version: document.repo.git_commit.as_deref() };
    let components: Vec<Entry<'_>> = bill.components().map(entry).collect();
    let edges = edges(bill, coverage);
    let properties = properties(coverage);
    let compositions = compositions(coverage);
    let metadata = Metadata {
        timestamp: &document.generated_at,
        lifecycles: serde_json::json!([{"phase": "pre-build"}]),
        tools: serde_json::json!({"components": [{"type": "application", "name": "codegenie", "version": env!("CARGO_PKG_VERSION")}]}),
        component: &root,
        properties: &properties,
    };
    json::pretty(&serde_json::json!({
        "$schema": "http://cyclonedx.org/schema/bom-1.6.schema.json",
        "bomFormat": "CycloneDX",
        "specVersion": "1.6",
        "serialNumber": identity::urn(&(&root, &components, &edges, &properties, &compositions))?,
        "version": 1,
        "metadata": metadata,
        "components": components,
        "dependencies": edges,
        "compositions": compositions,
    }))
}

fn edges<'a>(bill: &'a Bill, coverage: &Coverage<'_>) -> Vec<Edges<'a>> {
    // An empty list would say that the repository depends on nothing.
    let is_known = !bill.members.is_empty() || (bill.components().next().is_none() && coverage.is_complete);
    let of_root = is_known.then_some(Edges { from: ROOT, to: &bill.members });
    let others =
        bill.components().filter_map(|one| Some(Edges { from: &one.reference, to: one.dependencies.as_ref()? }));
    of_root.into_iter().chain(others).collect()
}

fn properties(coverage: &Coverage<'_>) -> Vec<Property> {
    let unread = coverage.unread.iter().map(|file| ("codegenie:not_read", file.path.clone()));
    let incomplete = coverage.incomplete_lines().map(|line| ("codegenie:incomplete", line));
    let unscoped = coverage.unscoped.iter().map(|place| ("codegenie:scope_unknown", (*place).to_owned()));
    unread.chain(incomplete).chain(unscoped).map(|(name, value)| Property { name, value }).collect()
}

/// The repository's comes first.
fn compositions(coverage: &Coverage<'_>) -> Vec<Composition> {
    let members = |project: &Project| -> Vec<String> {
        project.importers.iter().map(|importer| folder_reference(project, &importer.path)).collect()
    };
    let incomplete: BTreeSet<String> = coverage.incomplete.iter().flat_map(|(project, _)| members(project)).collect();
    let complete = coverage.complete.iter().flat_map(|project| members(project));
    let complete = complete.filter(|member| !incomplete.contains(member)).collect();
    let whole = if coverage.is_complete { "complete" } else { "incomplete" };
    [(whole, BTreeSet::from([ROOT.to_owned()])), ("complete", complete), ("incomplete", incomplete)]
        .into_iter()
        .filter(|(_, assemblies)| !assemblies.is_empty())
        .map(|(aggregate, assemblies)| Composition { aggregate, assemblies })
        .collect()
}

fn entry(component: &Component) -> Entry<'_> {
    let hashes = component
        .standard_hashes()
        .map(|hash| HashEntry { alg: hash.algorithm.to_uppercase().replace("SHA", "SHA-"), content: &hash.value });
    Entry {
        kind: if component.is_application() { "application" } else { "library" },
        reference: &component.reference,
        name: &component.name,
        version: component.version.as_deref().filter(|version| version.len() <= MAX_VERSION),
        scope: match component.need {
            Need::Development => Some("excluded"),
            Need::Unknown => None,
            Need::Runtime => Some("required"),
        },
        purl: component.purl.as_deref(),
        hashes: hashes.collect(),
        licenses: component.license.as_ref().map(|license| match license {
            License::Expression(expression) => [LicenseEntry::Expression(expression)],
            License::Name(name) => [LicenseEntry::License { name }],
        }),
        evidence: (!component.occurrences.is_empty()).then_some(Evidence { occurrences: &component.occurrences }),
    }
}
