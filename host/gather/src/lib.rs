//! Runs probes over a repository, and writes what they found.
//!
//! The host owns everything around a probe: what it may read, when its last result still holds,
//! whether its output is well formed, and what must be kept out of that output. It parses no file
//! of the repository other than JSON, and uses no network.

mod answers;
mod cache;
mod catalog_check;
mod catalogs;
mod config;
mod document;
mod error;
mod facts;
mod findings;
mod gathered;
mod grants;
mod json_text;
mod manifest;
mod memo;
mod names;
pub mod output;
pub mod outside;
mod plan;
mod probe;
pub mod programs;
mod published_schema;
mod recorder;
mod run;
mod sanitize;
mod schedule;
mod schema;
mod tools;
mod validate;

use std::hash::{BuildHasher, RandomState};

use std::sync::Arc;

use codegenie_repo::{Globs, Repo, Revision, Root};

pub use cache::{Cache, TEMPORARY_PREFIX, Tally, UNUSED_DAYS, create_private};
pub use config::{Config, ImplementConfig, ProbeConfig, ResearchConfig, refuse_inside};
pub use document::{Confidence, Diagnostic, Document, ProbeStatus, RepoIdentity, SCHEMA_VERSION, Severity, Status};
pub use error::{Error, ErrorKind, Result};
pub use facts::Facts;
pub use gathered::{Gathered, fixed_time};
pub use grants::withheld_reads;
pub use manifest::{LimitChanges, Manifest};
pub use names::{DiagnosticId, Digest, ProbeName, sha256};
pub use plan::Selection;
pub use probe::Probe;
pub use published_schema::document_schema;
pub use run::ProbeRun;
pub use sanitize::Redactor;

use answers::Sources;
use catalogs::Catalogs;
use plan::Planned;
use sanitize::{Sanitizer, Shapes};

/// A set of probes and the user's settings, ready for any number of repositories.
pub struct Gatherer {
    plan: Vec<Arc<Planned>>,
    rejected: Vec<outside::Rejection>,
    catalogs: Arc<Catalogs>,
    shapes: Arc<Shapes>,
    config: Config,
    fixed_time: Option<jiff::Timestamp>,
    runtime: tokio::runtime::Runtime,
    /// One for each probe that may run at once.
    turns: Arc<tokio::sync::Semaphore>,
}

/// How to treat one repository.
#[derive(Clone, Debug, Default)]
pub struct Treatment {
    /// Whether it is the user's own, so that the cache may lie in it.
    pub trusted: bool,
    /// The commit to read, in place of the folder as it is.
    pub revision: Option<String>,
    /// More globs to leave out of its file set.
    pub exclude: Vec<String>,
}

impl Gatherer {
    /// Checks the probes and settings against each other.
    pub fn new(probes: outside::Probes, selection: &Selection, config: Config) -> Result<Self> {
        let catalogs = Catalogs::with(&config.catalogs)?;

        Ok(Self {
            plan: plan::plan(
                probes.usable,
                &probes.absent,
                selection,
                &config,
                &catalogs.entries("sensitive_files")?.into(),
            )?,
            rejected: probes.rejected,
            shapes: Arc::new(Shapes::new(&catalogs, !config.catalogs.is_empty())?),
            catalogs: Arc::new(catalogs),
            turns: Arc::new(tokio::sync::Semaphore::new(config.jobs())),
            config,
            fixed_time: gathered::fixed_time()?,
            runtime: runtime()?,
        })
    }

    /// The manifest of every probe, selected or not.
    pub fn manifests(&self) -> impl Iterator<Item = &Manifest> {
        self.plan.iter().map(|planned| planned.manifest())
    }

