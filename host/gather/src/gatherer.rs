//! Holds what is the same for every repository, and starts a run on each.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::Arc;

use codegenie_base::{Error, Result, clock};
use codegenie_config::{CachePart, Catalogs, Config};
use codegenie_document::Ecosystems;
use codegenie_output::OutputFolder;
use codegenie_repo::{Globs, Repo, Revision, Root};
use codegenie_sanitize::{Sanitizer, Shapes};

use crate::answers::Sources;
use crate::cache::{HOST_BUILD, Results};
use crate::grants::granted;
use crate::manifest::Manifest;
use crate::memo::Memo;
use crate::not_read::{self, NotRead};
use crate::plan::{Planned, Selection, plan};
use crate::probe::{ProbeSet, Rejection};
use crate::repo_run::RepoRun;
use crate::schedule;
use crate::tools::Tools;

/// A set of probes and the user's settings, ready for any number of repositories.
pub struct Gatherer {
    plan: Vec<Arc<Planned>>,
    rejected: Vec<Rejection>,
    catalogs: Arc<Catalogs>,
    shapes: Arc<Shapes>,
    not_read: Arc<not_read::Rules>,
    config: Config,
    fixed_time: Option<jiff::Timestamp>,
    runtime: tokio::runtime::Runtime,
    /// One for each probe that may run at once.
    turns: Arc<tokio::sync::Semaphore>,
}

/// How to scan one repository.
#[derive(Clone, Debug, Default)]
pub struct ScanOptions {
    /// Whether it is the user's own, so that the cache may lie in it.
    pub trusted: bool,
    /// The commit to read, in place of the folder as it is.
    pub revision: Option<String>,
    /// More globs to leave out of its file set.
    pub exclude: Vec<String>,
    /// Whether to warn of the files that are excluded, for a reader who doesn't know the settings.
    pub notes_exclusions: bool,
}

/// How to scan one of the two states that `diff` compares.
#[derive(Clone, Copy, Default)]
pub struct SideOptions<'a> {
    /// Whether it is a folder that may have been unpacked from a stranger's change.
    pub is_unpacked: bool,
    /// Whether what a sparse checkout lacks is read from git's objects, so that it doesn't seem removed.
    pub completes_sparse_checkout: bool,
    /// The state that it is compared with, whose ignore rules such a folder then gets.
    pub base: Option<&'a RepoRun>,
    /// Whether the marks of different secrets are to differ. The result must then not be written.
    pub tells_secrets_apart: bool,
}

/// A run whose output has been written.
pub struct Written {
    /// The run.
    pub run: RepoRun,
    /// Where its output is.
    pub folder: OutputFolder,
}

impl Gatherer {
    /// Checks the probes and settings against each other.
    pub fn new(probes: ProbeSet, selection: &Selection, config: Config) -> Result<Self> {
        let catalogs = Catalogs::with(&config.catalogs)?;
        let sensitive = catalogs.entries("sensitive_files")?.into();
        Ok(Self {
            plan: plan(probes.usable, &probes.absent, selection, &config, &sensitive, &*catalogs.ecosystems()?)?,
            rejected: probes.rejected,
            shapes: Arc::new(Shapes::new(&catalogs)?),
            not_read: Arc::new(not_read::Rules::new(&catalogs, sensitive)?),
            catalogs: Arc::new(catalogs),
            turns: Arc::new(tokio::sync::Semaphore::new(config.jobs())),
            config,
            fixed_time: clock::fixed_time()?,
            runtime: schedule::runtime()?,
        })
    }

    /// The manifest of every probe, selected or not.
    pub fn manifests(&self) -> impl Iterator<Item = &Manifest> {
        self.plan.iter().map(|planned| planned.manifest())
    }

    /// The `ecosystems` catalog, with the user's rows.
    pub fn ecosystems(&self) -> Arc<Ecosystems> {
        Arc::clone(&self.not_read.ecosystems)
    }

    /// Every catalog, with the user's entries.
    pub fn catalogs(&self) -> &Catalogs {
        &self.catalogs
    }

    /// The user's settings.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The same text for as long as the same files would give the same facts.
    pub fn fingerprint(&self) -> String {
        let probes = self.plan.iter().map(|planned| {
            let grants = granted(planned.manifest(), &self.config);
            (planned.probe.digest(), planned.selected, planned.limits, &planned.config, grants)
        });
        let rejected: Vec<_> = self.rejected.iter().map(|one| (&one.name, one.id)).collect();
        let terms = (HOST_BUILD, probes.collect::<Vec<_>>(), rejected, &self.catalogs, &self.config.exclude);
        blake3::hash(format!("{terms:?}").as_bytes()).to_hex().to_string()
    }

    /// Runs the probes. It writes to the cache, and nowhere else.
    pub fn gather(&self, root: Root, options: &ScanOptions) -> Result<RepoRun> {
        self.gather_side(root, options, SideOptions::default())
    }

