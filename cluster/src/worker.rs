//! `codegenie-fleet worker`

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use codegenie::{Exit, Global, Place};
use codegenie_base::{Cause, Error, Result};
use codegenie_fleet_core::Mirrors;
use temporalio_sdk::runtime::RuntimeOptions;
use temporalio_sdk::runtime::worker_tuner::{FixedSizeSlotSupplier, TunerHolder};
use temporalio_sdk::{Runtime, Worker, WorkerOptions};
use tokio::signal::unix::{SignalKind, signal};
use tokio::time::sleep;

use crate::activities::{Activities, HEARTBEAT_INTERVAL, Workplace};
use crate::arguments;
use crate::outage::Outage;
use crate::temporal::{self, Target, Temporal};
use crate::workflow::FleetSync;

const WATCH_INTERVAL: Duration = Duration::from_secs(5);
const TRIM_INTERVAL: Duration = Duration::from_secs(60);
/// Of the tasks that are no batch.
const OTHER_SLOTS: usize = 8;

pub(crate) fn run(global: &Global, place: &Place, arguments: arguments::Worker) -> Result<Exit> {
    let arguments::Worker { server, mirror_limit, work } = arguments;
    let target = Target::of(server)?.ok_or_else(|| Target::missing("a worker"))?;
    let (slots, mirrors) = (work.threads(), place.mirrors()?);
    // The cache would grow with the whole fleet, and a repository's next commit mostly goes to another worker.
    let syncer = work.cached_only_if_asked().syncer(global, place)?;
    // A worker that can't do its work would still take batches from those that can.
    let store = if place.store.is_some() { place.create()? } else { place.open()? };
    store.require_writable()?;
    mirrors.create()?;
    let workplace = Arc::new(Workplace::new(store, syncer));
    temporal::block_on(async {
        let temporal = target.connect().await?;
        tokio::select! {
            ended = serve(&temporal, &workplace, slots) => ended.map_err(|cause| temporal.unusable(cause)),
            never = watch(&temporal) => match never {},
            never = trim(mirrors, mirror_limit.saturating_mul(1_000_000)) => match never {},
        }
    })?;
    Ok(Exit::Done)
}

/// At a signal it ends the repositories that it is on, and hands the rest of their batches back.
async fn serve(temporal: &Temporal, workplace: &Arc<Workplace>, slots: usize) -> Result<(), Cause> {
    let tuner = TunerHolder::builder()
        .activity_task_slot_supplier(FixedSizeSlotSupplier::new(slots))
        .workflow_task_slot_supplier(FixedSizeSlotSupplier::new(OTHER_SLOTS))
        .local_activity_task_slot_supplier(FixedSizeSlotSupplier::new(OTHER_SLOTS))
        .nexus_task_slot_supplier(FixedSizeSlotSupplier::new(OTHER_SLOTS));
    let options = WorkerOptions::new(&temporal.task_queue)
        .register_activities(Activities(Arc::clone(workplace)))
        .register_workflow::<FleetSync>()?
        .tuner(tuner.build())
        // A sync that was with a worker which is gone moves to another before a question about it times out.
        .sticky_queue_schedule_to_start_timeout(temporal::PATIENCE / 3)
        .max_heartbeat_throttle_interval(HEARTBEAT_INTERVAL);
    let runtime = Runtime::from_current_tokio(RuntimeOptions::default())?;
    let mut worker = Worker::new(&runtime, temporal.client.clone(), options.build())?;

    let stop = worker.shutdown_handle();
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let signals = async {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
        workplace.stop();
        codegenie::note("Stopping after the repositories that are under way; a second signal stops at once");
        stop();
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
        // A return would wait for the threads that are at work.
        std::process::exit(Exit::Failed as i32)
    };
    let Temporal { task_queue, address, .. } = temporal;
    codegenie::note(&format!("Serving the task queue `{task_queue}` at {address}, into `{}`", workplace.store.name()));
    tokio::select! {
        ended = worker.run() => Ok(ended?),
        () = signals => Ok(()),
    }
}

/// The SDK tries a lost server again for ever, and in silence.
async fn watch(temporal: &Temporal) -> Infallible {
    let outage = Outage::ending_with("Temporal works again");
    loop {
        sleep(WATCH_INTERVAL).await;
        outage.note(temporal.has_workers().await.as_ref().err());
    }
}

/// Any worker may get any repository, so in time each would have a mirror of all.
async fn trim(mirrors: Mirrors, max_bytes: u64) -> Infallible {
    let outage = Outage::ending_with("Old mirrors are deleted again");
    loop {
        let mirrors = mirrors.clone();
        let trimmed = tokio::task::spawn_blocking(move || mirrors.trim(max_bytes)).await;
        outage.note(trimmed.map_err(Error::failed).flatten().as_ref().err());
        sleep(TRIM_INTERVAL).await;
    }
}
