//! `codegenie probe …`

mod card;
mod new;
mod test;

use codegenie_base::json;
use codegenie_base::{Error, Result};
use codegenie_config::Config;
use codegenie_gather::Probe;
use codegenie_loader::harness::{self, Harness};
use codegenie_loader::{ComponentFile, Installed, Loader, Source, configured};

use crate::arguments::{self, Global};
use crate::exit::Exit;
use crate::setup;
use crate::terminal::{self, BOLD, DIM, printable};

pub(crate) fn run(global: &Global, command: arguments::Probe) -> Result<Exit> {
    use arguments::Probe::{Add, Inspect, List, New, Remove, Test};
    let config = || Config::load(global.config.as_deref(), &[]);
    let said = match command {
        Inspect { file, json } => inspect(&file, json, &config()?)?,
        Add { file, digest } => add(&Source { pin: digest.or(file.pin), ..file }, &config()?)?,
        List => list(&config()?)?,
        Remove { name } => Installed::for_user()?.remove(&name).map(|()| format!("Removed {name}\n"))?,
        New { name, lang } => new::write_project(&name, lang)?,
        // The result of a test should not depend on whose machine it is.
        Test { file, dir, update } => {
            let config = if global.config.is_some() { config()? } else { Config::default() };
            let fixtures = harness::fixtures(&dir)?;
            let (_, probe) = load(&file, &config)?;
            return test::run(&Harness::new(codegenie_builtins::probes()?, probe, config)?, &fixtures, update);
        }
    };
    terminal::print_styled(&said).map(|()| Exit::Done)
}

fn load(source: &Source, config: &Config) -> Result<(ComponentFile, Probe)> {
    let file = ComponentFile::read(source)?;
    let probe = Loader::new(config, setup::COMPILER, &[])?.load(&file)?;
    Ok((file, probe.map_err(|rejection| Error::failed(format!("{:.1000}", rejection.message)))?))
}

fn inspect(source: &Source, as_json: bool, config: &Config) -> Result<String> {
    let (_, probe) = load(source, config)?;
    if as_json {
        json::pretty(&serde_json::json!({"digest": probe.digest(), "manifest": probe.manifest()}))
    } else {
        card::render(&probe, config)
    }
}

fn add(source: &Source, config: &Config) -> Result<String> {
    let (file, probe) = load(source, config)?;
    let card = card::render(&probe, config)?;
    let name = &probe.manifest().name;
    let verb = if Installed::for_user()?.add(name, &file)? { "Replaced" } else { "Installed" };
    Ok(format!("{card}\n{verb} {BOLD}{name}{BOLD:#}. Every gather runs it, until `codegenie probe remove {name}`.\n"))
}

/// Loads nothing, so that it works when a probe is broken.
fn list(config: &Config) -> Result<String> {
    let built_in = codegenie_builtins::probes()?;
    let mut rows: Vec<_> = built_in
        .iter()
        .map(|probe| (probe.manifest().name.to_string(), "built in", probe.manifest().description.clone()))
        .collect();
    let installed = Installed::for_user().map_or(Ok(Vec::new()), |installed| installed.list())?;
    for (origin, sources) in [("installed", installed), ("configured", configured(config)?)] {
        rows.extend(
            sources.into_iter().filter_map(|source| Some((source.name?.to_string(), origin, source.pin?.to_string()))),
        );
    }
    let width = rows.iter().map(|(name, ..)| name.len()).max().unwrap_or(0);
    Ok(rows
        .iter()
        .map(|(name, origin, about)| format!("{name:width$}  {origin:10}  {DIM}{}{DIM:#}\n", printable(about)))
        .collect())
}
