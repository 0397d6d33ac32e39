//! Finds the outside probes of a run: the installed, the configured and the named.

use std::path::PathBuf;
use std::sync::Arc;

use codegenie_base::{Error, Result};
use codegenie_config::Config;
use codegenie_config::folders::refuse_inside;
use codegenie_document::{Digest, ProbeName};
use codegenie_gather::{Probe, ProbeSet, Rejection};
use codegenie_repo::Root;

use crate::compiler::Compiler;
use crate::file::{ComponentFile, Source};
use crate::installed::Installed;
use crate::loader::Loader;

/// Adds the installed probes, those in the configuration, and `named`. One whose name is in
/// `skipped` may be broken, so that it can't stop a run that has no use for it.
pub fn add_outside(
    probes: &mut ProbeSet,
    named: &[Source],
    skipped: &[String],
    config: &Config,
    compiler: Compiler,
    untrusted: &[Root],
) -> Result<()> {
    let installed = Installed::for_user().map_or(Ok(Vec::new()), |installed| installed.list())?;
    installed.iter().try_for_each(|source| refuse_inside(untrusted, &source.file, "the installed probe"))?;
    let sources = [installed, configured(config)?, named.to_vec()].concat();
    if sources.is_empty() {
        return Ok(());
    }
    let loader = Loader::new(config, compiler, untrusted)?;
    for source in sources {
        let is_skipped = source.name.as_ref().is_some_and(|name| skipped.iter().any(|skip| skip == name.as_str()));
        match load(&loader, &source, config, untrusted) {
            Ok(Ok(probe)) => add(probes, probe)?,
            _ if is_skipped => probes.absent.extend(source.name),
            Ok(Err(rejection)) => {
                probes.absent.extend(source.name.clone());
                probes.rejected.push(Rejection { name: source.name, ..rejection });
            }
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// A probe gets the grants of its name, so one never silently takes another's place.
fn add(probes: &mut ProbeSet, probe: Probe) -> Result<()> {
    let name = &probe.manifest().name;
    match probes.usable.iter().find(|other| other.manifest().name == *name) {
        None => probes.usable.push(probe),
        Some(other) if other.digest() == probe.digest() => {}
        Some(_) => {
            let error = Error::failed(format!("two different probes are named `{name}`"));
            return Err(error.hint("`codegenie probe list` shows which are installed or configured"));
        }
    }
    Ok(())
}

fn load(
    loader: &Arc<Loader>,
    source: &Source,
    config: &Config,
    untrusted: &[Root],
) -> Result<Result<Probe, Rejection>> {
    let file = ComponentFile::read(source)?;
    let is_pinned =
        source.pin.is_some() || config.probes.values().any(|own| own.digest.as_ref() == Some(file.digest()));
    if !is_pinned {
        let hint = "pin it as `FILE@sha256:…`, or pass `--trust-repo` if the repository is your own";
        refuse_inside(untrusted, &source.file, "the probe").map_err(|error| error.hint(hint))?;
    }
    let loaded = loader.load(&file)?;
    if let Ok(probe) = &loaded {
        let name = &probe.manifest().name;
        file.check_pin(config.probes.get(name.as_str()).and_then(|own| own.digest.as_ref()))?;
        if let Some(expected) = source.name.as_ref().filter(|expected| *expected != name) {
            let error = Error::failed(format!("`{}` is the probe `{name}`, not `{expected}`", source.file.display()));
            return Err(error.hint(format!("list it under `probes.{name}`")));
        }
    }
    Ok(loaded)
}

/// The probes that the configuration names a file for.
pub fn configured(config: &Config) -> Result<Vec<Source>> {
    let source = |name: &String, file: &PathBuf, pin: &Option<Digest>| {
        let name = ProbeName::try_from(name.clone())
            .map_err(|cause| Error::failed(format!("in your configuration, {cause}")))?;
        if pin.is_none() {
            let error = Error::failed(format!("`probes.{name}` in your configuration has a `file` and no `digest`"));
            return Err(error.hint(format!("`codegenie probe inspect {}` shows it", file.display())));
        }
        Ok(Source { file: file.clone(), pin: pin.clone(), name: Some(name) })
    };
    config.probes.iter().filter_map(|(name, own)| Some(source(name, own.file.as_ref()?, &own.digest))).collect()
}
