//! Turns the flags into a [`Gatherer`], for every command that scans.

use std::any::Any;
use std::path::Path;

use codegenie_base::Result;
use codegenie_config::{Catalogs, Config};
use codegenie_document::Snapshot;
use codegenie_gather::{Gatherer, ProbeSet, ScanOptions, Selection};
use codegenie_loader::{Compiler, add_outside};
use codegenie_output::OutputFolder;
use codegenie_repo::Root;

use crate::arguments::{COMPILE, Global, Scan};
use crate::terminal;

pub(crate) const COMPILER: Compiler = Compiler { subcommand: COMPILE, announce };

fn announce(file: &Path) -> Box<dyn Any> {
    tracing::info!(event = "probe.compile");
    Box::new(terminal::spinner(&format!("Compiling {}, which is needed only once", file.display())))
}

/// The folders that may have no say in the settings.
pub(crate) fn untrusted<'a>(scan: &Scan, roots: &'a [Root]) -> &'a [Root] {
    if scan.trust_repo { &[] } else { roots }
}

/// The user's file, then the environment and the flags, which clap has already merged.
pub(crate) fn config(global: &Global, scan: &Scan, roots: &[Root]) -> Result<Config> {
    let mut config = Config::load(global.config.as_deref(), untrusted(scan, roots))?;
    config.cache &= !scan.no_cache;
    config.exec &= !scan.no_exec;
    config.cache_dir = scan.cache_dir.clone().or(config.cache_dir);
    config.jobs = scan.jobs.or(config.jobs);
    config.exclude.extend(scan.exclude.iter().cloned());

    Ok(config)
}

pub(crate) fn gatherer(global: &Global, scan: &Scan, roots: &[Root]) -> Result<Gatherer> {
    gatherer_with(config(global, scan, roots)?, scan, roots)
}

pub(crate) fn gatherer_with(config: Config, scan: &Scan, roots: &[Root]) -> Result<Gatherer> {
    let mut probes = ProbeSet::from(codegenie_builtins::probes()?);
    add_outside(&mut probes, &scan.probe, &scan.skip, &config, COMPILER, untrusted(scan, roots))?;
    Gatherer::new(probes, &Selection { only: scan.only.clone(), skip: scan.skip.clone() }, config)
}

pub(crate) fn options(scan: &Scan, revision: Option<&str>) -> ScanOptions {
    ScanOptions { trusted: scan.trust_repo, revision: revision.map(str::to_owned), ..ScanOptions::default() }
}

/// What an earlier gather wrote into `context`, or else what one finds in `repo` now, with nothing written there.
pub(crate) fn snapshot(global: &Global, scan: &Scan, repo: &Path, context: Option<&Path>) -> Result<Snapshot> {
    if let Some(folder) = context {
        let catalogs = Catalogs::with(&config(global, scan, &[])?.catalogs)?;
        return OutputFolder::open(folder)?.snapshot(catalogs.ecosystems()?);
    }
    let root = Root::open(repo)?;
    gatherer(global, scan, std::slice::from_ref(&root))?.gather(root, &options(scan, None))?.snapshot()
}
