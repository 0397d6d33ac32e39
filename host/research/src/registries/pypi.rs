//! A Python project: its releases from the Index API, and the rest from the JSON API beside it.

use std::collections::BTreeSet;

use codegenie_document::loosest_spelling;
use percent_encoding::utf8_percent_encode;
use serde::{Deserialize, Serialize};
use url::Url;

use super::pypi_index::{self, Key};
use super::{IN_PATH, Registry};
use crate::addresses::Address;
use crate::bounded::{self, AnyField, Entries};
use crate::fetch::Fetched;
use crate::links::{self, Link, Role};
use crate::manifest::{Code, Latest, Release, Status};
use crate::package::{Details, Researched};
use crate::upgrade;

const MAX_LINKS: usize = 100;
const MAX_LICENSE: usize = 200;
/// PyPA's well-known labels and their aliases, normalised as PEP 753 says.
const LABELS: [(Role, &[&str]); 6] = [
    (Role::Homepage, &["homepage"]),
    (Role::Repository, &["source", "repository", "sourcecode", "github"]),
    (Role::Changelog, &["changelog", "changes", "whatsnew", "history"]),
    (Role::ReleaseNotes, &["releasenotes"]),
    (Role::Documentation, &["documentation", "docs"]),
    (Role::Issues, &["issues", "bugs", "issue", "tracker", "issuetracker", "bugtracker"]),
];

#[derive(Deserialize)]
struct Document {
    info: Info,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Info {
    name: AnyField,
    version: AnyField,
    summary: AnyField,
    license_expression: AnyField,
    license: AnyField,
    classifiers: AnyField,
    home_page: AnyField,
    docs_url: AnyField,
    project_urls: Entries<AnyField>,
    package_url: AnyField,
    yanked: AnyField,
    yanked_reason: AnyField,
    requires_python: AnyField,
}

/// What is stored.
#[derive(Deserialize, Serialize)]
struct Kept {
    version: String,
    summary: Option<String>,
    license: Option<String>,
    page: Option<String>,
    yanked: bool,
    yanked_reason: Option<String>,
    requires_python: Option<String>,
    links: Vec<Link>,
}

impl Info {
    /// `license` is often a whole licence, and then a classifier says more.
    fn license(&self) -> Option<String> {
        let classifiers = self.classifiers.value();
        let named = classifiers
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|one| one.as_str()?.strip_prefix("License :: ")?.rsplit(" :: ").next());
        let classified = Some(named.collect::<Vec<_>>().join(", ")).filter(|names| !names.is_empty());
        let free = self.license.text().filter(|text| text != "UNKNOWN");
        let short = free.clone().filter(|text| text.len() <= MAX_LICENSE && !text.contains('\n'));
        let first_line = || Some(format!("{:.MAX_LICENSE$}", free?.lines().next()?));
        self.license_expression.text().or(short).or(classified).or_else(first_line)
    }

    fn links(&self) -> Vec<Link> {
        let link = |role, field: String, value: &AnyField| {
            Some(Link { role, field, written: value.text().filter(|text| text != "UNKNOWN")? })
        };
        let labelled = self.project_urls.0.iter().take(MAX_LINKS).filter_map(|(label, value)| {
            let plain: String = label.chars().filter(|c| !c.is_ascii_punctuation() && !c.is_whitespace()).collect();
            let (role, _) = LABELS.iter().find(|(_, labels)| labels.contains(&plain.to_lowercase().as_str()))?;
            link(*role, format!("info.project_urls.{label}"), value)
        });
        let mut links: Vec<Link> = labelled.collect();
        links.sort_by(|a, b| a.field.cmp(&b.field));
        links.extend(link(Role::Homepage, "info.home_page".to_owned(), &self.home_page));
        links.extend(link(Role::Documentation, "info.docs_url".to_owned(), &self.docs_url));
        // Many projects give their repository only as their home page.
        if !links.iter().any(|link| link.role == Role::Repository) {
            let is_on_github =
                |link: &&Link| links::repository(&link.written).is_ok_and(|url| url.domain() == Some("github.com"));
            let home = links
                .iter()
                .find(|link| link.role == Role::Homepage && link.written.contains("://"))
                .filter(is_on_github);
            links.extend(home.cloned().map(|link| Link { role: Role::Repository, ..link }));
        }
        links
    }

    fn keep(self, name: &str, index: &Address) -> Result<Kept, String> {
        if self.name.text().is_none_or(|own| loosest_spelling(&own) != name) {
            return Err("is about another package".to_owned());
        }
        Ok(Kept {
            version: bounded::text(&self.version.value()).ok_or("has no `info.version`")?,
            summary: self.summary.text(),
            license: self.license(),
            page: self
                .package_url
                .text()
                .and_then(|page| links::page(&page).ok())
                .map(|page| index.shown(page.as_str())),
            yanked: self.yanked.is_set(),
            yanked_reason: self.yanked_reason.text(),
            requires_python: self.requires_python.text(),
            links: self.links(),
        })
    }
}

fn runtime(requires_python: Option<&String>) -> Option<String> {
    requires_python.map(|range| format!("python {range}"))
}

/// The JSON API's document of the latest release, or of `version`.
fn api_url(index: &Address, name: &str, version: Option<&str>) -> Url {
    let folder = version.map_or(String::new(), |version| format!("{}/", utf8_percent_encode(version, IN_PATH)));
    index.at(&format!("../pypi/{name}/{folder}json"))
}