    /// Like [`Self::gather`], for a comparison.
    pub fn gather_side(&self, root: Root, options: &ScanOptions, side: SideOptions<'_>) -> Result<RepoRun> {
        let run_id = format!("{:016x}", RandomState::new().hash_one(()));
        let _span = tracing::info_span!("gather", run_id).entered();
        self.catalogs.trace();
        let tools = self.config.exec.then(|| self.early_tools(&root));

        let untrusted = if options.trusted { &[] } else { std::slice::from_ref(&root) };
        let cache = self.config.open_cache(CachePart::Results, untrusted, Results::open)?;
        if cache.as_ref().is_none_or(|cache| cache.is_new) {
            self.warm_up(&root);
        }
        let home = std::env::home_dir();
        let own_paths = [Some(root.path()), home.as_deref()].into_iter().flatten();
        let sanitizer = Sanitizer::new(Arc::clone(&self.shapes), own_paths).tagging(side.tells_secrets_apart);
        let exclude = self.exclusions(&root, options)?;
        let revision = options.revision.as_deref().map(|name| Revision { name, trusted: options.trusted });
        let repo = if side.is_unpacked {
            Repo::list_unpacked(root, side.base.map(RepoRun::repo), exclude)?
        } else {
            Repo::list(root, revision, exclude)?
        };
        let repo = if side.completes_sparse_checkout { repo.completed(options.trusted)? } else { repo };
        let has_exclusions = options.notes_exclusions && !self.config.exclude.is_empty();
        let repo = if has_exclusions { repo.noting_exclusions(revision)? } else { repo };
        let sources = Arc::new(Sources {
            repo,
            catalogs: Arc::clone(&self.catalogs),
            sanitizer,
            memo: Memo::default(),
            not_read: NotRead::new(Arc::clone(&self.not_read)),
            tools,
        });

        let runs = self.runtime.block_on(schedule::run_all(&self.plan, &sources, cache.as_ref(), &self.turns));
        let generated_at = self.fixed_time.unwrap_or_else(jiff::Timestamp::now);
        Ok(RepoRun::assemble(run_id, generated_at, sources, runs, &self.rejected))
    }

    /// Runs the probes, and writes to `out` or else into the repository, which the user called `shown`.
    pub fn gather_and_write(
        &self,
        root: Root,
        shown: &Path,
        out: Option<&Path>,
        options: &ScanOptions,
    ) -> Result<Written> {
        let folder = match out {
            Some(folder) => OutputFolder::create_named(folder, &root, self.manifests().map(|manifest| &manifest.name))?,
            None => OutputFolder::create_default(&root, shown)?,
        };
        let mut options = options.clone();
        options.exclude.extend(folder.own_files(&root));
        let run = self.gather(root, &options)?;
        folder.write(&run.output(), self.config.audit_records)?;
        Ok(Written { run, folder })
    }

    /// Starts the programs that will surely be asked, since they take longer than the listing.
    fn early_tools(&self, root: &Root) -> Arc<Tools> {
        let _runtime = self.runtime.enter();
        let tools = Arc::new(Tools::default());
        let asking = self.plan.iter().filter(|planned| planned.selected && !planned.manifest().tools.is_empty());
        for planned in asking.filter(|planned| root.shows(&planned.applies_when)) {
            tools.start(&planned.manifest().tools, root);
        }
        tools
    }

    /// The run will end with its bulkiest probe, so the likeliest is made ready while the files are being listed.
    fn warm_up(&self, root: &Root) {
        let is_candidate = |planned: &&Arc<Planned>| {
            planned.selected && planned.manifest().name.is_built_in() && planned.bulky_graph.is_some()
        };
        let mut candidates: Vec<Arc<Planned>> = self.plan.iter().filter(is_candidate).cloned().collect();
        if candidates.iter().any(|planned| planned.probe.is_loaded()) {
            return;
        }
        candidates.sort_by(|a, b| a.bulky_graph.cmp(&b.bulky_graph));
        let root = root.clone();
        std::thread::spawn(move || {
            if let Some(planned) = candidates.iter().find(|planned| root.shows(&planned.applies_when)) {
                planned.probe.prepare();
            }
        });
    }

    fn exclusions(&self, root: &Root, options: &ScanOptions) -> Result<Globs> {
        // People write a folder as their shell completes it.
        let written = self.config.exclude.iter().chain(&options.exclude);
        let mut globs: Vec<String> =
            written.map(|glob| glob.trim_start_matches("./").trim_end_matches('/').to_owned()).collect();
        let own_cache =
            self.config.cache_folder().and_then(|folder| root.relative(&CachePart::Results.within(&folder)));
        globs.extend(own_cache.map(|results| Globs::escape(&results.to_string_lossy())));
        Globs::new(&globs).map_err(|error| Error::usage("cannot exclude that").because(error))
    }
}
