//! Holds what is the same for every repository, and starts a run on each.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::Arc;

use codegenie_base::parallel::Turns;
use codegenie_base::{Result, clock};
use codegenie_config::{CachePart, Catalogs, Config};
use codegenie_document::Ecosystems;
use codegenie_output::OutputFolder;
use codegenie_repo::{Repo, Root};
use codegenie_sanitize::{Sanitizer, Shapes};

use crate::answers::Sources;
use crate::cache::{HOST_BUILD, Results};
use crate::grants::granted;
use crate::listing::{Listing, ScanOptions};
use crate::manifest::Manifest;
use crate::memo::Memo;
use crate::not_read::{self, NotRead};
use crate::plan::{Planned, Selection, plan};
use crate::probe::{ProbeSet, Rejection};
use crate::repo_run::RepoRun;
use crate::run::Earlier;
use crate::schedule::Schedule;
use crate::tools::{KnownVersions, Tools};

/// A set of probes and the user's settings, ready for any number of repositories.
pub struct Gatherer {
    plan: Vec<Arc<Planned>>,
    rejected: Vec<Rejection>,
    catalogs: Arc<Catalogs>,
    shapes: Arc<Shapes>,
    not_read: Arc<not_read::Rules>,
    config: Config,
    fixed_time: Option<jiff::Timestamp>,
    /// One for each probe that may run at once.
    turns: Turns,
    versions: Arc<KnownVersions>,
}

/// How to scan one of the two states that `diff` compares.
#[derive(Clone, Copy, Default)]
pub struct SideOptions<'a> {
    /// Whether it is a folder that may have been unpacked from a stranger's change.
    pub is_unpacked: bool,
    /// Whether what a sparse checkout lacks is read from git's objects, so that it doesn't seem removed.
    pub completes_sparse_checkout: bool,
    /// The state that it is compared with. Its results stand where they still hold, and such a folder gets its ignore rules.
    pub base: Option<&'a RepoRun>,
    /// Whether the marks of different secrets are to differ. The result must then not be written.
    pub tells_secrets_apart: bool,
}

impl SideOptions<'_> {
    fn list(self, listing: Listing) -> Result<Repo> {
        let trusted = listing.options.trusted;
        let repo =
            if self.is_unpacked { listing.finish_unpacked(self.base.map(RepoRun::repo)) } else { listing.finish() }?;
        Ok(if self.completes_sparse_checkout { repo.completed(trusted)? } else { repo })
    }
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
        let not_read = not_read::Rules::new(&catalogs, Arc::clone(&sensitive))?;
        Ok(Self {
            plan: plan(probes.usable, &probes.absent, selection, &config, &sensitive, &not_read.ecosystems)?,
            rejected: probes.rejected,
            shapes: Arc::new(Shapes::new(&catalogs)?),
            not_read: Arc::new(not_read),
            catalogs: Arc::new(catalogs),
            turns: Turns::new(config.jobs()),
            versions: Arc::default(),
            config,
            fixed_time: clock::fixed_time()?,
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
        self.gather_side(Listing::new(root, options, &self.config, None)?, SideOptions::default())
    }

    /// Runs the probes, and writes to `out` or else into the repository, which the user called `shown`.
    pub fn gather_and_write(&self, listing: Listing, shown: &Path, out: Option<&Path>) -> Result<Written> {
        let names = self.manifests().map(|manifest| &manifest.name);
        let folder = match out {
            Some(folder) => OutputFolder::create_named(folder, &listing.root, names)?,
            None => OutputFolder::create_default(&listing.root, shown)?,
        };
        let run = self.gather_side(listing, SideOptions::default())?;
        folder.write(&run.output(), self.config.audit_records)?;
        Ok(Written { run, folder })
    }

    /// Like [`Self::gather`], for a comparison.
    pub fn gather_side(&self, listing: Listing, side: SideOptions<'_>) -> Result<RepoRun> {
        let root = &listing.root;
        let run_id = format!("{:016x}", RandomState::new().hash_one(()));
        let _span = tracing::info_span!("gather", run_id).entered();
        self.catalogs.trace();
        let home = std::env::home_dir();
        let own_paths = [Some(root.path()), home.as_deref()].into_iter().flatten();
        let sanitizer = Sanitizer::new(Arc::clone(&self.shapes), own_paths).tagging(side.tells_secrets_apart);
        let untrusted = if listing.options.trusted { &[] } else { std::slice::from_ref(root) };
        let cache =
            self.config.open_cache(CachePart::Results, untrusted, |all| Results::open(all, root, &sanitizer))?;
        let runs = side.base.map_or(&[][..], |base| base.runs_under(&sanitizer));

        let first_names = root.first_names();
        let seems_to_apply =
            |one: &Planned| one.selected && first_names.iter().any(|name| one.applies_when.is_match(name));
        let notes = cache.as_ref().map(|cache| cache.notes.clone());
        let tools = self.config.exec.then(|| Arc::new(Tools::new(root.clone(), Arc::clone(&self.versions), notes)));
        // A program takes longer to start than the files do to list.
        self.start_tools(tools.as_ref(), seems_to_apply);

        let has_results = !runs.is_empty() || cache.as_ref().is_some_and(|cache| !cache.is_empty());
        let is_likely = |one: &Planned| !has_results && !one.manifest().follows_graphs() && seems_to_apply(one);
        let schedule = Schedule::new(&self.plan, Earlier { cache: cache.as_ref(), runs }, is_likely);
        let (sources, runs) = schedule.run_all(&self.turns, || {
            let repo = side.list(listing)?;
            let sources = Sources {
                listing: blake3::hash(repo.files().join("\0").as_bytes()).to_hex().to_string(),
                repo,
                catalogs: Arc::clone(&self.catalogs),
                sanitizer,
                memo: Memo::default(),
                not_read: NotRead::new(Arc::clone(&self.not_read)),
                tools,
            };
            self.start_tools(sources.tools.as_ref(), |planned| sources.calls_for(planned));
            Ok(Arc::new(sources))
        })?;
        let generated_at = self.fixed_time.unwrap_or_else(jiff::Timestamp::now);
        Ok(RepoRun::assemble(run_id, generated_at, sources, runs, &self.rejected))
    }

    fn start_tools(&self, tools: Option<&Arc<Tools>>, applies: impl Fn(&Planned) -> bool) {
        let Some(tools) = tools else { return };
        for planned in self.plan.iter().filter(|planned| !planned.manifest().tools.is_empty() && applies(planned)) {
            tools.start(&planned.manifest().tools);
        }
    }
}
