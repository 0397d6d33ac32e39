//! Gets one reply, from the store or the network as the cache policy says.

mod body;
mod transport;

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;
use url::Url;

use crate::addresses::Address;
use crate::manifest::{Freshness, Retrieval, Snapshot, SourceStatus};
use crate::settings::Network;
use crate::store::{Envelope, Moment, Store};
pub(crate) use body::Body;
use transport::{Reply, Transport};

const HOUR: u64 = 3600;
pub(crate) const TTL_POLICY_VERSION: &str = "1";
pub(crate) const NOT_FOUND_SECONDS: u64 = HOUR;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resource {
    Registry,
    Releases,
    Link,
}

impl Resource {
    pub(crate) fn ttl_seconds(self) -> u64 {
        match self {
            Self::Registry => 24 * HOUR,
            Self::Releases => 6 * HOUR,
            Self::Link => 7 * 24 * HOUR,
        }
    }

    fn max_bytes(self) -> u64 {
        match self {
            Self::Registry => 128 << 20,
            Self::Releases => 16 << 20,
            Self::Link => 4 << 20,
        }
    }
}

pub(crate) struct Request<'a> {
    pub(crate) resource: Resource,
    pub(crate) url: Url,
    pub(crate) accept: &'static str,
    /// The service that it goes to; none for a publisher's link.
    pub(crate) service: Option<&'a Address>,
    /// If the service has been given up on, why. Then only the store is asked.
    pub(crate) given_up: Option<&'a Failure>,
}

impl Request<'_> {
    fn is_for_github(&self) -> bool {
        self.resource != Resource::Registry && self.service.is_some()
    }

    fn shown(&self, url: &str) -> String {
        self.service.map_or_else(|| url.to_owned(), |service| service.shown(url))
    }

    fn has_credentials(&self) -> bool {
        self.service.is_some_and(|service| service.authorization.is_some())
    }
}

/// Each text completes a sentence about the server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    Offline,
    /// It sent nothing at all.
    Silent(&'static str),
    /// It failed in a way that may pass.
    Broken(String),
    RateLimited,
    /// With the status.
    Refused(u16),
    Invalid(String),
}

pub(crate) struct Fetched<T> {
    /// None if it is not there, or if there is only a failure.
    pub(crate) body: Option<T>,
    /// With a failure too, an expired reply stands in.
    pub(crate) snapshot: Option<Snapshot>,
    pub(crate) failure: Option<Failure>,
    pub(crate) final_url: String,
    /// How many more requests GitHub will take.
    pub(crate) quota: Option<usize>,
    /// Whether a request was sent.
    pub(crate) was_sent: bool,
    /// Whether the body was stored by a release that kept less of it.
    pub(crate) lacks_details: bool,
}

impl<T> Fetched<T> {
    pub(crate) fn status(&self) -> SourceStatus {
        match (&self.snapshot, &self.body) {
            (None, _) => SourceStatus::Unavailable,
            (_, None) => SourceStatus::NotFound,
            _ if self.is_stale() => SourceStatus::Stale,
            _ => SourceStatus::Available,
        }
    }

    pub(crate) fn is_stale(&self) -> bool {
        self.snapshot.as_ref().is_some_and(|snapshot| snapshot.freshness == Freshness::Stale)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counts {
    pub(crate) hits: usize,
    pub(crate) misses: usize,
    pub(crate) revalidations: usize,
    pub(crate) stale: usize,
    pub(crate) retries: usize,
}

pub(crate) struct Fetcher {
    network: Network,
    store: Store,
    clock: Timestamp,
    transport: Transport,
    counts: Mutex<Counts>,
}

impl Fetcher {
    pub(crate) fn new(network: Network, store: Option<PathBuf>, clock: Timestamp, patience: Duration) -> Self {
        Self { network, store: Store(store), clock, transport: Transport::new(patience), counts: Mutex::default() }
    }

    /// Closes every connection.
    pub(crate) fn finish(self) -> Counts {
        self.counts.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    fn count(&self, change: impl FnOnce(&mut Counts)) {
        change(&mut self.counts.lock().unwrap_or_else(|poisoned| poisoned.into_inner()));
    }

    /// `parse` keeps what is wanted of a body. Its error completes "the reply …".
    pub(crate) fn get<T: Serialize + DeserializeOwned>(
        &self,
        request: &Request<'_>,
        parse: impl Fn(&mut Body) -> Result<T, String>,
    ) -> Fetched<T> {
        let key = Store::key(request.url.as_str(), request.accept);
        let now = Moment::new(self.clock);
        let stored = self.store.read::<T>(&key);
        let is_fresh = stored.as_ref().is_some_and(|stored| {
            let ttl = if stored.body.is_some() { request.resource.ttl_seconds() } else { NOT_FOUND_SECONDS };
            now.seconds_from(stored.validated) < ttl
                && (stored.body.is_some() || stored.had_credentials || !request.has_credentials())
        });
        let obstacle = (self.network == Network::Never).then_some(&Failure::Offline).or(request.given_up);
        let lacks_details = |envelope: &Envelope<T>| {
            request.resource == Resource::Registry && envelope.body.is_some() && !envelope.has_details
        };
        let is_renewable = obstacle.is_none() && stored.as_ref().is_some_and(lacks_details);
        let is_hit = is_fresh && self.network != Network::Always && !is_renewable;
        let was_sent = !is_hit && obstacle.is_none();
        self.count(|counts| match (&stored, was_sent) {
            (None, _) => counts.misses += 1,
            (Some(_), true) => counts.revalidations += 1,
            (Some(_), false) => counts.hits += 1,
        });

        let (mut quota, mut retrieval) = (None, Retrieval::Cached);
        let (envelope, failure) = if was_sent {
            // A 304 would not bring what the entry lacks.
            let exchange = self.transport.get(request, stored.as_ref().filter(|_| !is_renewable), &parse, self.clock);
            self.count(|counts| counts.retries += exchange.retries);
            quota = exchange.quota;
            match exchange.reply {
                Ok(Reply::New(new)) => {
                    retrieval = Retrieval::Fetched;
                    (Some(new), None)
                }
                Ok(Reply::Unchanged) => {
                    retrieval = Retrieval::Revalidated;
                    (stored.map(|stored| Envelope { validated: now, ..stored }), None)
                }
                Err(failure) => (stored, Some(failure)),
            }
        } else {
            (stored, obstacle.filter(|_| !is_hit).cloned())
        };
        if let Some(renewed) = envelope.as_ref().filter(|_| retrieval != Retrieval::Cached) {
            self.store.write(&key, renewed);
        }
        let is_stale = failure.is_some() && !is_fresh;
        self.count(|counts| counts.stale += usize::from(is_stale && envelope.is_some()));

        let snapshot = envelope.as_ref().map(|envelope| Snapshot {
            content_digest: format!("sha256:{}", envelope.sha256),
            media_type: envelope.media_type.clone(),
            retrieved_at: codegenie_base::clock::utc(Timestamp::from_second(envelope.fetched_at).unwrap_or_default()),
            freshness: if is_stale { Freshness::Stale } else { Freshness::Fresh },
            retrieval,
        });
        let final_url = request.shown(envelope.as_ref().map_or(request.url.as_str(), |envelope| &envelope.final_url));
        let lacks_details = envelope.as_ref().is_some_and(lacks_details);
        let body = envelope.and_then(|envelope| envelope.body);
        Fetched { body, snapshot, failure, final_url, quota, was_sent, lacks_details }
    }
}
