//! Turns the flags into a [`Gatherer`], for every command that scans.

use std::any::Any;
use std::path::Path;

use codegenie_gather::outside::{Compiler, Probes};
use codegenie_gather::{Config, Gatherer, Result, Selection};
use codegenie_repo::Root;

use crate::arguments::{COMPILE, Global, Scan};
use crate::terminal;

pub(crate) const COMPILER: Compiler = Compiler { subcommand: COMPILE, announce };

fn announce(file: &Path) -> Box<dyn Any> {
    tracing::info!(event = "probe.compile");
    Box::new(terminal::spinner(&format!("Compiling {}, which is needed only once", file.display())))
}

/// The user's file, then the environment and the flags, which clap has already merged.
pub(crate) fn gatherer(global: &Global, scan: &Scan, roots: &[Root]) -> Result<Gatherer> {
    let untrusted = if scan.trust_repo { &[] } else { roots };
    let mut config = Config::load(global.config.as_deref(), untrusted)?;
    config.cache &= !scan.no_cache;
    config.exec &= !scan.no_exec;
    config.cache_dir = scan.cache_dir.clone().or(config.cache_dir);
    config.jobs = scan.jobs.or(config.jobs);
    config.exclude.extend(scan.exclude.iter().cloned());

    let mut probes = Probes::from(codegenie_builtins::probes()?);
    probes.add_outside(&scan.probe, &scan.skip, &config, COMPILER, untrusted)?;
    Gatherer::new(probes, &Selection { only: scan.only.clone(), skip: scan.skip.clone() }, config)
}
