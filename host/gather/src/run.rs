//! Gets one probe's result: from the cache if that still holds, else from the sandbox.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use codegenie_document::Status;
use codegenie_output::ProbeRecord;
use codegenie_sandbox::{Failure, Run, Usage};
use tokio::runtime::Runtime;

use crate::answers::{Answers, Transcript};
use crate::cache::{Results, Slot, Stored};
use crate::manifest::Manifest;
use crate::plan::Planned;
use crate::recorder::Recorder;
use crate::result::ProbeResult;
use crate::sanitized::Sanitized;

/// A raw artifact of this size is worth a second thread, and a second copy.
const BULKY_BYTES: usize = 32 << 10;

/// What came of one probe in one run.
pub struct ProbeRun {
    pub(crate) planned: Arc<Planned>,
    /// None if it was skipped or didn't apply.
    pub(crate) result: Option<Arc<Sanitized>>,
    /// Where the result is still to go.
    unstored: Option<Slot>,
    pub(crate) cache_key: Option<String>,
    /// With the fields that the host fills in, until the document takes it.
    pub(crate) slice: Option<serde_json::Value>,
    /// What the result depends on; none if another run might end otherwise.
    transcript: Option<Arc<Transcript>>,
    /// Whether the result came from the cache.
    pub cache_hit: bool,
    /// The time that this run spent on it.
    pub elapsed: Duration,
}

/// Where a result that still holds may be found.
#[derive(Clone, Copy)]
pub(crate) struct Earlier<'a> {
    pub(crate) cache: Option<&'a Results>,
    /// Those of another state of the repository, with the same probes and the same sanitizer.
    pub(crate) runs: &'a [ProbeRun],
}

/// The results go into the cache while the output is written. Dropping this waits for it.
pub(crate) struct Storing(Option<JoinHandle<()>>);

impl Storing {
    pub(crate) fn start(runs: &mut [ProbeRun]) -> Self {
        let unstored = runs.iter_mut().filter_map(|run| {
            Some((run.unstored.take()?, run.cache_key.clone()?, run.transcript.clone()?, run.result.clone()?))
        });
        let unstored: Vec<_> = unstored.collect();
        let has_any = !unstored.is_empty();
        let span = tracing::Span::current();
        let store = move || {
            let _span = span.enter();
            for (slot, key, transcript, result) in unstored {
                slot.store(&key, &transcript, &result);
            }
        };
        Self(has_any.then(|| std::thread::Builder::new().spawn(store).ok()).flatten())
    }
}

impl Drop for Storing {
    fn drop(&mut self) {
        let _ = self.0.take().map(JoinHandle::join);
    }
}

impl ProbeRun {
    /// The probe's manifest.
    pub fn manifest(&self) -> &Manifest {
        self.planned.manifest()
    }

    /// How it ended.
    pub fn status(&self) -> Status {
        match &self.result {
            Some(result) if result.succeeded => Status::Ok,
            Some(_) => Status::Failed,
            None if self.planned.selected => Status::NotApplicable,
            None => Status::Skipped,
        }
    }

    /// What the result cost when it was computed.
    pub fn usage(&self) -> Usage {
        self.result
            .as_ref()
            .map_or(Usage::default(), |result| Usage { fuel: result.fuel, peak_memory: result.peak_memory })
    }

    /// The files that it read, sorted.
    pub fn files_read(&self) -> &[String] {
        self.result.as_ref().map_or(&[], |result| &result.files_read)
    }

    /// Its raw artifact, as JSON.
    pub fn raw(&self) -> Option<&str> {
        Some(self.result.as_ref()?.raw.as_ref()?)
    }

    pub(crate) fn raw_sha256(&self) -> Option<&str> {
        self.result.as_ref()?.raw_sha256.as_deref()
    }

    pub(crate) fn record(&self) -> ProbeRecord<'_> {
        ProbeRecord {
            name: &self.manifest().name,
            version: &self.manifest().version,
            digest: self.planned.probe.digest(),
            cache_hit: self.cache_hit,
            exit_status: self.status().into(),
            wall_clock_ms: self.elapsed.as_millis() as u64,
            fuel: self.usage().fuel,
            peak_memory: self.usage().peak_memory,
            cache_key: self.cache_key.as_deref(),
            raw_sha256: self.raw_sha256(),
            files_read: self.files_read(),
            raw: self.raw(),
        }
    }

    pub(crate) fn slice_json(&self) -> Option<String> {
        self.slice.as_ref().filter(|_| self.status() == Status::Ok).map(ToString::to_string)
    }
}

