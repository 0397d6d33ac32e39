//! Adds the GitHub releases of each repository that a registry's own field names, without conflict.

mod pages;

use std::collections::{BTreeMap, HashMap};

use codegenie_base::Result;
use codegenie_base::digest::sha256;
use url::Url;

use crate::addresses::Address;
use crate::fetch::{Failure, Fetcher};
use crate::manifest::{Code, Feed, FeedRelease, Kind, Package, Source, SourceStatus, Status};
use crate::package::{self, Researched, Shared};
use crate::settings::Progress;
use pages::Pages;
pub(crate) use pages::Quota;

const WHO: &str = "GitHub";

/// `owner/name`, in lower case, if `api` serves that repository.
pub(crate) fn slug(repository: &str, api: &Address) -> Option<String> {
    let is_enterprise = api.base.path().ends_with("/api/v3/");
    let is_served =
        |url: &Url| if is_enterprise { url.host() == api.base.host() } else { url.domain() == Some("github.com") };
    let url = Url::parse(repository).ok().filter(is_served)?;
    let slug = url.path().trim_start_matches('/').to_lowercase();
    let is_plain = slug.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._/".contains(&byte));
    (is_plain && slug.split('/').count() == 2).then_some(slug)
}

/// Gives what is left of the quota.
pub(crate) fn add_releases(
    packages: &mut [Researched],
    shared: &mut Shared,
    api: &Address,
    fetcher: &Fetcher,
    progress: Progress<'_>,
) -> Result<Quota> {
    let mut by_slug: BTreeMap<String, Vec<&mut Researched>> = BTreeMap::new();
    for package in packages {
        if let Some(slug) = package.record.metadata.repository_url.as_ref().and_then(|url| slug(url, api)) {
            by_slug.entry(slug).or_default().push(package);
        }
    }
    let mut quota = Quota::default();
    let feeds = pages::read_all(&by_slug.keys().collect::<Vec<_>>(), api, fetcher, &mut quota, progress)?;

    let mut unread = 0;
    for ((slug, mut packages), pages) in by_slug.into_iter().zip(feeds) {
        let source = source(&slug, &pages, packages[0].repository().map(|repository| &*repository));
        let is_given_up = pages.iter().any(|page| page.failure.is_some() && page.failure == quota.given_up);
        unread += u64::from(is_given_up);
        packages.iter_mut().for_each(|package| attach(package, &source, &pages, is_given_up));
        shared.sources.push(source);
    }
    if let Some(failure) = quota.given_up.as_ref().filter(|_| unread > 0) {
        let mut warning = failure.warning(WHO);
        let advice = if *failure == Failure::RateLimited && api.authorization.is_none() {
            "; `GITHUB_TOKEN` raises the limit"
        } else {
            ""
        };
        let which = if unread == 1 { "1 repository".to_owned() } else { format!("{unread} repositories") };
        warning.message += &format!(", so releases are missing or old for {which}{advice}");
        shared.warnings.push(warning);
    }
    Ok(quota)
}

fn source(slug: &str, pages: &Pages, repository: Option<&Source>) -> Source {
    let url = format!("{}/releases", repository.map_or("", |repository| &repository.url));
    let mut source = Source::new(format!("github:{slug}:releases"), Kind::ReleaseFeed, url, &["releases"]);
    source.discovered_from = repository.and_then(|repository| repository.discovered_from.clone());
    source.api_url = Some(pages[0].final_url.clone());
    source.record(pages.iter().find(|page| page.is_stale()).unwrap_or(&pages[0]));
    let digests: Vec<&str> =
        pages.iter().filter_map(|page| Some(page.snapshot.as_ref()?.content_digest.as_str())).collect();
    if let Some(snapshot) = source.snapshot.as_mut().filter(|_| digests.len() > 1) {
        snapshot.content_digest = format!("sha256:{}", sha256(digests.concat().as_bytes()));
    }
    source.feed = pages[0].body.as_ref().map(|_| {
        let listed = pages.iter().flat_map(|page| &page.body).flat_map(|page| &page.releases);
        // A release that is published meanwhile pushes one onto the next page too.
        let by_tag: BTreeMap<&String, FeedRelease> = listed.map(|release| (&release.tag, release.summary())).collect();
        let complete = pages.last().and_then(|page| page.body.as_ref()).is_some_and(|page| page.next.is_none());
        Feed { complete, releases: by_tag.into_values().collect() }
    });
    source
}

fn attach(package: &mut Researched, source: &Source, pages: &Pages, is_given_up: bool) {
    package.record.source_ids.insert(source.id.clone());
    let is_missing = source.status == SourceStatus::NotFound || matches!(pages[0].failure, Some(Failure::Refused(451)));
    if let Some(repository) = package.repository() {
        repository.status = if is_missing { SourceStatus::NotFound } else { source.status };
        repository.api_url.clone_from(&source.api_url);
    }
    if is_missing {
        return package.warn(
            Code::RepositoryNotFound,
            Some(&source.id),
            "GitHub has no such repository, or does not show it",
        );
    }
    // One warning stands for all that were given up on.
    let own = pages
        .iter()
        .flat_map(|page| package::warnings(page, WHO))
        .filter(|one| !is_given_up || one.code == Code::CacheExpired);
    package.adopt(own, Some(&source.id));
    if is_given_up {
        package.record.status = Status::Partial;
    }
    let Some(feed) = &source.feed else { return };
    let metadata = &package.record.metadata;
    let links = [&metadata.changelog_url, &metadata.release_notes_url];
    if feed.releases.is_empty()
        && links.into_iter().flatten().any(|link| link.trim_end_matches('/').eq_ignore_ascii_case(&source.url))
    {
        package.warn(
            Code::ReleaseMetadataNotFound,
            Some(&source.id),
            "the publisher links to GitHub releases, and there are none",
        );
    }
    add_tags(&mut package.record, feed, &source.id);
}

/// A release belongs to a version only if its tag spells exactly that version.
fn add_tags(package: &mut Package, feed: &Feed, source_id: &str) {
    let by_tag: HashMap<&str, &FeedRelease> =
        feed.releases.iter().map(|release| (release.tag.as_str(), release)).collect();
    let own = format!("{}@", package.identity.normalized_name);
    // In a repository that tags by package, a plain tag is another package's.
    let prefixes = if by_tag.keys().any(|tag| tag.starts_with(&own)) { vec![own.as_str()] } else { vec!["v", ""] };
    for release in package.release_index.iter_mut().chain(package.latest.as_mut().map(|latest| &mut latest.release)) {
        if let Some(found) =
            prefixes.iter().find_map(|prefix| by_tag.get(format!("{prefix}{}", release.version).as_str()))
        {
            (release.tag, release.prerelease) = (Some(found.tag.clone()), Some(found.prerelease));
            release.source_ids.insert(source_id.to_owned());
        }
    }
}
