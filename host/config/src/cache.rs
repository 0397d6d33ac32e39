//! Where the cache is, and when it may be used.

use std::io;
use std::path::{Path, PathBuf};

use codegenie_base::{Error, Result};
use codegenie_repo::Root;

use crate::folders::{self, refuse_inside};
use crate::settings::Config;

/// One of the folders in the cache.
#[derive(Clone, Copy, Debug)]
pub enum CachePart {
    /// What probes returned.
    Results,
    /// What registries told `research`, each reply in a file named by a SHA-256.
    Knowledge,
}

impl CachePart {
    /// Its folder in the cache at `cache`.
    pub fn within(self, cache: &Path) -> PathBuf {
        cache.join(match self {
            Self::Results => "results",
            Self::Knowledge => "knowledge/v1",
        })
    }
}

impl Config {
    /// The folder of the cache, if there is anywhere for one.
    pub fn cache_folder(&self) -> Option<PathBuf> {
        self.cache_dir.clone().or_else(folders::cache)
    }

    /// Calls `open` with the folder of `part`, unless the cache is off or an `untrusted` repository controls it.
    /// A cache that the user named must be usable. The default one is a convenience, and is done without.
    pub fn open_cache<T>(
        &self,
        part: CachePart,
        untrusted: &[Root],
        open: impl FnOnce(PathBuf) -> io::Result<T>,
    ) -> Result<Option<T>> {
        let Some(cache) = self.cache_folder().filter(|_| self.cache) else { return Ok(None) };
        let folder = part.within(&cache);
        let unusable = |error| Error::failed(format!("cannot use `{}` as the cache", cache.display())).because(error);
        match refuse_inside(untrusted, &folder, "the cache").and_then(|()| open(folder).map_err(unusable)) {
            Ok(opened) => Ok(Some(opened)),
            Err(error) if self.cache_dir.is_some() => Err(error),
            Err(_) => {
                tracing::info!(event = "cache.disabled");
                Ok(None)
            }
        }
    }
}