    /// Runs the probes. It writes to the cache, and nowhere else.
    pub fn gather(&self, root: Root, treatment: &Treatment) -> Result<Gathered> {
        let run_id = format!("{:016x}", RandomState::new().hash_one(()));
        let _span = tracing::info_span!("gather", run_id).entered();
        self.catalogs.trace();
        let tools = self.config.exec.then(|| self.early_tools(&root));

        let (cache, is_empty) = self.cache_for(if treatment.trusted { &[] } else { std::slice::from_ref(&root) })?;
        if is_empty {
            self.warm_up();
        }
        let home = std::env::home_dir();
        let sanitizer =
            Sanitizer::new(Arc::clone(&self.shapes), [Some(root.path()), home.as_deref()].into_iter().flatten());
        let exclude = self.exclusions(&root, treatment)?;
        let revision = treatment.revision.as_deref().map(|name| Revision { name, trusted: treatment.trusted });
        let repo = Repo::list(root, revision, exclude)?;
        let sources = Arc::new(Sources {
            repo,
            catalogs: Arc::clone(&self.catalogs),
            sanitizer,
            memo: memo::Memo::default(),
            tools,
        });

        let runs = self.runtime.block_on(schedule::run_all(&self.plan, &sources, cache.as_ref(), &self.turns));
        Ok(Gathered::assemble(
            run_id,
            self.fixed_time.unwrap_or_else(jiff::Timestamp::now),
            &sources,
            runs,
            &self.rejected,
        ))
    }

    /// How many probes run at once, over all repositories.
    pub fn jobs(&self) -> usize {
        self.config.jobs()
    }

    /// A cache that the user named must be usable. The default one is a convenience. Also says
    /// whether it is sure to hold nothing.
    fn cache_for(&self, untrusted: &[Root]) -> Result<(Option<Cache>, bool)> {
        let Some(folder) = self.config.cache_folder().filter(|_| self.config.cache) else { return Ok((None, true)) };
        let cache = Cache::at(&folder);
        let unwritable = |error| Error::failed(format!("cannot use `{}` as the cache: {error}", folder.display()));
        match config::refuse_inside(untrusted, &cache.results, "the cache")
            .and_then(|()| cache.prepare().map_err(unwritable))
        {
            Ok(is_new) => Ok((Some(cache), is_new)),
            Err(error) if self.config.cache_dir.is_some() => Err(error),
            Err(_) => {
                tracing::info!(event = "cache.disabled");
                Ok((None, true))
            }
        }
    }

    /// Starts the programs that will surely be asked, since they take longer than the listing.
    fn early_tools(&self, root: &Root) -> Arc<tools::Tools> {
        let (tools, _runtime) = (Arc::new(tools::Tools::default()), self.runtime.enter());
        let asking = self.plan.iter().filter(|planned| planned.selected && !planned.manifest().tools.is_empty());
        asking
            .filter(|planned| root.shows(&planned.applies_when))
            .for_each(|planned| tools.start(&planned.manifest().tools, root));
        tools
    }

    /// The run will end with its bulkiest probe, so that is made ready while the files are being listed.
    fn warm_up(&self) {
        let is_bulky = |planned: &&Arc<Planned>| {
            planned.selected && planned.manifest().name.is_built_in() && planned.manifest().raw_schema.is_some()
        };
        if let Some(planned) = self.plan.iter().find(is_bulky).filter(|planned| !planned.probe.is_loaded()).cloned() {
            std::thread::spawn(move || planned.probe.component().is_ok() && planned.probe.schemas().is_ok());
        }
    }

    fn exclusions(&self, root: &Root, treatment: &Treatment) -> Result<Globs> {
        // People write a folder as their shell completes it.
        let written = self.config.exclude.iter().chain(&treatment.exclude);
        let mut globs: Vec<String> =
            written.map(|glob| glob.trim_start_matches("./").trim_end_matches('/').to_owned()).collect();
        let own_cache = self.config.cache_folder().and_then(|folder| root.relative(&Cache::at(&folder).results));
        globs.extend(own_cache.map(|results| Globs::escape(&results.to_string_lossy())));
        Globs::new(&globs).map_err(|error| Error::usage(format!("cannot exclude that: {error}")))
    }
}

fn runtime() -> Result<tokio::runtime::Runtime> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
    runtime.map_err(|error| Error::failed(format!("cannot start the scheduler: {error}")))
}
