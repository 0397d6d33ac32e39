//! Asks each package's registry, through the adapter for its ecosystem.

mod npm;
mod pypi;
mod pypi_index;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use codegenie_base::{Result, parallel};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};
use url::Url;

use crate::addresses::{Address, Addresses};
use crate::fetch::{Failure, Fetcher, Request, Resource};
use crate::manifest::{Code, Status};
use crate::package::Researched;
use crate::protocol::Protocol;
use crate::requests::PackageRequest;
use crate::settings::{Progress, WORKERS};

/// What must be escaped in one part of a path.
pub(crate) const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
const BATCH: usize = 256;
/// With fewer requests, the fault may be the packages' and not the registry's.
const FAILURES_TO_GIVE_UP: usize = 8;

/// One registry, as an adapter sees it.
struct Registry<'a> {
    address: &'a Address,
    fetcher: &'a Fetcher,
    given_up: Option<Failure>,
}

impl Registry<'_> {
    fn request(&self, url: Url, accept: &'static str) -> Request<'_> {
        Request {
            resource: Resource::Registry,
            url,
            accept,
            service: Some(self.address),
            given_up: self.given_up.as_ref(),
        }
    }

    fn research(&self, request: &PackageRequest) -> Researched {
        let mut package = Researched::new(request);
        package.record.identity.registry_base_url = Some(self.address.shown(self.address.base.as_str()));
        match request.protocol {
            Some(Protocol::Npm) => npm::research(self, &request.name, &mut package),
            Some(Protocol::Pypi) => pypi::research(self, &request.name, &mut package),
            None => {}
        }
        package.record.release_index.sort_by(|a, b| a.version.cmp(&b.version));
        package.record.release_index.dedup_by(|a, b| a.version == b.version);
        package
    }
}

/// Sorted by id.
pub(crate) fn research(
    requests: &[PackageRequest],
    addresses: &Addresses,
    fetcher: &Fetcher,
    progress: Progress<'_>,
) -> Result<Vec<Researched>> {
    let mut packages = Vec::new();
    let mut by_registry = BTreeMap::new();
    for one in requests {
        match addresses.of(one) {
            Some(address) => by_registry.entry(&address.base).or_insert((address, Vec::new())).1.push(one),
            None => packages.push(unasked(one)),
        }
    }
    let done = AtomicUsize::new(packages.len());
    for (address, asked_there) in by_registry.into_values() {
        let mut registry = Registry { address, fetcher, given_up: None };
        // Giving up is decided between batches, so that it does not depend on which reply came first.
        let (first, rest) = asked_there.split_at(WORKERS.min(asked_there.len()));
        for batch in [first].into_iter().chain(rest.chunks(BATCH)) {
            let found = parallel::map(batch, WORKERS, |one| {
                let package = registry.research(one);
                progress("Packages", done.fetch_add(1, Ordering::Relaxed) + 1, requests.len());
                package
            })?;
            registry.given_up =
                registry.given_up.or_else(|| hopeless(found.iter().flat_map(|package| &package.replies)));
            packages.extend(found);
        }
    }
    packages.sort_by(|a, b| a.record.id.cmp(&b.record.id));
    Ok(packages)
}

/// The failure, if so many requests all met silence or a rate limit.
fn hopeless<'a>(replies: impl Iterator<Item = &'a Option<Failure>>) -> Option<Failure> {
    let is_general = |failure: &&Failure| matches!(failure, Failure::Silent(_) | Failure::RateLimited);
    let failures: Vec<&Failure> = replies.map(|reply| reply.as_ref().filter(is_general)).collect::<Option<_>>()?;
    (failures.len() >= FAILURES_TO_GIVE_UP).then(|| failures[0].clone())
}

fn unasked(request: &PackageRequest) -> Researched {
    let mut package = Researched::new(request);
    if let Some(why) = request.withheld {
        package.record.status = Status::Invalid;
        package.warn(Code::InvalidPackageReference, None, why.words().1);
    } else if let Some((place, protocol)) = request.elsewhere.as_ref().zip(request.protocol) {
        package.warn(Code::OtherRegistry, None, place.warning(protocol.setting().1));
    } else if let Some((what, flag)) = request.protocol.map(Protocol::setting) {
        package.warn(Code::RegistryUnavailable, None, format!("no {what} is known; pass `{flag} URL`"));
    } else {
        package.warn(
            Code::RegistryUnavailable,
            None,
            format!("there is no client for registries of `{}` packages", request.ecosystem.name),
        );
    }
    package
}
