//! A Python project: its releases from the Index API, and the rest from the JSON API beside it.

use codegenie_document::loosest_spelling;
use percent_encoding::utf8_percent_encode;
use serde::{Deserialize, Serialize};

use super::pypi_index::{self, Key};
use super::{IN_PATH, Registry};
use crate::bounded::{self, AnyField, Entries};
use crate::links::{self, Link, Role};
use crate::manifest::{Code, Latest, Release, Status};
use crate::package::Researched;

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

    fn keep(self, name: &str) -> Result<Kept, String> {
        if self.name.text().is_none_or(|own| loosest_spelling(&own) != name) {
            return Err("is about another package".to_owned());
        }
        Ok(Kept {
            version: bounded::text(&self.version.value()).ok_or("has no `info.version`")?,
            summary: self.summary.text(),
            license: self.license(),
            page: self.package_url.text().and_then(|page| links::page(&page).ok()).map(String::from),
            yanked: self.yanked.is_set(),
            yanked_reason: self.yanked_reason.text(),
            links: self.links(),
        })
    }
}

pub(super) fn research(registry: &Registry<'_>, name: &str, package: &mut Researched) {
    let url = registry.address.at(&format!("{name}/"));
    package.record.identity.api_url = Some(url.to_string());
    let listed = registry.fetcher.get(&registry.request(url, pypi_index::ACCEPT), |body| pypi_index::read(body, name));
    let index = package.add_reply("index", "the index", &["identity", "releaseIndex"], &listed);
    if listed.snapshot.is_some() && listed.body.is_none() {
        return package.not_found(&index, "the index has no such package");
    }
    let api = |rest: &str| registry.address.at(&format!("../pypi/{name}/{rest}"));
    let described = registry
        .fetcher
        .get(&registry.request(api("json"), "application/json"), |body| body.json::<Document>()?.info.keep(name));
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
        url: described.body.as_ref().map(|_| api(&format!("{}/json", utf8_percent_encode(&version, IN_PATH))).into()),
        version,
        source_ids: [source.clone()].into(),
        ..Release::default()
    };
    let pypi_index::Index { releases, status } = listed.body.unwrap_or_default();
    record.metadata.project_status = status;
    record.release_index.extend(releases.into_iter().map(|one| Release {
        published_at: one.time,
        yanked: one.yanked,
        ..release(one.version, &index)
    }));
    let Some(kept) = &described.body else { return };

    let key = Key::of(&kept.version);
    let in_index = record.release_index.iter().find(|release| Key::of(&release.version) == key).cloned();
    let is_unlisted = has_index && in_index.is_none();
    let mut latest = in_index.unwrap_or_else(|| release(kept.version.clone(), &source));
    latest.yanked = Some(kept.yanked || latest.yanked == Some(true));
    latest.source_ids.insert(source.clone());
    record.latest = Some(Latest { selection: "project-info-version", source_id: source.clone(), release: latest });
    record.identity.package_url.clone_from(&kept.page);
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
}
