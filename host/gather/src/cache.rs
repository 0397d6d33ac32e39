//! Stores probe results by the questions that produced them. Never opens the scanned repository.
//!
//! An entry is `results/<host build>/<slot>/<key>`. A slot is one component on one repository under
//! one set of limits, and holds a few results so that switching branches still hits. Any failure
//! here is a miss: the cache can make a run faster, and nothing else.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use codegenie_base::digest::is_hex;
use codegenie_base::files::{Entry, TEMPORARY_PREFIX, create_private, list};
use codegenie_config::CachePart;

use crate::answers::Answers;
use crate::recorder::Transcript;
use crate::result::ProbeResult;
use crate::sanitized::Sanitized;

pub(crate) const HOST_BUILD: &str = env!("CODEGENIE_HOST_BUILD");
const KEPT_PER_SLOT: usize = 4;

/// How long [`Cache::collect_garbage`] lets a result go unused.
pub const UNUSED_DAYS: u64 = 30;

/// The whole cache in one folder, for its upkeep.
#[derive(Clone, Debug)]
pub struct Cache {
    results: PathBuf,
    knowledge: PathBuf,
}

/// The folder of this build's results.
#[derive(Clone, Debug)]
pub(crate) struct Results {
    folder: PathBuf,
    /// Whether it is sure to hold nothing.
    pub(crate) is_new: bool,
}

impl Results {
    /// Makes the folder, to learn whether the cache can be used.
    pub(crate) fn open(all_builds: PathBuf) -> io::Result<Self> {
        let folder = all_builds.join(HOST_BUILD);
        let is_new = !folder.is_dir();
        if is_new {
            create_private(&folder)?;
        }
        Ok(Self { folder, is_new })
    }
}

/// A number of entries, and their size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// How many.
    pub entries: u64,
    /// How large in all.
    pub bytes: u64,
}

impl Cache {
    /// The cache in `folder`, which need not exist.
    pub fn at(folder: &Path) -> Self {
        Self { results: CachePart::Results.within(folder), knowledge: CachePart::Knowledge.within(folder) }
    }

    /// What it holds.
    pub fn size(&self) -> io::Result<Tally> {
        self.sweep(false, |_, _| true)
    }

    /// Removes what another build of codegenie stored, and what has long gone unused.
    pub fn collect_garbage(&self) -> io::Result<Tally> {
        let unused =
            |entry: &Entry| entry.used.elapsed().is_ok_and(|idle| idle > Duration::from_secs(UNUSED_DAYS * 86_400));
        self.sweep(true, |is_current, entry| !is_current || unused(entry))
    }

    /// Removes every result.
    pub fn clear(&self) -> io::Result<Tally> {
        self.sweep(true, |_, _| true)
    }

    /// Touches only names that the cache could have made, since the user may name any folder.
    fn sweep(&self, remove: bool, chosen: impl Fn(bool, &Entry) -> bool) -> io::Result<Tally> {
        let mut tally = Tally::default();
        let mut sweep_folder = |folder: &Path, is_current: bool| {
            list(folder, is_entry)?.iter().filter(|entry| chosen(is_current, entry)).try_for_each(|entry| {
                tally = Tally { entries: tally.entries + 1, bytes: tally.bytes + entry.bytes };
                if remove { fs::remove_file(&entry.path) } else { Ok(()) }
            })
        };
        sweep_folder(&self.knowledge, true)?;
        for build in list(&self.results, |name| is_hex(name, HOST_BUILD.len()))?.iter().filter(|build| build.is_folder)
        {
            for slot in list(&build.path, |name| is_hex(name, 32))?.iter().filter(|slot| slot.is_folder) {
                sweep_folder(&slot.path, build.path.ends_with(HOST_BUILD))?;
                // These succeed only once the folder is empty.
                let _ = remove && fs::remove_dir(&slot.path).is_ok() && fs::remove_dir(&build.path).is_ok();
            }
        }
        Ok(tally)
    }
}

/// The results of one component on one repository.
pub(crate) struct Slot {
    identity: blake3::Hash,
    /// None when running without a cache.
    folder: Option<PathBuf>,
}

