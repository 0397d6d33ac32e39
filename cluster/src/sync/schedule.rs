//! Sets and deletes Temporal's schedule of a fleet, which has the name of its task queue.

use codegenie::Exit;
use codegenie_base::{Error, Result};
use jiff::SignedDuration;
use temporalio_client::RpcOptions;
use temporalio_client::schedules::{
    CreateScheduleOptions, DeleteScheduleOptions, ScheduleAction, ScheduleError, ScheduleOverlapPolicy, ScheduleSpec,
    ScheduleUpdate, TriggerScheduleOptions,
};
use temporalio_client::tonic::Code;
use tokio::time::timeout;

use super::wait;
use crate::temporal::{PATIENCE, Target, Temporal, said};
use crate::workflow::{FleetSync, Request};

/// A sync that is due while the last still runs starts when that one ends.
const OVERLAP: ScheduleOverlapPolicy = ScheduleOverlapPolicy::BufferOne;

/// The schedule holds no `store`, whose identity an upgrade of the database changes. That is checked only now.
pub(super) async fn set(target: Target, interval: SignedDuration, store: Option<String>) -> Result<Exit> {
    if interval.subsec_nanos() != 0 {
        return Err(Error::usage("`--every` takes whole seconds"));
    }
    let temporal = target.connect().await?;
    let has_workers = temporal.has_workers().await?;
    if let Some(store) = store.filter(|_| has_workers) {
        let check = wait::start(&temporal, Request::check_of(store)).await?;
        match timeout(PATIENCE, wait::result(&check)).await {
            Ok(checked) => _ = checked.map_err(|error| error.context("nothing is scheduled"))?,
            Err(_) => codegenie::warn("no worker has answered whether it has this store"),
        }
    }

    let name = &temporal.task_queue;
    let spec = ScheduleSpec::from_interval(interval.unsigned_abs());
    let action = ScheduleAction::start_workflow(FleetSync::run, Request::default(), name, name);
    let options = CreateScheduleOptions::builder().action(action).spec(spec.clone()).overlap_policy(OVERLAP);
    let set = async {
        match temporal.client.create_schedule(name, options.trigger_immediately(true).build()).await {
            Err(ScheduleError::Rpc(status)) if status.code() == Code::AlreadyExists => {
                let schedule = temporal.client.get_schedule_handle(name);
                let change = move |update: &mut ScheduleUpdate| _ = update.set_spec(spec).set_paused(false);
                schedule.update(change, RpcOptions::default()).await?;
                schedule.trigger(OVERLAP, TriggerScheduleOptions::default()).await
            }
            created => created.map(drop),
        }
    };
    set.await.map_err(|error| failed(&temporal, error))?;
    codegenie::print(&format!("Scheduled a sync now and every {interval:#}, as `{name}`\n"))?;
    if !has_workers {
        codegenie::warn(&temporal.no_workers().to_string());
    }
    Ok(Exit::Done)
}

pub(super) async fn delete(target: Target) -> Result<Exit> {
    let temporal = target.connect().await?;
    let name = &temporal.task_queue;
    match temporal.client.get_schedule_handle(name).delete(DeleteScheduleOptions::default()).await {
        Ok(()) => codegenie::print(&format!("Deleted the schedule `{name}`; a sync that has begun runs to its end\n")),
        Err(ScheduleError::Rpc(status)) if status.code() == Code::NotFound => {
            Err(Error::failed(format!("there is no schedule `{name}`")))
        }
        Err(error) => Err(failed(&temporal, error)),
    }?;
    Ok(Exit::Done)
}

fn failed(temporal: &Temporal, error: ScheduleError) -> Error {
    temporal.unusable(if let ScheduleError::Rpc(status) = &error { said(status) } else { error.into() })
}
