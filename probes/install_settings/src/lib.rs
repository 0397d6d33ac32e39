//! Finds the settings that say where packages come from, and what may run when they are installed.
//!
//! Some of these files hold tokens. Only the names of settings and addresses without credentials leave this probe.

mod address;
mod catalog;
mod composer;
mod definitions;
mod effects;
mod files;
mod formats;
mod named_files;
mod recorder;
mod references;
mod replacements;
mod rules;
mod search;
#[cfg(test)]
mod tests;
mod variables;
mod words;

use std::collections::BTreeSet;

use codegenie_probe_common::{fixtures, optional};
use codegenie_sdk::{Host, Manifest, NoSlice, Probe, Report, Result, caps};

use crate::catalog::Catalog;
use crate::recorder::Recorder;
use crate::references::References;

/// The probe.
pub struct InstallSettings;

impl Probe for InstallSettings {
    type Slice = NoSlice;

    fn manifest() -> Manifest {
        let manifest = Manifest::new("install_settings", env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .applies_when(files::GLOBS)
            .reads(files::READS)
            .catalogs(&[catalog::NAME, fixtures::CATALOG]);
        rules::declare(manifest)
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<NoSlice> {
        let catalog = Catalog::load(host)?;
        let mut pending = files::find(host)?;
        let mut seen: BTreeSet<_> = pending.iter().cloned().collect();
        let mut references = References::default();
        while let Some((file, format)) = pending.pop() {
            let text = optional(host.read_text(&file, caps::FILE));
            let Some(text) = report.accept(format.subject(), &file, text).flatten() else { continue };
            let mut recorder = Recorder::new(&file, &catalog, &mut references);
            let read = formats::read(format, &text, &mut recorder);
            let recorded = recorder.finish(report);
            report.accept(format.subject(), &file, read.and(recorded));
            pending.extend(references.includes.drain(..).filter(|included| seen.insert(included.clone())));
        }
        definitions::report(host, report, &catalog, &seen, &references.variables);
        named_files::report(host, report, references.named_files)?;
        Ok(NoSlice {})
    }
}