impl Slot {
    pub(crate) fn new(cache: Option<&Results>, answers: &Answers) -> Self {
        let Answers { planned, sources, .. } = answers;
        let terms = (HOST_BUILD, planned.probe.digest(), planned.limits, sources.repo.root().path());
        let identity = blake3::keyed_hash(sources.sanitizer.fingerprint().as_bytes(), format!("{terms:?}").as_bytes());
        Self { identity, folder: cache.map(|cache| cache.folder.join(&identity.to_hex()[..32])) }
    }

    pub(crate) fn key(&self, transcript: &Transcript) -> String {
        blake3::keyed_hash(self.identity.as_bytes(), &serde_json::to_vec(transcript).unwrap_or_default())
            .to_hex()
            .to_string()
    }

    /// A result, with its key, whose every question has the same answer today.
    pub(crate) fn find(&self, answers: &Answers) -> Option<(String, Sanitized)> {
        let entries = list(self.folder.as_ref()?, |name| is_hex(name, 64)).ok()?;
        entries.iter().filter(|entry| entry.is_file).enumerate().find_map(|(rank, entry)| {
            let bytes = fs::read(&entry.path).ok()?;
            let [transcript, result, slice, raw] = self.unpack(&bytes)?;
            let transcript: Transcript = serde_json::from_str(transcript).ok()?;
            if !transcript.iter().all(|(question, digest)| answers.digest(question).to_hex().as_str() == digest) {
                return None;
            }
            // The time orders the slot and dates the entry for `gc`; neither needs a write on every run.
            if rank > 0 || entry.used.elapsed().is_ok_and(|idle| idle > Duration::from_secs(3600)) {
                let _ = File::open(&entry.path).and_then(|file| file.set_modified(SystemTime::now()));
            }
            let present = |json: &str| (!json.is_empty()).then(|| json.to_owned());
            let result = ProbeResult {
                slice: present(slice),
                raw: present(raw).map(Arc::new),
                ..serde_json::from_str(result).ok()?
            };
            Some((entry.path.file_name()?.to_str()?.to_owned(), Sanitized::restored(result)))
        })
    }

    pub(crate) fn store(&self, key: &str, transcript: &Transcript, result: &Sanitized) {
        if let Some(Err(error)) = self.folder.as_ref().map(|folder| self.write(folder, key, transcript, result)) {
            tracing::warn!(event = "cache.write_failed", cause = %error.kind());
        }
    }

    /// An entry is a checksum, then four JSON texts that each end in a NUL, which JSON can't hold.
    fn write(&self, folder: &Path, key: &str, transcript: &Transcript, result: &ProbeResult) -> io::Result<()> {
        let transcript = serde_json::to_string(transcript)?;
        let header = serde_json::to_string(result)?;
        let parts = [Some(&transcript), Some(&header), result.slice.as_ref(), result.raw.as_deref()];
        let pieces = parts.into_iter().flat_map(|part| [part.map_or("", String::as_str).as_bytes(), b"\0"]);
        let mut checksum = blake3::Hasher::new_keyed(self.identity.as_bytes());
        for piece in pieces.clone() {
            checksum.update(piece);
        }

        create_private(folder)?;
        let mut file = io::BufWriter::new(tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempfile_in(folder)?);
        file.write_all(checksum.finalize().as_bytes())?;
        pieces.into_iter().try_for_each(|piece| file.write_all(piece))?;
        file.into_inner()?.persist(folder.join(key))?;
        list(folder, is_entry)?.iter().skip(KEPT_PER_SLOT).try_for_each(|old| fs::remove_file(&old.path))
    }

    fn unpack<'a>(&self, bytes: &'a [u8]) -> Option<[&'a str; 4]> {
        let (checksum, body) = bytes.split_first_chunk::<32>()?;
        let body =
            str::from_utf8(body).ok().filter(|_| blake3::keyed_hash(self.identity.as_bytes(), body) == *checksum)?;
        body.split_terminator('\0').collect::<Vec<_>>().try_into().ok()
    }
}

fn is_entry(name: &str) -> bool {
    is_hex(name, 64) || name.starts_with(TEMPORARY_PREFIX)
}
