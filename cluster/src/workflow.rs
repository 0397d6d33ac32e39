//! A sync, as Temporal runs it. Only ids and counts pass through its history.
//!
//! A worker replays this code against the history of a running sync. So a change to which activities it starts,
//! or in which order, needs `patched`.

use std::cell::RefCell;
use std::time::Duration;

use codegenie_fleet_core::{Counts, MAX_BATCH, RepoId, empty_fleet};
use serde::{Deserialize, Serialize};
use temporalio_common::RetryPolicy;
use temporalio_macros::{workflow, workflow_methods};
use temporalio_sdk::workflows::join_all;
use temporalio_sdk::{
    ActivityOptions, ApplicationFailure, ContinueAsNewOptions, WorkflowContext, WorkflowContextView, WorkflowResult,
};

use crate::activities::{Activities, Batch, Ended, HEARTBEAT_INTERVAL, Page, Terms};

/// The repositories of one run. A thousand batches make at most about 6,000 events, and Temporal warns at 10,240.
const PAGE: u32 = 20_000;
/// The batches that are running or waiting for a worker. Temporal allows 2,000.
const MAX_PENDING: usize = 256;
/// Fewer repositories than fill this many batches get smaller ones, so that all workers have some.
const MIN_BATCHES: usize = 32;
/// With the longest pause between them, they last an hour.
const MAX_ATTEMPTS: u32 = 125;
const MAX_PAUSE: Duration = Duration::from_secs(30);

/// What to sync, and in a later run, how far it has come.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Request {
    /// The identity of the store that is meant, if not whichever the workers have.
    store: Option<String>,
    /// In order. If there are none, all.
    only: Vec<RepoId>,
    /// Only find out whether the workers have that store.
    is_check: bool,
    terms: Option<Terms>,
    after: RepoId,
    counts: Counts,
}

impl Request {
    pub(crate) fn of(store: String, only: Vec<RepoId>) -> Self {
        Self { store: Some(store), only, ..Self::default() }
    }

    pub(crate) fn check_of(store: String) -> Self {
        Self { store: Some(store), is_check: true, ..Self::default() }
    }
}

#[workflow]
#[derive(Default)]
pub(crate) struct FleetSync {
    counts: Counts,
}

#[workflow_methods]
impl FleetSync {
    #[run(name = "fleet_sync")]
    pub(crate) async fn run(context: &mut WorkflowContext<Self>, request: Request) -> WorkflowResult<Counts> {
        let Request { store, only, is_check, terms, after, counts } = request;
        if is_check {
            context.execute_activity(Activities::check, store, brief()).await?;
            return Ok(counts);
        }
        context.state_mut(|sync| sync.counts = counts);
        let terms = match terms {
            Some(terms) => terms,
            None => context.execute_activity(Activities::begin, store, brief()).await?,
        };
        let ids = if only.is_empty() {
            context
                .execute_activity(Activities::list, Page { terms: terms.clone(), after, limit: PAGE }, brief())
                .await?
        } else {
            only.iter().copied().filter(|id| *id > after).take(PAGE as usize).collect()
        };
        if ids.is_empty() && after == 0 {
            return Err(ApplicationFailure::non_retryable(empty_fleet().to_string()).into());
        }

        let done = sync_page(context, &terms, &ids).await?;
        let counts = context.state(|sync| sync.counts);
        if done < ids.len() || done == PAGE as usize {
            let after = ids[..done].last().copied().unwrap_or(after);
            let rest = Request { only, terms: Some(terms), after, counts, ..Request::default() };
            context.continue_as_new(rest, ContinueAsNewOptions::default())?;
        }
        Ok(counts)
    }

    #[query(name = "progress")]
    pub(crate) fn progress(&self, _context: &WorkflowContextView) -> Counts {
        self.counts
    }
}

/// Gives how many of `ids` it has synced: all, unless the history has grown long.
async fn sync_page(context: &WorkflowContext<FleetSync>, terms: &Terms, ids: &[RepoId]) -> WorkflowResult<usize> {
    let size = ids.len().div_ceil(MIN_BATCHES).clamp(1, MAX_BATCH);
    let left = RefCell::new(ids);
    let next = || {
        let mut left = left.borrow_mut();
        let length = size.min(left.len());
        let is_full = context.continue_as_new_suggested() && left.len() < ids.len();
        (length > 0 && !is_full).then(|| left.split_off(..length)).flatten()
    };
    let lanes = (0..MAX_PENDING).map(|_| async {
        while let Some(batch) = next() {
            // What is not begun when one has failed for good is left.
            sync_batch(context, terms, batch).await.inspect_err(|_| _ = left.take())?;
        }
        WorkflowResult::Ok(())
    });
    join_all(lanes).await.into_iter().collect::<WorkflowResult<()>>()?;
    Ok(ids.len() - left.take().len())
}

/// A batch that workers don't survive is done again one by one, so that its cause holds up no other.
async fn sync_batch(context: &WorkflowContext<FleetSync>, terms: &Terms, ids: &[RepoId]) -> WorkflowResult<()> {
    let mut parts = vec![ids];
    while let Some(ids) = parts.pop() {
        let batch = Batch { terms: terms.clone(), ids: ids.to_vec() };
        match context.execute_activity(Activities::sync_batch, batch, watched()).await? {
            Ended::Synced(counts) => context.state_mut(|sync| sync.counts += counts),
            Ended::Suspect => parts.extend(ids.chunks(1)),
        }
    }
    Ok(())
}

fn brief() -> ActivityOptions {
    ActivityOptions::with_start_to_close_timeout(Duration::from_secs(30)).retry_policy(retries()).build()
}

/// Git and the probes have time limits of their own, so what tells of a lost worker is its silence.
fn watched() -> ActivityOptions {
    let options = ActivityOptions::with_start_to_close_timeout(Duration::from_hours(12));
    options.heartbeat_timeout(HEARTBEAT_INTERVAL * 5).retry_policy(retries()).build()
}

fn retries() -> RetryPolicy {
    RetryPolicy::builder().maximum_interval(MAX_PAUSE).maximum_attempts(MAX_ATTEMPTS).build()
}
