//! Checks publishers' links: that documentation is there, and that a repository owns up to its package.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use codegenie_base::{Result, parallel};
use codegenie_sdk::{Node, json, path, toml};
use percent_encoding::utf8_percent_encode;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::addresses::Address;
use crate::fetch::{Body, Fetched, Fetcher, Request, Resource};
use crate::github::{self, Quota};
use crate::links;
use crate::manifest::{Authority, Code, Kind, SourceStatus, Trust};
use crate::package::Researched;
use crate::protocol::Protocol;
use crate::registries::IN_PATH;
use crate::settings::{Progress, WORKERS};

/// What a repository's own manifest says.
#[derive(Deserialize, Serialize)]
struct Claim {
    name: Option<String>,
    links: Vec<String>,
}

/// Fetches each package's documentation, through the guard. One on plain HTTP stays unverified.
pub(crate) fn documentation(packages: &mut [Researched], fetcher: &Fetcher, progress: Progress<'_>) -> Result<()> {
    let fetchable = |link: &str| Url::parse(link.split('#').next()?).ok().filter(|url| url.scheme() == "https");
    let links: BTreeSet<Url> =
        packages.iter().filter_map(|one| fetchable(one.record.metadata.documentation_url.as_ref()?)).collect();
    let links = Vec::from_iter(links);
    progress("Documentation", 0, links.len());
    let replies = parallel::map(&links, WORKERS, |url| {
        let request =
            Request { resource: Resource::Link, url: url.clone(), accept: "text/html", service: None, given_up: None };
        // Nothing of a page is kept but its digest.
        fetcher.get(&request, |body| {
            let kind = body.media_type();
            if kind.starts_with("text/") || kind.contains("html") {
                Ok(true)
            } else {
                Err(format!("has the type `{kind}`"))
            }
        })
    })?;
    let replies: BTreeMap<Url, Fetched<bool>> = links.into_iter().zip(replies).collect();
    for package in packages {
        let source = package.sources.iter_mut().find(|source| source.supports.contains(&"documentation"));
        let Some((reply, source)) = source.and_then(|source| Some((replies.get(&fetchable(&source.url)?)?, source)))
        else {
            continue;
        };
        source.record(reply);
        if reply.body.is_some() {
            source.url.clone_from(&reply.final_url);
        }
        let (id, mut warnings) = (source.id.clone(), crate::package::warnings(reply, "the documentation's server"));
        let is_about_store = |code| [Code::OfflineCacheMiss, Code::CacheExpired].contains(&code);
        for warning in warnings.iter_mut().filter(|one| !is_about_store(one.code)) {
            warning.code = Code::DocumentationNotFound;
        }
        package.adopt(warnings, Some(&id));
        if reply.status() == SourceStatus::NotFound {
            package.warn(Code::DocumentationNotFound, Some(&id), "the documentation is not there");
        }
    }
    Ok(())
}

fn manifest_url(package: &Researched, api: &Address) -> Option<Url> {
    let slug = github::slug(package.record.metadata.repository_url.as_ref()?, api)?;
    let folder = path::resolve(".", package.record.metadata.repository_directory.as_deref().unwrap_or("."))?;
    let file = path::join(&folder, Protocol::of(&package.ecosystem)?.manifest_name());
    let parts: Vec<String> = file.split('/').map(|part| utf8_percent_encode(part, IN_PATH).to_string()).collect();
    Some(api.at(&format!("repos/{slug}/contents/{}", parts.join("/"))))
}

fn claim(body: &mut Body, is_json: bool) -> Result<Claim, String> {
    let mut bytes = Vec::new();
    body.read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    let text = codegenie_sdk::text::decode(bytes);
    let tree: Node<'_> = if is_json { json::parse(&text) } else { toml::parse(&text) }.map_err(|_| "is no manifest")?;
    let tree = tree.to_json();
    let tables = [&tree, &tree["project"], &tree["tool"]["poetry"]];
    let labelled = tables.iter().flat_map(|table| table["urls"].as_object()).flat_map(|urls| urls.values());
    let links = tables.iter().flat_map(|table| [&table["homepage"], &table["documentation"]]).chain(labelled);
    Ok(Claim {
        name: tables.iter().find_map(|table| table["name"].as_str()).map(str::to_owned),
        links: links.filter_map(|link| links::page(link.as_str()?).ok()).map(String::from).collect(),
    })
}

/// A publisher can name anyone's repository, but can't make that repository name the package.
pub(crate) fn repositories(
    packages: &mut [Researched],
    api: &Address,
    fetcher: &Fetcher,
    mut quota: Quota,
    progress: Progress<'_>,
) -> Result<()> {
    let urls = Vec::from_iter(packages.iter().filter_map(|one| manifest_url(one, api)).collect::<BTreeSet<_>>());
    let mut claims: Vec<Fetched<Claim>> = Vec::new();
    while claims.len() < urls.len() {
        progress("Repositories", claims.len(), urls.len());
        let wave = parallel::map(&urls[claims.len()..urls.len().min(claims.len() + quota.wave())], WORKERS, |url| {
            let (accept, given_up) = ("application/vnd.github.raw+json", quota.given_up.as_ref());
            let request = Request { resource: Resource::Link, url: url.clone(), accept, service: Some(api), given_up };
            fetcher.get(&request, |body| claim(body, url.path().ends_with(".json")))
        })?;
        quota.learn(&wave);
        claims.extend(wave);
    }
    for package in packages {
        let Some(reply) = manifest_url(package, api).and_then(|url| claims.get(urls.binary_search(&url).ok()?)) else {
            continue;
        };
        let name = reply
            .body
            .as_ref()
            .and_then(|claim| claim.name.as_ref())
            .map(|name| package.ecosystem.canonical(name).into_owned());
        let Some(claim) =
            reply.body.as_ref().filter(|_| name.as_ref() == Some(&package.record.identity.normalized_name))
        else {
            continue;
        };
        let (registry, repository) = (package.source_id("registry"), package.source_id("repository"));
        for source in &mut package.sources {
            let (trust, evidence) = match source.kind {
                Kind::SourceRepository => (Trust::Verified, vec![registry.clone()]),
                Kind::OfficialDocumentation if claim.links.contains(&source.url) => {
                    (Trust::Official, vec![registry.clone(), repository.clone()])
                }
                _ => continue,
            };
            (source.trust, source.authority) = (trust, Authority::OfficialProject);
            source.evidence_source_ids.extend(evidence);
            if trust == Trust::Verified {
                source.record(reply);
                source.api_url = Some(reply.final_url.clone());
            }
        }
    }
    Ok(())
}
