//! Puts what was learnt in its one order, counts it, and holds the result to the published schema.

use std::collections::BTreeMap;

use codegenie_base::clock::utc;
use codegenie_base::digest::sha256;
use codegenie_base::text::printable_json;
use codegenie_base::{Error, Result};
use codegenie_document::Document;
use codegenie_output::DOCUMENT;
use codegenie_sanitize::Sanitizer;
use codegenie_schema::{Author, Json, Schema};
use jiff::Timestamp;
use serde_json::json;

use crate::addresses::Addresses;
use crate::fetch::{Counts, NOT_FOUND_SECONDS, Resource, TTL_POLICY_VERSION};
use crate::manifest::{
    CacheUse, Execution, Generator, Input, Manifest, Mode, Package, Policy, Repository, Status, Summary,
};
use crate::package::{Researched, Shared};
use crate::settings::{Network, Settings};

const SCHEMA_VERSION: &str = "1.1.0";
const SCHEMA: &str = include_str!("../../../schema/knowledge-manifest.schema.json");

pub(crate) struct Run<'a> {
    pub(crate) document: &'a Document,
    pub(crate) input_digest: String,
    pub(crate) settings: &'a Settings<'a>,
    pub(crate) addresses: &'a Addresses,
    pub(crate) counts: Counts,
    pub(crate) started: Timestamp,
    pub(crate) completed: Timestamp,
}

pub(crate) fn manifest(researched: Vec<Researched>, shared: Shared, run: &Run<'_>) -> Manifest {
    let Shared { mut sources, mut warnings } = shared;
    let mut packages = Vec::new();
    for Researched { mut record, sources: own_sources, warnings: own_warnings, .. } in researched {
        record.source_ids.extend(own_sources.iter().map(|source| source.id.clone()));
        record.warning_codes.extend(own_warnings.iter().map(|warning| warning.code));
        if record.status == Status::Resolved && !own_warnings.is_empty() {
            record.status = Status::Partial;
        }
        packages.push(record);
        sources.extend(own_sources);
        warnings.extend(own_warnings);
    }
    sources.sort_by(|a, b| a.id.cmp(&b.id));
    warnings.sort();
    warnings.dedup();

    let Run { document, counts, ref input_digest, .. } = *run;
    let policy = policy(run);
    let digests: Vec<_> =
        sources.iter().filter_map(|source| Some((&source.id, &source.snapshot.as_ref()?.content_digest))).collect();
    let with = |status| packages.iter().filter(|package| package.status == status).count();
    let occurrences = packages.iter().map(|package| package.occurrences.len()).sum();
    Manifest {
        schema_version: SCHEMA_VERSION,
        generated_at: utc(run.completed),
        generator: Generator { name: "codegenie", version: env!("CARGO_PKG_VERSION") },
        input: Input {
            schema_version: document.schema_version.clone(),
            artifact: DOCUMENT,
            artifact_digest: format!("sha256:{input_digest}"),
            repository: Repository { root: document.repo.root.clone(), git_commit: document.repo.git_commit.clone() },
        },
        research: Execution {
            research_id: format!("sha256:{}", sha256(json!([input_digest, policy, digests]).to_string().as_bytes())),
            started_at: utc(run.started),
            completed_at: utc(run.completed),
            duration_ms: run.completed.as_millisecond().abs_diff(run.started.as_millisecond()),
            input_occurrence_count: occurrences,
            input_package_count: packages.len(),
            researched_package_count: packages.len() - with(Status::Invalid),
            source_count: sources.len(),
            cache_hit_count: counts.hits,
            cache_miss_count: counts.misses,
            cache_revalidation_count: counts.revalidations,
            retry_count: counts.retries,
            partial_failure_count: with(Status::Partial) + with(Status::Unavailable),
        },
        summary: Summary {
            input_occurrence_count: occurrences,
            package_count: packages.len(),
            resolved_package_count: with(Status::Resolved),
            partial_package_count: with(Status::Partial),
            unresolved_package_count: packages.len() - with(Status::Resolved) - with(Status::Partial),
            source_count: sources.len(),
            cache_hit_count: counts.hits,
            warning_count: warnings.len(),
            ecosystems_without_registry: without_registry(&packages),
        },
        cache: CacheUse {
            mode: policy.mode,
            policy_version: TTL_POLICY_VERSION,
            hit_count: counts.hits,
            miss_count: counts.misses,
            revalidation_count: counts.revalidations,
            stale_count: counts.stale,
        },
        policy,
        packages,
        sources,
        warnings,
    }
}

fn without_registry(packages: &[Package]) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for package in packages.iter().filter(|package| package.has_no_registry()) {
        *counts.entry(package.identity.registry.clone()).or_default() += 1;
    }
    counts
}

fn policy(run: &Run<'_>) -> Policy {
    let Addresses { registries, github, mirrored } = run.addresses;
    let services = registries
        .iter()
        .map(|(name, address)| (name.as_str(), address))
        .chain(github.iter().map(|api| ("github", api)));
    let resources = [("registry", Resource::Registry), ("releases", Resource::Releases), ("links", Resource::Link)];
    Policy {
        mode: if run.settings.network == Network::Never { Mode::Offline } else { Mode::Online },
        registry_bases: services
            .map(|(name, address)| (name.to_owned(), address.shown(address.base.as_str())))
            .collect(),
        mirror_of: mirrored.iter().map(|address| address.shown(address.base.as_str())).collect(),
        ttl_policy_version: TTL_POLICY_VERSION,
        ttl_seconds: resources
            .map(|(name, one)| (name, one.ttl_seconds()))
            .into_iter()
            .chain([("notFound", NOT_FOUND_SECONDS)])
            .collect(),
        include_prereleases: true,
        source_allowlist_version: "1",
        check_links: run.settings.config.check_links,
    }
}

/// The manifest as it is written: without any secret that a publisher left in a field, and valid.
pub fn to_json(manifest: &Manifest, sanitizer: &Sanitizer) -> Result<String> {
    let json = printable_json(&sanitizer.json(codegenie_base::json::pretty(manifest)?));
    conforms(SCHEMA, &json).map_err(|how| Error::failed("the manifest would break its schema").because(how))?;
    Ok(json)
}

fn conforms(schema: &str, json: &str) -> Result<(), String> {
    let schema = Schema::compile(schema, Author::Ourselves)?;
    schema.violation(&Json::parse(json)?, json.len()).map_or(Ok(()), Err)
}
