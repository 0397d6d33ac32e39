//! Gets one probe's result: from the cache if that still holds, else from the sandbox.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use codegenie_document::Status;
use codegenie_output::ProbeRecord;
use codegenie_sandbox::{Failure, Run, Usage};

use crate::answers::Answers;
use crate::cache::{Results, Slot};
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
    pub(crate) storing: Option<Storing>,
    pub(crate) cache_key: Option<String>,
    /// Whether the result came from the cache.
    pub cache_hit: bool,
    /// The time that this run spent on it.
    pub elapsed: Duration,
}

/// A large result goes into the cache while the output is written. Dropping this waits for it.
pub(crate) struct Storing(Option<JoinHandle<()>>);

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
        let result = self.result.as_ref().filter(|result| result.succeeded)?;
        Some(result.completed_slice()?.to_string())
    }
}

pub(crate) fn run(answers: Answers, cache: Option<&Results>) -> ProbeRun {
    let started = Instant::now();
    let planned = Arc::clone(&answers.planned);
    let mut run =
        ProbeRun { planned, result: None, storing: None, cache_key: None, cache_hit: false, elapsed: Duration::ZERO };
    if answers.sources.calls_for(&run.planned) {
        tracing::info!(event = "probe.start");
        let slot = Slot::new(cache, &answers);
        // What is cached has plain marks, which could cover an edit.
        let is_usable = |result: &Sanitized| !(answers.sources.sanitizer.tags_secrets() && result.has_marks());
        let cached = slot.find(&answers).filter(|(_, result)| is_usable(result));
        run.cache_hit = cached.is_some();
        let (key, result, storing) = match cached {
            Some((key, result)) => (Some(key), Arc::new(result), None),
            None => execute(answers, slot),
        };
        run.cache_key = key;
        run.result = Some(result);
        run.storing = storing;
    }
    run.elapsed = started.elapsed();
    trace_end(&run);
    run
}

fn execute(answers: Answers, slot: Slot) -> (Option<String>, Arc<Sanitized>, Option<Storing>) {
    let recorder = Arc::new(Recorder::new(answers));
    let Answers { planned, sources, .. } = &recorder.answers;
    let Run { result: returned, usage, log } = match planned.probe.component() {
        Ok(component) => tokio::runtime::Handle::current().block_on(component.gather(recorder.clone(), planned.limits)),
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
    let is_bulky = copy.is_some();
    let check = || ProbeResult::check(&planned.probe, returned, usage, &record);
    let result = Arc::new(Sanitized::new(&sources.sanitizer, planned.manifest().graph.is_some(), copy, check));

    // A key is a digest of all that was read.
    if recorder.answers.has_credentials(record.files_read.iter()) {
        return (None, result, None);
    }
    let key = slot.key(&record.transcript);
    let has_tags = sources.sanitizer.tags_secrets() && result.has_marks();
    let mut asked = record.transcript.iter().flat_map(|(question, _)| question.words());
    if !repeatable || has_tags || !asked.all(|word| sources.sanitizer.text(word) == word.as_str()) {
        return (Some(key), result, None);
    }
    let own_key = key.clone();
    let own_result = Arc::clone(&result);
    let span = tracing::Span::current();
    let store = move || span.in_scope(|| slot.store(&own_key, &record.transcript, &own_result));
    if is_bulky {
        return (Some(key), result, Some(Storing(Some(std::thread::spawn(store)))));
    }
    store();
    (Some(key), result, None)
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
