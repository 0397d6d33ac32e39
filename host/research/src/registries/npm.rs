//! npm's full package document. The abbreviated one has no times or links.

use std::collections::{BTreeMap, HashMap};

use percent_encoding::utf8_percent_encode;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{IN_PATH, Registry};
use crate::bounded::{self, AnyField, Entries};
use crate::links::{self, Link, Role};
use crate::manifest::{Code, Latest, Release, Status};
use crate::package::{Details, Researched};
use crate::upgrade;

#[derive(Deserialize)]
struct Document {
    name: String,
    #[serde(default, rename = "dist-tags")]
    tags: Entries<AnyField>,
    #[serde(default)]
    time: Entries<AnyField>,
    /// The tags may come after these, so each version's few fields are kept until then.
    #[serde(default)]
    versions: Entries<Option<Version>>,
    /// A copy from the version that was published last.
    #[serde(default)]
    repository: AnyField,
    #[serde(default)]
    description: AnyField,
    #[serde(default)]
    license: AnyField,
    #[serde(default)]
    homepage: AnyField,
    #[serde(default)]
    bugs: AnyField,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Version {
    deprecated: AnyField,
    engines: AnyField,
    description: AnyField,
    license: AnyField,
    licenses: AnyField,
    homepage: AnyField,
    repository: AnyField,
    bugs: AnyField,
}

/// What is stored.
#[derive(Deserialize, Serialize)]
struct Kept {
    tags: BTreeMap<String, String>,
    /// Each version, its time, and whether it is deprecated.
    versions: Vec<(String, Option<String>, bool)>,
    /// By version, for those that have any.
    #[serde(default)]
    details: BTreeMap<String, Details>,
    description: Option<String>,
    license: Option<String>,
    deprecation: Option<String>,
    directory: Option<String>,
    links: Vec<Link>,
}

/// A string, or an object that has it under `key`.
fn text_or(value: &Value, key: &str) -> Option<String> {
    bounded::text(value).or_else(|| bounded::text(&value[key]))
}

/// Old packages have an object, or a list from which the user may choose.
fn license(value: &Value) -> Option<String> {
    let choices: Vec<String> = value.as_array().into_iter().flatten().filter_map(|one| text_or(one, "type")).collect();
    if choices.is_empty() { text_or(value, "type") } else { Some(choices.join(" OR ")) }
}

impl Version {
    /// The document's own licence is that of the version that was published last, so it is no fallback.
    fn details(&self) -> Details {
        Details {
            license: license(&self.license.value()).or_else(|| license(&self.licenses.value())),
            reason: self.deprecated.text(),
            runtime: bounded::text(&self.engines.value()["node"]).map(|range| format!("node {range}")),
        }
    }
}

fn keep(document: Document, name: &str) -> Result<Kept, String> {
    if document.name != name {
        return Err("is about another package".to_owned());
    }
    if document.versions.0.is_empty() && !document.time.0.iter().any(|(key, _)| key == "unpublished") {
        return Err("has no versions".to_owned());
    }
    let tags: BTreeMap<String, String> =
        document.tags.0.iter().filter_map(|(tag, version)| Some((tag.clone(), version.text()?))).collect();
    let none = Version::default();
    let published = || document.versions.0.iter().filter_map(|(version, own)| Some((version, own.as_ref()?)));
    let found = published().find(|(version, _)| Some(*version) == tags.get("latest"));
    let (prefix, latest) =
        found.map_or((String::new(), &none), |(version, latest)| (format!("versions.{version}."), latest));

    let link =
        |role, field: String, value: &AnyField| Some(Link { role, field, written: text_or(&value.value(), "url")? });
    let either = |role, key: &str, own, top| {
        link(role, format!("{prefix}{key}"), own).or_else(|| link(role, key.to_owned(), top))
    };
    let links = [
        // `npm docs` opens the home page.
        either(Role::Documentation, "homepage", &latest.homepage, &document.homepage),
        either(Role::Homepage, "homepage", &latest.homepage, &document.homepage),
        either(Role::Issues, "bugs", &latest.bugs, &document.bugs),
        link(Role::Repository, format!("{prefix}repository"), &latest.repository),
        link(Role::Repository, "repository".to_owned(), &document.repository),
    ];
    let times: HashMap<&String, &AnyField> = document.time.0.iter().map(|(version, time)| (version, time)).collect();
    let versions = published().map(|(version, own)| {
        (version.clone(), times.get(version).and_then(|time| time.time()), own.deprecated.is_set())
    });
    let details = published().map(|(version, own)| (version.clone(), own.details()));
    Ok(Kept {
        versions: versions.collect(),
        details: details.filter(|(_, details)| *details != Details::default()).collect(),
        description: latest.description.text().or_else(|| document.description.text()),
        license: [&latest.license, &latest.licenses, &document.license].iter().find_map(|one| license(&one.value())),
        deprecation: latest.deprecated.text(),
        directory: [&latest.repository, &document.repository]
            .iter()
            .find_map(|one| bounded::text(&one.value()["directory"])),
        links: links.into_iter().flatten().collect(),
        tags,
    })
}

pub(super) fn research(registry: &Registry<'_>, name: &str, package: &mut Researched) {
    let url = registry.address.at(&name.replace('/', "%2f"));
    let fetched =
        registry.fetcher.get(&registry.request(url.clone(), "application/json"), |body| keep(body.json()?, name));
    let source =
        package.add_reply("registry", "the registry", &["identity", "metadata", "latest", "releaseIndex"], &fetched);
    let url = registry.address.shown(url.as_str());
    package.record.identity.api_url = Some(url.clone());
    let kept = match fetched.body {
        Some(kept) if kept.versions.is_empty() => return package.not_found(&source, "it was unpublished"),
        Some(kept) => kept,
        None if fetched.snapshot.is_some() => return package.not_found(&source, "the registry has no such package"),
        None => return,
    };

    package.details = kept.details;
    if let Some(latest) = kept.tags.get("latest").filter(|_| fetched.lacks_details) {
        let details = Details { license: kept.license.clone(), reason: kept.deprecation.clone(), runtime: None };
        package.details.insert(latest.clone(), details);
    }
    let record = &mut package.record;
    record.status = Status::Resolved;
    record.release_index.extend(kept.versions.into_iter().map(|(version, published_at, deprecated)| Release {
        url: Some(format!("{url}/{}", utf8_percent_encode(&version, IN_PATH))),
        version,
        published_at,
        deprecated: Some(deprecated),
        source_ids: [source.clone()].into(),
        ..Release::default()
    }));
    let latest = record.release_index.iter().find(|release| Some(&release.version) == kept.tags.get("latest"));
    record.latest = latest.map(|release| Latest {
        selection: "dist-tag:latest",
        source_id: source.clone(),
        release: release.clone(),
    });
    record.dist_tags = kept.tags;
    let metadata = &mut record.metadata;
    (metadata.description, metadata.license) = (kept.description, kept.license);
    (metadata.deprecation_message, metadata.repository_directory) = (kept.deprecation, kept.directory);
    if record.latest.is_none() {
        package.warn(Code::RegistryResponseInvalid, Some(&source), "the tag `latest` names no published version");
    }
    links::add(package, &source, &kept.links);
    upgrade::add(package, Some(&source));
}