pub(crate) fn run(answers: Answers, earlier: Earlier<'_>, runtime: &Runtime) -> ProbeRun {
    let started = Instant::now();
    let mut run = ProbeRun {
        planned: Arc::clone(&answers.planned),
        result: None,
        unstored: None,
        cache_key: None,
        slice: None,
        transcript: None,
        cache_hit: false,
        elapsed: Duration::ZERO,
    };
    if answers.sources.calls_for(&run.planned) {
        tracing::info!(event = "probe.start");
        let slot = Slot::new(earlier.cache, &answers);
        run.cache_hit =
            reuse(&mut run, &answers, earlier.runs).or_else(|| restore(&mut run, &answers, &slot)).is_some();
        if !run.cache_hit {
            execute(&mut run, answers, slot, runtime);
        }
    }
    run.slice = run.result.as_ref().and_then(|result| result.completed_slice());
    run.elapsed = started.elapsed();
    trace_end(&run);
    run
}

fn reuse(run: &mut ProbeRun, answers: &Answers, others: &[ProbeRun]) -> Option<()> {
    let other = others.iter().find(|other| Arc::ptr_eq(&other.planned, &run.planned))?;
    run.transcript = Some(other.transcript.clone().filter(|transcript| answers.repeat(transcript))?);
    run.result = other.result.clone();
    run.cache_key = other.cache_key.clone();
    Some(())
}

fn restore(run: &mut ProbeRun, answers: &Answers, slot: &Slot) -> Option<()> {
    let Stored { key, transcript, result } = slot.find(answers)?;
    // What is cached has plain marks, which could cover an edit.
    if answers.sources.sanitizer.tags_secrets() && result.has_marks() {
        return None;
    }
    run.transcript = Some(Arc::new(transcript));
    run.result = Some(Arc::new(result));
    run.cache_key = Some(key);
    Some(())
}

fn execute(run: &mut ProbeRun, answers: Answers, slot: Slot, runtime: &Runtime) {
    let recorder = Arc::new(Recorder::new(answers));
    let Answers { planned, sources, .. } = &recorder.answers;
    let Run { result: returned, usage, log } = match planned.probe.component() {
        Ok(component) => runtime.block_on(component.gather(recorder.clone(), planned.limits)),
        Err(cause) => Run { result: Err(Failure::Trapped(cause)), usage: Usage::default(), log: String::new() },
    };
    if !log.is_empty() {
        tracing::debug!(event = "probe.log", text = %sources.sanitizer.text(&log));
    }
    // A time-out says more about the machine than the probe, and so may a crash.
    let repeatable = !matches!(returned, Err(Failure::TimedOut(_) | Failure::Trapped(_)));
    let record = recorder.finish();
    // A stranger's output is not touched before it has been measured.
    let bulky = returned
        .as_ref()
        .ok()
        .and_then(|output| output.raw.as_ref())
        .filter(|raw| raw.len() >= BULKY_BYTES && planned.manifest().name.is_built_in());
    let copy = bulky.cloned();
    let check = || ProbeResult::check(&planned.probe, returned, usage, &record);
    let result = Arc::new(Sanitized::new(&sources.sanitizer, planned.manifest().graph.is_some(), copy, check));

    let transcript = Arc::new(Transcript { listing: sources.listing.clone(), questions: record.questions });
    run.transcript = repeatable.then(|| Arc::clone(&transcript));
    run.result = Some(Arc::clone(&result));

    // A key is a digest of all that was read.
    if recorder.answers.has_credentials(record.files_read.iter()) {
        return;
    }
    run.cache_key = Some(slot.key(&transcript));
    let has_tags = sources.sanitizer.tags_secrets() && result.has_marks();
    let mut asked = transcript.questions.iter().flat_map(|(question, _)| question.words());
    if slot.is_kept() && !has_tags && asked.all(|word| sources.sanitizer.text(word) == word.as_str()) {
        run.unstored = Some(slot);
    }
}

fn trace_end(run: &ProbeRun) {
    let diagnostics = run.result.iter().flat_map(|result| &result.diagnostics);
    for diagnostic in diagnostics.clone() {
        if let Some((parser, cap_kind)) =
            diagnostic.id.as_str().strip_suffix("_cap_exceeded").and_then(|id| id.split_once('.'))
        {
            tracing::info!(event = "probe.parser.cap_exceeded", cap_kind, parser, path = diagnostic.path);
        }
    }
    let event = match run.status() {
        Status::Skipped | Status::NotApplicable => "probe.skip",
        _ if run.cache_hit => "probe.cache_hit",
        Status::Ok => "probe.success",
        Status::Failed if diagnostics.clone().any(|diagnostic| diagnostic.id.as_str() == "probe.timed_out") => {
            "probe.timeout"
        }
        Status::Failed => "probe.failure",
    };
    tracing::info!(
        event,
        wall_clock_ms = run.elapsed.as_millis() as u64,
        fuel = run.usage().fuel,
        cache_key = run.cache_key
    );
}
