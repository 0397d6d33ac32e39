//! Runs each probe as soon as those before it are done, on the calling thread and a few helpers.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use codegenie_base::parallel::Turns;
use codegenie_base::{Error, Result};
use codegenie_document::ProbeName;

use crate::answers::{Answers, Sources};
use crate::plan::Planned;
use crate::run::{Earlier, ProbeRun, run};

/// What drives a probe's timers.
pub fn runtime() -> Result<tokio::runtime::Runtime> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
    runtime.map_err(|error| Error::failed("cannot start the scheduler").because(error))
}

/// The probes of one run.
pub(crate) struct Schedule<'a> {
    plan: &'a [Arc<Planned>],
    earlier: Earlier<'a>,
    state: Mutex<State<'a>>,
    changed: Condvar,
}

#[derive(Default)]
struct State<'a> {
    /// None until the files are listed.
    sources: Option<Arc<Sources>>,
    /// In the order in which they should start.
    waiting: Vec<&'a Arc<Planned>>,
    /// Those that a thread with nothing to run should load, the last first.
    unprepared: Vec<&'a Arc<Planned>>,
    done: BTreeMap<ProbeName, ProbeRun>,
}

enum Task<'a> {
    Run(Answers),
    Prepare(&'a Planned),
}

impl<'a> Schedule<'a> {
    /// Those that are `likely` to have to run are loaded while the files are listed.
    pub(crate) fn new(plan: &'a [Arc<Planned>], earlier: Earlier<'a>, likely: impl Fn(&Planned) -> bool) -> Self {
        let is_required = |name| plan.iter().any(|other| other.manifest().requires.contains(name));
        let mut waiting: Vec<&Arc<Planned>> = plan.iter().collect();
        // The run ends with its slowest probe, and one with bulky output is likely to be that. Of several, the
        // catalog's first ecosystem is likeliest. Then come those that others wait for.
        waiting.sort_by_key(|planned| {
            let manifest = planned.manifest();
            let is_bulky = planned.bulky_graph.is_some() || manifest.raw_schema.is_some();
            (!is_bulky, planned.bulky_graph.clone(), manifest.graph.is_none(), !is_required(&manifest.name))
        });
        let unprepared = waiting.iter().rev().copied().filter(|one| one.manifest().name.is_built_in() && likely(one));
        let state = State { unprepared: unprepared.collect(), waiting, ..State::default() };
        Self { plan, earlier, state: Mutex::new(state), changed: Condvar::new() }
    }

    /// Calls `list`, and runs every probe on what it gives. It has a helper for each of the `turns` that is free.
    pub(crate) fn run_all(
        self,
        turns: &Turns,
        list: impl FnOnce() -> Result<Arc<Sources>>,
    ) -> Result<(Arc<Sources>, Vec<ProbeRun>)> {
        let _turn = turns.take();
        let span = tracing::Span::current();
        let sources = std::thread::scope(|scope| {
            let _leaving = Leaving(&self);
            for turn in std::iter::from_fn(|| turns.try_take()).take(self.plan.len()) {
                // One that can't start leaves its work to the others.
                let _ = std::thread::Builder::new().spawn_scoped(scope, || {
                    let _turn = { turn };
                    if let Ok(runtime) = runtime() {
                        let _leaving = Leaving(&self);
                        span.in_scope(|| self.work(&runtime));
                    }
                });
            }
            let runtime = runtime()?;
            let sources = list()?;
            self.state().sources = Some(Arc::clone(&sources));
            self.changed.notify_all();
            self.work(&runtime);
            Ok::<_, Error>(sources)
        })?;
        let state = self.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok((sources, state.done.into_values().collect()))
    }

    fn work(&self, runtime: &tokio::runtime::Runtime) {
        while let Some(task) = self.next() {
            match task {
                Task::Prepare(planned) => planned.probe.prepare(),
                Task::Run(answers) => {
                    let sources = Arc::clone(&answers.sources);
                    let name = answers.planned.manifest().name.clone();
                    let span = tracing::info_span!("probe", probe = %name);
                    let finished = span.in_scope(|| run(answers, self.earlier, runtime));
                    if let Some(result) = &finished.result {
                        sources.not_read.account_for(&result.accounted_files);
                    }
                    self.state().done.insert(name, finished);
                    self.changed.notify_all();
                }
            }
        }
    }

    /// None once every probe has started.
    fn next(&self) -> Option<Task<'a>> {
        let mut state = self.state();
        while !state.waiting.is_empty() {
            if let Some(answers) = self.take_ready(&mut state) {
                return Some(Task::Run(answers));
            }
            if let Some(planned) = state.unprepared.pop() {
                return Some(Task::Prepare(planned));
            }
            state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    fn take_ready(&self, state: &mut State<'a>) -> Option<Answers> {
        let sources = state.sources.as_ref()?;
        let is_planned = |name: &ProbeName| self.plan.iter().any(|planned| planned.manifest().name == *name);
        let is_ready =
            |one: &&Arc<Planned>| one.after.iter().all(|name| state.done.contains_key(name) || !is_planned(name));
        let planned = Arc::clone(state.waiting.remove(state.waiting.iter().position(is_ready)?));
        state.unprepared.retain(|other| !Arc::ptr_eq(other, &planned));
        let requires = planned.manifest().requires.iter();
        let slices =
            requires.filter_map(|name| Some((name.clone(), state.done.get(name)?.slice_json()?.into()))).collect();
        Some(Answers { sources: Arc::clone(sources), planned, slices })
    }

    fn state(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A thread leaves early only by an error or a panic. The others must then not wait for what it would have done.
struct Leaving<'s, 'a>(&'s Schedule<'a>);

impl Drop for Leaving<'_, '_> {
    fn drop(&mut self) {
        self.0.state().waiting.clear();
        self.0.changed.notify_all();
    }
}
