//! Reads pages from GitHub in waves, and stops before its quota runs out.
//!
//! What is asked next is decided only between waves, so the order of replies can't change it.

use std::collections::VecDeque;

use codegenie_base::digest::sha256;
use codegenie_base::{Result, parallel};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::addresses::Address;
use crate::bounded::{AnyField, Entries};
use crate::fetch::{Body, Failure, Fetched, Fetcher, Request, Resource};
use crate::links;
use crate::manifest::FeedRelease;
use crate::settings::{Progress, WORKERS};

const WAVE: usize = 16;
const MAX_PAGES: usize = 10;

/// At least one.
pub(super) type Pages = Vec<Fetched<Page>>;

#[derive(Deserialize, Serialize)]
pub(super) struct Page {
    pub(super) releases: Vec<Kept>,
    pub(super) next: Option<Url>,
}

#[derive(Deserialize)]
struct Listed {
    tag_name: String,
    #[serde(default)]
    name: AnyField,
    #[serde(default)]
    html_url: AnyField,
    #[serde(default)]
    published_at: AnyField,
    #[serde(default)]
    prerelease: AnyField,
    #[serde(default)]
    draft: AnyField,
    body: Option<String>,
}

#[derive(Deserialize, Serialize)]
pub(super) struct Kept {
    pub(super) tag: String,
    title: Option<String>,
    url: Option<String>,
    published_at: Option<String>,
    prerelease: bool,
    notes: Option<String>,
}

impl Kept {
    pub(super) fn summary(&self) -> FeedRelease {
        FeedRelease {
            tag: self.tag.clone(),
            title: self.title.clone(),
            url: self.url.clone(),
            published_at: self.published_at.clone(),
            prerelease: self.prerelease,
            body_digest: self.notes.as_ref().map(|notes| format!("sha256:{}", sha256(notes.as_bytes()))),
            notes: self.notes.clone(),
        }
    }
}

/// What GitHub's replies have said about asking it more.
#[derive(Default)]
pub(crate) struct Quota {
    /// None before the first reply.
    remaining: Option<usize>,
    pub(crate) given_up: Option<Failure>,
}

impl Quota {
    /// How many requests the next wave may have. The first has one, to learn the quota.
    pub(crate) fn wave(&self) -> usize {
        self.remaining.map_or(1, |remaining| remaining.clamp(1, WAVE))
    }

    pub(crate) fn learn<T>(&mut self, wave: &[Fetched<T>]) {
        let sent = || wave.iter().filter(|reply| reply.was_sent);
        if sent().next().is_none() {
            return;
        }
        self.remaining = Some(sent().filter_map(|reply| reply.quota).min().unwrap_or(WAVE));
        let is_silent = sent().all(|reply| matches!(reply.failure, Some(Failure::Silent(_))));
        let mut failures = sent().filter_map(|reply| reply.failure.clone());
        let general =
            failures.find(|failure| is_silent || matches!(failure, Failure::RateLimited | Failure::Refused(401)));
        self.given_up = general.or_else(|| (self.remaining == Some(0)).then_some(Failure::RateLimited));
    }
}

/// The address with `rel="next"` in a `Link` header.
fn next_page(header: &str) -> Option<Url> {
    let mut links = header.split('<').filter_map(|link| link.split_once('>'));
    Url::parse(links.find(|(_, parameters)| parameters.contains("rel=\"next\""))?.0).ok()
}

fn parse(body: &mut Body) -> Result<Page, String> {
    let listed: Entries<Listed> = body.json()?;
    let releases = listed.0.into_iter().filter(|(_, one)| !one.draft.is_set()).map(|(_, one)| Kept {
        tag: format!("{:.256}", one.tag_name),
        title: one.name.text(),
        url: one.html_url.text().and_then(|page| links::page(&page).ok()).map(String::from),
        published_at: one.published_at.time(),
        prerelease: one.prerelease.is_set(),
        notes: one.body,
    });
    Ok(Page { releases: releases.collect(), next: body.header("link").and_then(next_page) })
}

/// Every repository's first page comes before any second, so that a small quota goes furthest.
pub(super) fn read_all(
    slugs: &[&String],
    api: &Address,
    fetcher: &Fetcher,
    quota: &mut Quota,
    progress: Progress<'_>,
) -> Result<Vec<Pages>> {
    let mut feeds: Vec<Pages> = slugs.iter().map(|_| Vec::new()).collect();
    let mut pending: VecDeque<(usize, Url)> =
        slugs.iter().map(|slug| api.at(&format!("repos/{slug}/releases?per_page=100"))).enumerate().collect();
    while !pending.is_empty() {
        let wave: Vec<_> = pending.drain(..quota.wave().min(pending.len())).collect();
        let pages = parallel::map(&wave, WORKERS, |(_, url)| {
            let (accept, given_up) = ("application/vnd.github+json", quota.given_up.as_ref());
            fetcher.get(
                &Request { resource: Resource::Releases, url: url.clone(), accept, service: Some(api), given_up },
                parse,
            )
        })?;
        quota.learn(&pages);
        for ((feed, _), page) in wave.into_iter().zip(pages) {
            let next = page.body.as_ref().and_then(|page| page.next.clone());
            feeds[feed].push(page);
            pending.extend(
                next.filter(|next| next.origin() == api.base.origin() && feeds[feed].len() < MAX_PAGES)
                    .map(|next| (feed, next)),
            );
        }
        progress("GitHub releases", slugs.len() - pending.len(), slugs.len());
    }
    Ok(feeds)
}
