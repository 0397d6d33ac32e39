//! Stores probe results by the questions that produced them. Never opens the scanned repository.
//!
//! An entry is `results/<host build>/<repository>/<key>`. A key starts with its slot, which is one component under one
//! set of limits, and holds a few results so that switching branches still hits. Any failure here is a miss: the cache
//! can make a run faster, and nothing else.

mod upkeep;

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use codegenie_base::digest::is_hex;
use codegenie_base::files::{Entry, create_private, list};
use codegenie_repo::Root;
use codegenie_sanitize::Sanitizer;
pub use upkeep::{Cache, Tally, UNUSED_DAYS};

use crate::answers::{Answers, Transcript};
use crate::cache_entry::{self, note_failure};
use crate::notes::Notes;
use crate::result::ProbeResult;
use crate::sanitized::Sanitized;

pub(crate) const HOST_BUILD: &str = env!("CODEGENIE_HOST_BUILD");
const KEPT_PER_SLOT: usize = 4;
/// Of a key's 64 digits.
const SLOT_DIGITS: usize = 16;

/// This build's results for one repository.
pub(crate) struct Results {
    folder: PathBuf,
    /// As the run began, the most recently used first.
    entries: Vec<Entry>,
    /// For what holds in every repository.
    pub(crate) notes: Notes,
}

impl Results {
    /// Makes the build's folder, to learn whether the cache can be used.
    pub(crate) fn open(all_builds: PathBuf, root: &Root, sanitizer: &Sanitizer) -> io::Result<Self> {
        let build = all_builds.join(HOST_BUILD);
        if !build.is_dir() {
            create_private(&build)?;
        }
        let name = blake3::keyed_hash(sanitizer.fingerprint().as_bytes(), root.path().as_os_str().as_encoded_bytes());
        let folder = build.join(&name.to_hex()[..32]);
        let mut entries = list(&folder, |name| is_hex(name, 64)).unwrap_or_default();
        entries.retain(|entry| entry.is_file);
        Ok(Self { folder, entries, notes: Notes(build.join("0".repeat(32))) })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}

/// The results of one component on one repository.
pub(crate) struct Slot {
    identity: blake3::Hash,
    /// None when running without a cache.
    folder: Option<PathBuf>,
    /// Each with when it was used, the most recent first.
    entries: Vec<(PathBuf, SystemTime)>,
}

/// A result that still holds.
pub(crate) struct Stored {
    pub(crate) key: String,
    pub(crate) transcript: Transcript,
    pub(crate) result: Sanitized,
}

impl Slot {
    pub(crate) fn new(cache: Option<&Results>, answers: &Answers) -> Self {
        let Answers { planned, sources, .. } = answers;
        let terms = (HOST_BUILD, planned.probe.digest(), planned.limits, sources.repo.root().path());
        let identity = blake3::keyed_hash(sources.sanitizer.fingerprint().as_bytes(), format!("{terms:?}").as_bytes());
        let digits = identity.to_hex();
        let is_own = |entry: &&Entry| {
            entry
                .path
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(&digits.as_bytes()[..SLOT_DIGITS]))
        };
        let own = cache.iter().flat_map(|cache| &cache.entries).filter(is_own);
        let entries = own.map(|entry| (entry.path.clone(), entry.used)).collect();
        Self { identity, folder: cache.map(|cache| cache.folder.clone()), entries }
    }

    pub(crate) fn is_kept(&self) -> bool {
        self.folder.is_some()
    }

    pub(crate) fn key(&self, transcript: &Transcript) -> String {
        let of_answers = blake3::keyed_hash(
            self.identity.as_bytes(),
            &serde_json::to_vec(&transcript.questions).unwrap_or_default(),
        );
        [&self.identity.to_hex()[..SLOT_DIGITS], &of_answers.to_hex()[SLOT_DIGITS..]].concat()
    }

    /// A result whose every question has the same answer today.
    pub(crate) fn find(&self, answers: &Answers) -> Option<Stored> {
        self.entries.iter().enumerate().find_map(|(rank, (file, used))| {
            let [transcript, result, slice, raw] = cache_entry::read(file, &self.identity)?;
            let transcript = serde_json::from_str::<Transcript>(&transcript).ok().filter(|all| answers.repeat(all))?;
            let [slice, raw] = [slice, raw].map(|json| (!json.is_empty()).then_some(json));
            let result = ProbeResult { slice, raw: raw.map(Arc::new), ..serde_json::from_str(&result).ok()? };
            let key = file.file_name()?.to_str()?.to_owned();
            // The time orders the slot and dates the entry for `gc`; neither needs a write on every run.
            if rank > 0 || used.elapsed().is_ok_and(|idle| idle > Duration::from_secs(3600)) {
                let _ = File::open(file).and_then(|file| file.set_modified(SystemTime::now()));
            }
            Some(Stored { key, transcript, result: Sanitized::restored(result) })
        })
    }

    pub(crate) fn store(&self, key: &str, transcript: &Transcript, result: &Sanitized) {
        note_failure(self.write(key, transcript, result));
    }

    fn write(&self, key: &str, transcript: &Transcript, result: &ProbeResult) -> io::Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let [slice, raw] = [result.slice.as_ref(), result.raw.as_deref()].map(|json| json.map_or("", String::as_str));
        cache_entry::write(
            folder,
            key,
            &self.identity,
            &[&serde_json::to_string(transcript)?, &serde_json::to_string(result)?, slice, raw],
        )?;
        for (old, _) in self.entries.iter().filter(|(file, _)| !file.ends_with(key)).skip(KEPT_PER_SLOT - 1) {
            // Another run may have been quicker.
            let _ = fs::remove_file(old);
        }
        Ok(())
    }
}
