//! The record of each run, and the check of the output against it. It finds damage, not forgery:
//! whoever can change the document can change the record.

use codegenie_base::digest::sha256;
use codegenie_base::{Result, json};
use codegenie_document::ProbeName;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};
use rustix::fs::FlockOperation;
use serde::Deserialize;

use crate::folder::OutputFolder;
use crate::layout::{DOCUMENT, RAW, RUNS};
use crate::run::RunOutput;

const RECORD_VERSION: &str = "1.0.0";
/// Sorts as text in the order of time, and holds nothing that a file system minds.
const TIME_FORMAT: &str = "%Y%m%dT%H%M%S%.6fZ";

/// The name and content of a run's record. `schema/audit.schema.json` describes each field.
pub(crate) fn record(run: &RunOutput<'_>, yaml: &str, newest: Option<&str>) -> Result<(String, String)> {
    // The last name is the one that counts, so it must sort last even if the clock was set back.
    let after_newest = newest.and_then(time_in).and_then(|time| time.checked_add(SignedDuration::from_micros(1)).ok());
    let time = after_newest.into_iter().fold(Offset::UTC.to_datetime(Timestamp::now()), DateTime::max);
    let record = serde_json::json!({
        "schema_version": RECORD_VERSION,
        "cli_version": env!("CARGO_PKG_VERSION"),
        "run_id": run.run_id,
        "git_commit": run.document.repo.git_commit,
        "yaml_sha256": sha256(yaml.as_bytes()),
        "probes": run.probes,
    });
    Ok((format!("{}-{}.json", time.strftime(TIME_FORMAT), run.run_id), json::pretty(&record)?))
}

fn time_in(name: &str) -> Option<DateTime> {
    DateTime::strptime(TIME_FORMAT, name.split_once('-')?.0).ok()
}

/// What verifying needs of a record, of this release or a later one.
#[derive(Deserialize)]
struct Digests {
    yaml_sha256: String,
    probes: Vec<RawDigest>,
}

#[derive(Deserialize)]
struct RawDigest {
    name: ProbeName,
    raw_sha256: Option<String>,
}

/// How the output compares with the newest record. Paths are from the output folder.
#[derive(Debug, Default)]
pub struct Verdict {
    /// The files that are as they were written.
    pub intact: Vec<String>,
    /// The others, each with what is wrong.
    pub damaged: Vec<(String, String)>,
}

impl OutputFolder {
    /// Their names, the oldest first.
    pub(crate) fn records(&self) -> Vec<String> {
        self.json_files(RUNS).into_iter().filter(|name| time_in(name).is_some()).collect()
    }

    /// Compares the document and the raw artifacts with the newest record.
    pub fn verify(&self) -> Verdict {
        let _lock = self.lock(FlockOperation::LockShared);
        let digests = match self.newest_digests() {
            Ok(digests) => digests,
            Err(damage) => return Verdict { intact: Vec::new(), damaged: vec![damage] },
        };
        let raw = digests
            .probes
            .into_iter()
            .filter_map(|probe| Some((format!("{RAW}/{}.json", probe.name), probe.raw_sha256?)));
        let expected: Vec<_> = [(DOCUMENT.to_owned(), digests.yaml_sha256)].into_iter().chain(raw).collect();

        let mut verdict = Verdict::default();
        for path in self.json_files(RAW).into_iter().map(|name| format!("{RAW}/{name}")) {
            if !expected.iter().any(|(known, _)| *known == path) {
                verdict.damaged.push((path, "the last run did not write it".to_owned()));
            }
        }
        for (path, digest) in expected {
            match self.read(&path) {
                Ok(bytes) if sha256(&bytes) == digest => verdict.intact.push(path),
                Ok(_) => verdict.damaged.push((path, "it was changed after it was written".to_owned())),
                Err(error) => verdict.damaged.push((path, format!("it cannot be read: {error}"))),
            }
        }
        verdict
    }

    fn newest_digests(&self) -> Result<Digests, (String, String)> {
        let name = self.records().pop().ok_or_else(|| (RUNS.to_owned(), "it holds no audit record".to_owned()))?;
        let path = format!("{RUNS}/{name}");
        let parsed = self.read(&path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
        parsed.map_err(|error| (path, format!("it is not a whole audit record: {error}")))
    }
}
