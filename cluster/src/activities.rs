//! The steps of a sync that touch the store or a remote. Any may be run twice, and by any worker.
//!
//! Their names and types are in the histories of running syncs, so a later release must still take them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use codegenie_base::{Error, Result};
use codegenie_fleet_core::{Counts, RepoId, Store, Synced, Syncer};
use serde::{Deserialize, Serialize};
use temporalio_macros::activities;
use temporalio_sdk::ApplicationFailure;
use temporalio_sdk::activities::{ActivityContext, ActivityError};
use tokio::sync::RwLock;
use tokio::time::sleep;

use crate::outage::Outage;

pub(crate) const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(3);
/// How many workers may vanish with one batch before it is taken for the cause.
const MAX_LOSSES: u32 = 2;
/// How many attempts at a batch may go to workers with other settings, before the sync fails. They take half a minute.
const MAX_REFUSALS: u32 = 6;

const OTHER_STORE: &str = "a worker of the task queue has another store; give each fleet a `--task-queue` of its own";
const OTHER_SETTINGS: &str =
    "a worker has another release, or other probes or settings, than the one that began the sync";
const ALIKE: &str = "start all workers alike";
const LOST: &str = "each worker that took it crashed, was killed or lost its connection";

/// What all workers of one sync must agree on.
#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Terms {
    store: String,
    settings: String,
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Page {
    pub(crate) terms: Terms,
    pub(crate) after: RepoId,
    pub(crate) limit: u32,
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Batch {
    pub(crate) terms: Terms,
    pub(crate) ids: Vec<RepoId>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ended {
    Synced(Counts),
    /// One of its repositories may be what ends the workers.
    Suspect,
}

/// All that a worker works with.
pub(crate) struct Workplace {
    pub(crate) store: Store,
    syncer: Syncer,
    outage: Outage,
    discord: Outage,
    /// Every batch holds it. One that may be what ends workers holds it alone, so that it takes no other with it.
    floor: RwLock<()>,
    is_stopping: AtomicBool,
}

pub(crate) struct Activities(pub(crate) Arc<Workplace>);

#[activities]
impl Activities {
    /// Fails unless this worker has the store with this identity.
    #[activity(name = "check")]
    pub(crate) async fn check(
        self: Arc<Self>,
        _context: ActivityContext,
        store: Option<String>,
    ) -> Result<(), ActivityError> {
        self.on_store(store, |_| Ok(())).await
    }

    /// Makes this worker's probes and settings the fleet's. It takes the identity of the store that is meant.
    #[activity(name = "begin")]
    pub(crate) async fn begin(
        self: Arc<Self>,
        _context: ActivityContext,
        store: Option<String>,
    ) -> Result<Terms, ActivityError> {
        self.on_store(store, |place| {
            place.syncer.begin(&place.store)?;
            Ok(Terms { store: place.store.identity()?, settings: place.syncer.settings().to_owned() })
        })
        .await
    }

    #[activity(name = "list")]
    pub(crate) async fn list(
        self: Arc<Self>,
        _context: ActivityContext,
        page: Page,
    ) -> Result<Vec<RepoId>, ActivityError> {
        self.on_store(Some(page.terms.store), move |place| place.store.ids(page.after, page.limit.into())).await
    }

    /// Its heartbeats say how many workers will have been lost with it, should this one be.
    #[activity(name = "sync_batch")]
    pub(crate) async fn sync_batch(
        self: Arc<Self>,
        context: ActivityContext,
        batch: Batch,
    ) -> Result<Ended, ActivityError> {
        let place = &self.0;
        let differs = batch.terms.settings != place.syncer.settings();
        place
            .discord
            .note(differs.then(|| Error::failed("refused a batch").because(OTHER_SETTINGS).hint(ALIKE)).as_ref());
        if differs {
            // What it gathered would replace good facts with stale ones.
            let is_last = context.info().attempt >= MAX_REFUSALS;
            return Err(ApplicationFailure::builder(OTHER_SETTINGS).non_retryable(is_last).build().into());
        }
        let losses: u32 = context.heartbeat_details().deserialize()?.unwrap_or_default();
        let is_alone = losses > 0 && batch.ids.len() == 1;
        let turn = async {
            if is_alone { (Some(place.floor.write().await), None) } else { (None, Some(place.floor.read().await)) }
        };
        let _turn = beating(&context, losses, turn).await?;

        context.record_heartbeat(losses + 1).await?;
        let watched = context.clone();
        let work = self.on_store(Some(batch.terms.store), move |place| match batch.ids[..] {
            _ if losses < MAX_LOSSES => place.sync(&batch.ids, &|| watched.is_cancelled()),
            [id] => place.store.fail(id, LOST).map(|()| Some(Ended::Synced(Counts { failed: 1, ..Counts::default() }))),
            _ => Ok(Some(Ended::Suspect)),
        });
        let ended = beating(&context, losses + 1, work).await?;
        if !matches!(ended, Ok(Some(_))) {
            context.record_heartbeat(losses).await?;
        }
        ended?.ok_or_else(|| ApplicationFailure::new("a worker was stopped").into())
    }
}

/// Sends heartbeats for as long as `work` takes.
async fn beating<T>(context: &ActivityContext, losses: u32, work: impl Future<Output = T>) -> Result<T, ActivityError> {
    let mut work = std::pin::pin!(work);
    loop {
        tokio::select! {
            done = &mut work => return Ok(done),
            () = sleep(HEARTBEAT_INTERVAL) => context.record_heartbeat(losses).await?,
        }
    }
}

impl Activities {
    /// Runs `work` on a thread that may block, unless this worker's store is not the one that is `meant`.
    async fn on_store<T: Send + 'static>(
        &self,
        meant: Option<String>,
        work: impl FnOnce(&Workplace) -> Result<T> + Send + 'static,
    ) -> Result<T, ActivityError> {
        let place = Arc::clone(&self.0);
        let ended = tokio::task::spawn_blocking(move || {
            let ended = place.store.identity().and_then(|own| {
                // Its ids would name other repositories, and the sync would pass for done.
                meant.is_none_or(|meant| meant == own).then(|| work(&place)).transpose()
            });
            place.outage.note(ended.as_ref().err());
            ended
        });
        match ended.await? {
            Ok(Some(done)) => Ok(done),
            Ok(None) => {
                codegenie::warn(&format!(
                    "ended a sync that is meant for another store than `{}`",
                    self.0.store.name()
                ));
                Err(ApplicationFailure::non_retryable(OTHER_STORE).into())
            }
            Err(error) => Err(ApplicationFailure::new(error.to_string()).into()),
        }
    }
}

impl Workplace {
    pub(crate) fn new(store: Store, syncer: Syncer) -> Self {
        let outage = Outage::ending_with("The store works again");
        let discord = Outage::ending_with("This worker takes batches again");
        Self { store, syncer, outage, discord, floor: RwLock::default(), is_stopping: AtomicBool::new(false) }
    }

    /// No batch goes on to its next repository.
    pub(crate) fn stop(&self) {
        self.is_stopping.store(true, Ordering::Relaxed);
    }

    /// None if it was stopped before its end.
    fn sync(&self, ids: &[RepoId], is_cancelled: &dyn Fn() -> bool) -> Result<Option<Ended>> {
        let mut counts = Counts::default();
        let mut left = ids.iter().copied();
        let is_stopped = || self.is_stopping.load(Ordering::Relaxed) || is_cancelled();
        let ids = std::iter::from_fn(|| if is_stopped() { None } else { left.next() });
        self.syncer.sync_batch(&self.store, ids, &mut |repo, synced| {
            if let Synced::Failed(cause) = &synced {
                codegenie::warn(&format!("{}: {cause}", repo.address));
            }
            counts += Counts::from(&synced);
        })?;
        Ok(left.next().is_none().then_some(Ended::Synced(counts)))
    }
}
