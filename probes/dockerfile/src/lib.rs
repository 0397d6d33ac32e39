//! Finds the images that a repository's Dockerfiles build.

mod directives;
mod graph;
mod here_documents;
mod names;
mod purposes;
mod risks;
mod rules;
mod stages;
mod syntax;
#[cfg(test)]
mod tests;

use codegenie_facts::slices::Slice;
use codegenie_facts::slices::dockerfile::{Dockerfiles, File};
use codegenie_probe_common::containers::{self, Devcontainers, Words};
use codegenie_probe_common::fixtures::{self, Fixtures};
use codegenie_probe_common::ports::PortBudget;
use codegenie_sdk::{Host, Manifest, Probe, Report, Result, caps};

use names::{Claim, DEVCONTAINERS, GLOBS, Names};
use risks::Risks;

/// The probe.
pub struct Dockerfile;

impl Probe for Dockerfile {
    type Slice = Dockerfiles;

    fn manifest() -> Manifest {
        rules::declare(Manifest::new(Dockerfiles::PROBE, env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION")))
            .slice(Dockerfiles::NAME, include_str!("../../../schema/probes/dockerfile.schema.json"))
            .graph("docker")
            .applies_when(GLOBS)
            .reads([GLOBS, DEVCONTAINERS].concat().leak())
            .catalogs(&["languages", containers::CATALOG, fixtures::CATALOG])
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<Dockerfiles> {
        let fixtures = Fixtures::load(host)?;
        let names = Names::load(host)?;
        let mut ports = PortBudget::default();
        let mut sources = Vec::new();
        let files = host.files(GLOBS)?.into_iter().filter(|file| !fixtures.hold(file)).filter_map(|file| {
            let claim = names.claim(&file)?;
            let text = match host.read_text(&file, caps::FILE) {
                // An archive or a key that a build copies in.
                Err(_) if matches!(claim, Claim::Hint) => return None,
                read => report.accept("dockerfile", &file, read)?,
            };
            let (text, scripts) = here_documents::blanked(text);
            if !claim.is_borne_out_by(&text) {
                return None;
            }
            // A file that names its own frontend is built even if nothing else in it can be read.
            let mut risks = Risks::new(&file, &text, scripts);
            let text = syntax::mended(text, &file, report);
            let built = text.and_then(|text| stages::evaluate(&text, &file, &mut ports, &mut risks, report));
            let outside = risks.report(built.as_ref().map_or(&[], |(stages, _)| stages), report);
            sources.extend(outside.into_iter().map(|image| (file.clone(), image)));
            let (stages, image) = built?;
            Some(File { path: file, purpose: None, stages, image })
        });
        let mut files: Vec<File> = files.collect();
        purposes::mark(&mut files, &Words::load(host)?, &Devcontainers::read(host, report, &fixtures)?);
        if let Some(project) = graph::of(&files, &sources) {
            report.add_project(project);
        }
        Ok(Dockerfiles { files })
    }
}
