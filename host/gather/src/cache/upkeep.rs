//! Counts and removes what the cache holds.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use codegenie_base::digest::is_hex;
use codegenie_base::files::{Entry, TEMPORARY_PREFIX, list};
use codegenie_config::CachePart;

use super::HOST_BUILD;

/// How long [`Cache::collect_garbage`] lets a result go unused.
pub const UNUSED_DAYS: u64 = 30;

/// The whole cache in one folder.
#[derive(Clone, Debug)]
pub struct Cache {
    results: PathBuf,
    knowledge: PathBuf,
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
            for repo in list(&build.path, |name| is_hex(name, 32))?.iter().filter(|repo| repo.is_folder) {
                sweep_folder(&repo.path, build.path.ends_with(HOST_BUILD))?;
                // These succeed only once the folder is empty.
                let _ = remove && fs::remove_dir(&repo.path).is_ok() && fs::remove_dir(&build.path).is_ok();
            }
        }
        Ok(tally)
    }
}

fn is_entry(name: &str) -> bool {
    is_hex(name, 64) || name.starts_with(TEMPORARY_PREFIX)
}
