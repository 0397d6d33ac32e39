//! A CycloneDX 1.6 bill of materials. It has no serial number, so the same facts give the same bytes.

mod bill;
mod component;

use std::collections::BTreeSet;

use codegenie_base::{Result, json, words};
use codegenie_document::Snapshot;
use codegenie_document::graph::Project;
use serde::Serialize;

use crate::{not_read, packages};
use bill::{Bill, folder_reference};

const ROOT: &str = "repository";
const MAX_NAMED: usize = 10;

/// The bill, and what its reader should be told.
pub struct Rendered {
    /// The bill.
    pub json: String,
    /// What it leaves out, for stderr. Its `metadata.properties` say the same.
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
struct Metadata<'a> {
    timestamp: &'a str,
    lifecycles: serde_json::Value,
    tools: serde_json::Value,
    component: Root<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    properties: Vec<Property<'a>>,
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
struct Property<'a> {
    name: &'static str,
    value: &'a str,
}

#[derive(Serialize)]
struct Edges<'a> {
    #[serde(rename = "ref")]
    from: &'a str,
    #[serde(rename = "dependsOn")]
    to: &'a BTreeSet<String>,
}

/// Lists the packages of every graph.
pub fn render(snapshot: &Snapshot) -> Result<Rendered> {
    let document = &snapshot.document;
    let projects = snapshot.projects()?;
    let bill = Bill::of(&projects);

    let members =
        projects.iter().flat_map(|project| project.importers.iter().map(|one| folder_reference(project, &one.path)));
    let members: BTreeSet<String> = members.collect();
    // An empty list would say that the repository depends on nothing.
    let is_known = !members.is_empty() || (projects.is_empty() && document.not_read.is_empty());
    let mut edges = Vec::from_iter(is_known.then_some(Edges { from: ROOT, to: &members }));
    edges.extend(
        bill.components().filter_map(|one| Some(Edges { from: &one.reference, to: one.dependencies.as_ref()? })),
    );

    let unscoped: Vec<&str> =
        projects.iter().filter(|project| project.has_unknown_scope()).map(packages::place).collect();
    let unread = document.not_read.iter().map(|file| Property { name: "codegenie:not_read", value: &file.path });
    let metadata = Metadata {
        timestamp: &document.generated_at,
        lifecycles: serde_json::json!([{"phase": "pre-build"}]),
        tools: serde_json::json!({"components": [{"type": "application", "name": "codegenie", "version": env!("CARGO_PKG_VERSION")}]}),
        component: Root { reference: ROOT, name: &document.repo.root, version: document.repo.git_commit.as_deref() },
        properties: unread
            .chain(unscoped.iter().map(|value| Property { name: "codegenie:scope_unknown", value }))
            .collect(),
    };
    let has_gaps = document.has_errors() || !document.not_read.is_empty() || projects.iter().any(has_unlocked);
    let json = json::pretty(&serde_json::json!({
        "$schema": "http://cyclonedx.org/schema/bom-1.6.schema.json",
        "bomFormat": "CycloneDX",
        "specVersion": "1.6",
        "version": 1,
        "metadata": metadata,
        "components": bill.components().map(|component| component.entry()).collect::<Vec<_>>(),
        "dependencies": edges,
        // Code can arrive in ways that no manifest shows, so the bill is never known to be complete.
        "compositions": [{"aggregate": if has_gaps { "incomplete" } else { "unknown" }, "assemblies": [ROOT]}],
    }))?;

    let unread = not_read::lines(&document.not_read).into_iter();
    let mut warnings: Vec<String> = unread.map(|line| format!("not read, and so not in the SBOM: {line}")).collect();
    if !unscoped.is_empty() {
        warnings.push(format!("{} in {}", packages::UNKNOWN_SCOPE, words::listed(&unscoped, MAX_NAMED)));
    }
    Ok(Rendered { json, warnings })
}

fn has_unlocked(project: &Project) -> bool {
    project.unlocked().any(|(_, dependency)| !dependency.is_peer())
}
