//! Starts each probe as soon as those that it requires are done, a bounded number at once.

use std::collections::BTreeMap;
use std::sync::Arc;

use tokio::sync::Semaphore;
use tokio::task::JoinSet;

use crate::ProbeName;
use crate::answers::{Answers, Sources};
use crate::cache::Cache;
use crate::plan::Planned;
use crate::run::{ProbeRun, run};

pub(crate) async fn run_all(
    plan: &[Arc<Planned>],
    sources: &Arc<Sources>,
    cache: Option<&Cache>,
    turns: &Arc<Semaphore>,
) -> Vec<ProbeRun> {
    let is_planned = |name: &ProbeName| plan.iter().any(|planned| planned.manifest().name == *name);
    let mut waiting: Vec<&Arc<Planned>> = plan.iter().collect();
    // The run ends with its slowest probe, and one with bulky output is likely to be that.
    waiting.sort_by_key(|planned| planned.manifest().raw_schema.is_none());
    for planned in
        plan.iter().filter(|planned| !planned.manifest().tools.is_empty() && planned.applies_to(&sources.repo))
    {
        sources.tools.iter().for_each(|tools| tools.start(&planned.manifest().tools, sources.repo.root()));
    }
    let mut running = JoinSet::new();
    let mut done: BTreeMap<ProbeName, ProbeRun> = BTreeMap::new();
    loop {
        while let Some(next) = waiting
            .iter()
            .position(|probe| probe.manifest().requires.iter().all(|name| done.contains_key(name) || !is_planned(name)))
        {
            let planned = Arc::clone(waiting.remove(next));
            let requires = planned.manifest().requires.iter();
            let slices =
                requires.filter_map(|name| Some((name.clone(), done.get(name)?.slice_json()?.into()))).collect();
            let span = tracing::info_span!("probe", probe = %planned.manifest().name);
            let (answers, cache) = (Answers { sources: Arc::clone(sources), planned, slices }, cache.cloned());
            // Reading and hashing block, so a probe has a thread; this one keeps the timers running.
            let turn = Arc::clone(turns).acquire_owned().await;
            running.spawn_blocking(move || {
                let _turn = turn;
                span.in_scope(|| run(answers, cache.as_ref()))
            });
        }
        match running.join_next().await {
            Some(Ok(finished)) => drop(done.insert(finished.manifest().name.clone(), finished)),
            Some(Err(error)) => std::panic::resume_unwind(error.into_panic()),
            None => return done.into_values().collect(),
        }
    }
}
