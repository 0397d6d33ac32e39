//! SPDX 2.3, as JSON.

use std::collections::BTreeSet;

use codegenie_base::digest::sha256;
use codegenie_base::{Result, json};
use codegenie_document::Document;
use serde::Serialize;

use super::bill::Bill;
use super::component::{Component, Need, Occurrence};
use super::coverage::Coverage;
use super::identity;
use super::license::License;

const DOCUMENT: &str = "SPDXRef-DOCUMENT";
const ROOT: &str = "SPDXRef-Repository";
const UNKNOWN: &str = "NOASSERTION";

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Package<'a> {
    #[serde(rename = "SPDXID")]
    id: String,
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    version_info: Option<&'a str>,
    primary_package_purpose: &'static str,
    download_location: &'static str,
    files_analyzed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    license_declared: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    checksums: Vec<Checksum<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source_info: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    external_refs: Vec<Purl<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Checksum<'a> {
    algorithm: String,
    checksum_value: &'a str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase", tag = "referenceType", rename = "purl")]
struct Purl<'a> {
    reference_category: &'static str,
    reference_locator: &'a str,
}

#[derive(Serialize)]
struct Relationship {
    #[serde(rename = "spdxElementId")]
    from: String,
    #[serde(rename = "relationshipType")]
    kind: &'static str,
    #[serde(rename = "relatedSpdxElement")]
    to: String,
}

/// A licence that is not on SPDX's list.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
struct NamedLicense<'a> {
    license_id: String,
    name: &'a str,
    extracted_text: &'a str,
}

pub(super) fn write(document: &Document, bill: &Bill, coverage: &Coverage<'_>) -> Result<String> {
    let root = Package {
        id: ROOT.to_owned(),
        name: &document.repo.root,
        version_info: document.repo.git_commit.as_deref(),
        primary_package_purpose: "SOURCE",
        download_location: UNKNOWN,
        ..Package::default()
    };
    let packages: Vec<Package<'_>> = [root].into_iter().chain(bill.components().map(package)).collect();
    let relationships = relationships(bill);
    let comment = comment(coverage);
    json::pretty(&serde_json::json!({
        "spdxVersion": "SPDX-2.3",
        "dataLicense": "CC0-1.0",
        "SPDXID": DOCUMENT,
        "name": document.repo.root,
        "documentNamespace": identity::urn(&(&packages, &relationships, &comment))?,
        "creationInfo": {"created": document.generated_at, "creators": [concat!("Tool: codegenie-", env!("CARGO_PKG_VERSION"))]},
        "comment": comment,
        "packages": packages,
        "hasExtractedLicensingInfos": bill.components().filter_map(named_license).collect::<BTreeSet<_>>(),
        "relationships": relationships,
    }))
}

fn package(component: &Component) -> Package<'_> {
    let place = |Occurrence { location, line }: &Occurrence| match line {
        Some(line) => format!("{location}:{line}"),
        None => location.clone(),
    };
    let places: Vec<String> = component.occurrences.iter().map(place).collect();
    let checksums = component
        .standard_hashes()
        .map(|hash| Checksum { algorithm: hash.algorithm.to_uppercase(), checksum_value: &hash.value });
    let purl =
        component.purl.iter().map(|purl| Purl { reference_category: "PACKAGE-MANAGER", reference_locator: purl });
    Package {
        id: package_id(&component.reference),
        name: &component.name,
        version_info: component.version.as_deref(),
        primary_package_purpose: if component.is_application() { "APPLICATION" } else { "LIBRARY" },
        download_location: UNKNOWN,
        files_analyzed: false,
        license_declared: component.license.as_ref().map(|license| match license {
            License::Expression(expression) => expression.clone(),
            License::Name(name) => license_id(name),
        }),
        checksums: checksums.collect(),
        source_info: (!places.is_empty()).then(|| format!("listed in {}", places.join(", "))),
        external_refs: purl.collect(),
    }
}

fn relationships(bill: &Bill) -> Vec<Relationship> {
    let mut all = vec![Relationship { from: DOCUMENT.to_owned(), kind: "DESCRIBES", to: ROOT.to_owned() }];
    let mut add =
        |from: &str, kind, to: &str| all.push(Relationship { from: from.to_owned(), kind, to: to.to_owned() });
    for member in &bill.members {
        add(ROOT, "CONTAINS", &package_id(member));
    }
    for component in bill.components() {
        let id = package_id(&component.reference);
        for dependency in component.dependencies.iter().flatten() {
            add(&id, "DEPENDS_ON", &package_id(dependency));
        }
        if component.need == Need::Development {
            add(&id, "DEV_DEPENDENCY_OF", ROOT);
        }
    }
    all
}

/// SPDX has no field for what a document leaves out.
fn comment(coverage: &Coverage<'_>) -> String {
    let verdict = if coverage.is_complete { "This list is complete." } else { "This list is incomplete." };
    let unread = coverage.unread.iter().map(|file| format!("Not read: {}", file.path));
    let incomplete = coverage.incomplete_lines().map(|line| format!("Indirect packages may be missing: {line}"));
    let unscoped = coverage.unscoped.iter().map(|place| format!("Development is not told from runtime: {place}"));
    [verdict.to_owned()].into_iter().chain(unread).chain(incomplete).chain(unscoped).collect::<Vec<_>>().join("\n")
}

fn named_license(component: &Component) -> Option<NamedLicense<'_>> {
    let Some(License::Name(name)) = &component.license else { return None };
    Some(NamedLicense { license_id: license_id(name), name, extracted_text: name })
}

/// An id may hold only letters, digits, `.` and `-`.
fn package_id(reference: &str) -> String {
    format!("SPDXRef-Package-{:.24}", sha256(reference.as_bytes()))
}

fn license_id(name: &str) -> String {
    format!("LicenseRef-{:.24}", sha256(name.as_bytes()))
}
