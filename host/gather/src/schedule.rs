//! Starts each probe as soon as those before it are done, a bounded number at once.

use std::collections::BTreeMap;
use std::sync::Arc;

use codegenie_base::{Error, Result};
use codegenie_document::ProbeName;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;

use crate::answers::{Answers, Sources};
use crate::cache::Results;
use crate::plan::Planned;
use crate::run::{ProbeRun, run};

/// What drives a probe's timers.
pub fn runtime() -> Result<tokio::runtime::Runtime> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
    runtime.map_err(|error| Error::failed("cannot start the scheduler").because(error))
}

pub(crate) async fn run_all(
    plan: &[Arc<Planned>],
    sources: &Arc<Sources>,
    cache: Option<&Results>,
    turns: &Arc<Semaphore>,
) -> Vec<ProbeRun> {
    let is_planned = |name: &ProbeName| plan.iter().any(|planned| planned.manifest().name == *name);
    let mut waiting: Vec<&Arc<Planned>> = plan.iter().collect();
    // The run ends with its slowest probe, and one with bulky output is likely to be that.
    // Of several, the catalog's first ecosystem is likeliest, and should not wait while the others find no file.
    waiting.sort_by_key(|planned| {
        (planned.bulky_graph.is_none() && planned.manifest().raw_schema.is_none(), planned.bulky_graph.clone())
    });
    for planned in plan.iter().filter(|planned| !planned.manifest().tools.is_empty() && sources.calls_for(planned)) {
        if let Some(tools) = &sources.tools {
            tools.start(&planned.manifest().tools, sources.repo.root());
        }
    }
    let mut running = JoinSet::new();
    let mut done: BTreeMap<ProbeName, ProbeRun> = BTreeMap::new();
    loop {
        while let Some(next) =
            waiting.iter().position(|probe| probe.after.iter().all(|name| done.contains_key(name) || !is_planned(name)))
        {
            let planned = Arc::clone(waiting.remove(next));
            let requires = planned.manifest().requires.iter();
            let slices =
                requires.filter_map(|name| Some((name.clone(), done.get(name)?.slice_json()?.into()))).collect();
            let span = tracing::info_span!("probe", probe = %planned.manifest().name);
            let answers = Answers { sources: Arc::clone(sources), planned, slices };
            let cache = cache.cloned();
            // Reading and hashing block, so a probe has a thread; this one keeps the timers running.
            let turn = Arc::clone(turns).acquire_owned().await;
            running.spawn_blocking(move || {
                let _turn = turn;
                span.in_scope(|| run(answers, cache.as_ref()))
            });
        }
        // The last probe that runs leaves a core free for those that wait on it.
        if running.len() == 1 && cache.is_none_or(|cache| cache.is_new) {
            let unprepared = waiting.iter().filter(|one| one.manifest().name.is_built_in() && !one.probe.is_loaded());
            for planned in unprepared.filter(|one| sources.calls_for(one)).map(|one| Arc::clone(one)) {
                std::thread::spawn(move || planned.probe.prepare());
            }
        }
        match running.join_next().await {
            Some(Ok(finished)) => {
                if let Some(result) = &finished.result {
                    sources.not_read.account_for(&result.accounted_files);
                }
                done.insert(finished.manifest().name.clone(), finished);
            }
            Some(Err(error)) => std::panic::resume_unwind(error.into_panic()),
            None => return done.into_values().collect(),
        }
    }
}