fn describe(registry: &Registry<'_>, name: &str, version: Option<&str>) -> Fetched<Kept> {
    let request = registry.request(api_url(registry.address, name, version), "application/json");
    registry.fetcher.get(&request, |body| {
        let kept = body.json::<Document>()?.info.keep(name, registry.address)?;
        // Some mirrors answer for the latest, whichever is asked for.
        let is_other = version.is_some_and(|version| Key::of(version) != Key::of(&kept.version));
        if is_other { Err("is about another version".to_owned()) } else { Ok(kept) }
    })
}

/// Only a release's own document has its licence, so each that is in use and not the latest costs a request.
fn add_licenses(registry: &Registry<'_>, name: &str, package: &mut Researched) {
    let latest = package.record.latest.as_ref().map(|latest| &latest.release.version);
    let listed = package.record.in_use.iter().filter(|one| one.listed != Some(false) && one.version.as_ref() != latest);
    let versions: BTreeSet<String> = listed.filter_map(|one| one.version.clone()).collect();
    for version in versions {
        let described = describe(registry, name, Some(&version));
        let source = package.add_reply(&format!("release:{version}"), "the JSON API", &["inUse"], &described);
        if described.snapshot.is_some() && described.body.is_none() {
            let message = "the JSON API does not describe the version in use, so its licence is not known";
            package.warn(Code::RegistryUnavailable, Some(&source), message);
        }
        let Some(kept) = described.body else { continue };
        for in_use in package.record.in_use.iter_mut().filter(|one| one.version.as_ref() == Some(&version)) {
            in_use.license.clone_from(&kept.license);
            in_use.yanked = Some(kept.yanked || in_use.yanked == Some(true));
            in_use.reason = in_use.reason.take().or_else(|| kept.yanked_reason.clone());
            in_use.runtime = in_use.runtime.take().or_else(|| runtime(kept.requires_python.as_ref()));
        }
    }
}

pub(super) fn research(registry: &Registry<'_>, name: &str, package: &mut Researched) {
    let url = registry.address.at(&format!("{name}/"));
    package.record.identity.api_url = Some(registry.address.shown(url.as_str()));
    let listed = registry.fetcher.get(&registry.request(url, pypi_index::ACCEPT), |body| pypi_index::read(body, name));
    let index = package.add_reply("index", "the index", &["identity", "releaseIndex"], &listed);
    if listed.snapshot.is_some() && listed.body.is_none() {
        return package.not_found(&index, "the index has no such package");
    }
    let described = describe(registry, name, None);
    let source = package.add_reply("registry", "the JSON API", &["metadata", "latest"], &described);
    if described.snapshot.is_some() && described.body.is_none() {
        package.warn(
            Code::RegistryUnavailable,
            Some(&source),
            "the index has no JSON API, so the latest version and the links are not known",
        );
    }

    let (record, has_index) = (&mut package.record, listed.body.is_some());
    if has_index || described.body.is_some() {
        record.status = Status::Resolved;
    }
    let release = |version: String, source: &String| Release {
        url: described
            .body
            .as_ref()
            .map(|_| registry.address.shown(api_url(registry.address, name, Some(&version)).as_str())),
        version,
        source_ids: [source.clone()].into(),
        ..Release::default()
    };
    let pypi_index::Index { releases, status } = listed.body.unwrap_or_default();
    record.metadata.project_status = status;
    for one in &releases {
        let reason = one.yanked_reason.clone().filter(|_| one.yanked == Some(true));
        let details = Details { license: None, reason, runtime: runtime(one.requires_python.as_ref()) };
        package.details.insert(one.version.clone(), details);
    }
    record.release_index.extend(releases.into_iter().map(|one| Release {
        published_at: one.time,
        yanked: one.yanked,
        ..release(one.version, &index)
    }));
    let Some(kept) = &described.body else {
        if has_index {
            upgrade::add(package, Some(&index));
        }
        return;
    };

    let key = Key::of(&kept.version);
    let in_index = record.release_index.iter().find(|release| Key::of(&release.version) == key).cloned();
    let is_unlisted = has_index && in_index.is_none();
    let mut latest = in_index.unwrap_or_else(|| release(kept.version.clone(), &source));
    latest.yanked = Some(kept.yanked || latest.yanked == Some(true));
    latest.source_ids.insert(source.clone());
    let details = package.details.entry(latest.version.clone()).or_default();
    details.license.clone_from(&kept.license);
    details.reason = kept.yanked_reason.clone().or(details.reason.take());
    details.runtime = runtime(kept.requires_python.as_ref()).or(details.runtime.take());
    record.latest = Some(Latest { selection: "project-info-version", source_id: source.clone(), release: latest });
    record.identity.package_url = kept.page.as_ref().map(|page| registry.address.shown(page));
    let metadata = &mut record.metadata;
    (metadata.description, metadata.license) = (kept.summary.clone(), kept.license.clone());
    metadata.deprecation_message.clone_from(&kept.yanked_reason);
    if is_unlisted {
        package.warn(
            Code::SourceConflict,
            Some(&source),
            "the index does not list the version that the JSON API calls latest",
        );
        for (own, other) in package.sources.iter_mut().zip([&source, &index]) {
            own.conflicts_with.insert(other.clone());
        }
    }
    links::add(package, &source, &kept.links);
    upgrade::add(package, has_index.then_some(&index));
    add_licenses(registry, name, package);
}
