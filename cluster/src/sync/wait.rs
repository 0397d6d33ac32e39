//! Starts one sync, and says how it goes until it ends.

use std::convert::Infallible;
use std::time::Duration;

use codegenie::Progress;
use codegenie_base::{Error, Result};
use codegenie_fleet_core::Counts;
use temporalio_client::errors::{WorkflowGetResultError, WorkflowStartError};
use temporalio_client::{
    Client, WorkflowDescribeOptions, WorkflowGetResultOptions, WorkflowHandle, WorkflowQueryOptions,
    WorkflowStartOptions,
};
use tokio::time::{sleep, timeout};

use crate::outage::Outage;
use crate::temporal::{PATIENCE, Target, Temporal, said};
use crate::workflow::{FleetSync, Request};

const INTERVAL: Duration = Duration::from_secs(2);
const LOST: &str = "a worker has stopped answering";

type Handle = WorkflowHandle<Client, FleetSync>;

/// It joins no sync that is under way: that one may have passed a repository before it moved.
pub(super) async fn sync(target: Target, request: Request, progress: &mut Progress) -> Result<Counts> {
    let temporal = target.connect().await?;
    let handle = start(&temporal, request).await?;
    let id = &handle.info().workflow_id;
    progress.aside(|| codegenie::note(&format!("Waiting for the sync `{id}`, which goes on after a Ctrl-C")));
    let unfinished = |error: Error| error.context(format!("the sync `{id}` did not finish"));
    tokio::select! {
        ended = result(&handle) => ended.map_err(unfinished),
        never = watch(&temporal, &handle, progress) => match never {},
    }
}

pub(super) async fn start(temporal: &Temporal, request: Request) -> Result<Handle> {
    let id = format!("{}-{}", temporal.task_queue, jiff::Timestamp::now());
    let options = WorkflowStartOptions::new(&temporal.task_queue, &id).build();
    temporal.client.start_workflow(FleetSync::run, request, options).await.map_err(|error| {
        temporal.unusable(if let WorkflowStartError::Rpc(status) = &error { said(status) } else { error.into() })
    })?;
    // This handle follows the sync from run to run.
    Ok(temporal.client.get_workflow_handle(id))
}

pub(super) async fn result(handle: &Handle) -> Result<Counts> {
    loop {
        match handle.get_result(WorkflowGetResultOptions::default()).await {
            // The sync outlives the server's outage, which the watch tells of.
            Err(WorkflowGetResultError::Rpc(_)) => sleep(INTERVAL).await,
            Err(WorkflowGetResultError::Failed(failure)) => {
                let causes = std::iter::successors(Some(&*failure), |failure| failure.cause());
                return Err(Error::failed(&causes.last().unwrap_or(&failure).failure().message));
            }
            Err(WorkflowGetResultError::Cancelled { .. }) => return Err(Error::failed("it was cancelled")),
            Err(WorkflowGetResultError::Terminated { .. }) => return Err(Error::failed("it was terminated")),
            ended => return ended.map_err(Error::failed),
        }
    }
}

async fn watch(temporal: &Temporal, handle: &Handle, progress: &mut Progress) -> Infallible {
    let outage = Outage::ending_with("The sync goes on");
    loop {
        sleep(INTERVAL).await;
        let trouble = look(temporal, handle, progress).await.err();
        progress.aside(|| outage.note(trouble.as_ref()));
    }
}

/// Shows how far the sync has come. The error is what holds it up.
async fn look(temporal: &Temporal, handle: &Handle, progress: &mut Progress) -> Result<()> {
    let has_had_workers = temporal.has_workers().await?;
    // Only a worker can answer this. The server remembers one for minutes after it has gone.
    match timeout(PATIENCE, handle.query(FleetSync::progress, (), WorkflowQueryOptions::default())).await {
        Ok(Ok(counts)) => progress.show(counts),
        Ok(Err(_)) if has_had_workers => {}
        _ => return temporal.has_workers().await.and(Err(temporal.no_workers())),
    }
    let Ok(Ok(described)) = timeout(PATIENCE, handle.describe(WorkflowDescribeOptions::default())).await else {
        return Ok(());
    };
    let failures = described.raw().pending_activities.iter().filter_map(|activity| activity.last_failure.as_ref());
    let causes = failures.map(|failure| if failure.is_timeout().is_some() { LOST } else { failure.message.as_str() });
    causes.min().map_or(Ok(()), |cause| Err(Error::failed(cause)))
}
