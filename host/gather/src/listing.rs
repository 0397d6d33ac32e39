//! Which files a run is about.

use std::path::Path;
use std::thread::JoinHandle;

use codegenie_base::{Error, Result};
use codegenie_config::{CachePart, Config};
use codegenie_output::OutputFolder;
use codegenie_repo::{Globs, Repo, Revision, Root};

/// How to scan one repository.
#[derive(Clone, Debug, Default)]
pub struct ScanOptions {
    /// Whether it is the user's own, so that the cache may lie in it.
    pub trusted: bool,
    /// The commit to read, in place of the folder as it is.
    pub revision: Option<String>,
    /// Whether to warn of the files that are excluded, for a reader who doesn't know the settings.
    pub notes_exclusions: bool,
}

/// The files of one repository, which are listed when they are needed, or ahead of that.
pub struct Listing {
    pub(crate) root: Root,
    pub(crate) options: ScanOptions,
    exclude: Globs,
    ahead: Option<JoinHandle<Result<Repo>>>,
}

impl Listing {
    /// It leaves out what `config` excludes, the cache, and the output that goes to `out`.
    pub fn new(root: Root, options: &ScanOptions, config: &Config, out: Option<&Path>) -> Result<Self> {
        // People write a folder as their shell completes it.
        let written = config.exclude.iter().map(|glob| glob.trim_start_matches("./").trim_end_matches('/').to_owned());
        let own_cache = config.cache_folder().and_then(|folder| root.relative(&CachePart::Results.within(&folder)));
        let mut globs: Vec<String> = written.collect();
        let options =
            ScanOptions { notes_exclusions: options.notes_exclusions && !globs.is_empty(), ..options.clone() };
        globs.extend(own_cache.map(|results| Globs::escape(&results.to_string_lossy())));
        globs.extend(out.into_iter().flat_map(|out| OutputFolder::own_files(out, &root)));
        let exclude = Globs::new(&globs).map_err(|error| Error::usage("cannot exclude that").because(error))?;
        Ok(Self { root, options, exclude, ahead: None })
    }

    /// Starts on another thread, since setting up the probes takes about as long.
    pub fn ahead(self) -> Self {
        let copy =
            Self { root: self.root.clone(), options: self.options.clone(), exclude: self.exclude.clone(), ahead: None };
        Self { ahead: std::thread::Builder::new().spawn(|| copy.finish()).ok(), ..self }
    }

    pub(crate) fn finish(self) -> Result<Repo> {
        if let Some(thread) = self.ahead {
            return thread.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause));
        }
        let revision = self.options.revision.as_deref().map(|name| Revision { name, trusted: self.options.trusted });
        let repo = Repo::list(self.root, revision, self.exclude)?;
        Ok(if self.options.notes_exclusions { repo.noting_exclusions(revision)? } else { repo })
    }

    /// For a folder that may have been unpacked from a stranger's change to `base`.
    pub(crate) fn finish_unpacked(self, base: Option<&Repo>) -> Result<Repo> {
        Ok(Repo::list_unpacked(self.root, base, self.exclude)?)
    }
}
