//! Finds the images that a repository's Dockerfiles build.

mod graph;
mod here_documents;
mod stages;
mod syntax;
#[cfg(test)]
mod tests;

use codegenie_facts::slices::Slice;
use codegenie_facts::slices::dockerfile::{Dockerfiles, File};
use codegenie_probe_common::fixtures::{self, Fixtures};
use codegenie_probe_common::ports::PortBudget;
use codegenie_sdk::{Host, Manifest, Probe, Report, Result, caps, path};
use serde::Deserialize;

/// The probe.
pub struct Dockerfile;

/// `Dockerfile`, `Dockerfile.*`, `*.Dockerfile` and `Containerfile`, in any letter case.
const NAMES: &[&str] = &[
    "**/[Dd][Oo][Cc][Kk][Ee][Rr][Ff][Ii][Ll][Ee]",
    "**/[Dd][Oo][Cc][Kk][Ee][Rr][Ff][Ii][Ll][Ee].*",
    "**/*.[Dd][Oo][Cc][Kk][Ee][Rr][Ff][Ii][Ll][Ee]",
    "**/[Cc][Oo][Nn][Tt][Aa][Ii][Nn][Ee][Rr][Ff][Ii][Ll][Ee]",
];

impl Probe for Dockerfile {
    type Slice = Dockerfiles;

    fn manifest() -> Manifest {
        Manifest::new(Dockerfiles::PROBE, env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .slice(Dockerfiles::NAME, include_str!("../../../schema/probes/dockerfile.schema.json"))
            .graph("docker")
            .applies_when(NAMES)
            .reads(NAMES)
            .catalogs(&["languages", fixtures::CATALOG])
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<Dockerfiles> {
        #[derive(Deserialize)]
        struct Language {
            extensions: Vec<String>,
        }
        let fixtures = Fixtures::load(host)?;
        let languages = host.catalog_entries::<Language>("languages")?;
        // `dockerfile.py` is most likely Python, and `Dockerfile.go` most likely builds Go. Only parsing tells.
        let may_be_other = |file: &str| {
            let extension = path::file_name(file).rsplit('.').next().unwrap_or_default();
            extension == "dockerignore"
                || languages.iter().flat_map(|language| &language.extensions).any(|known| known == extension)
        };
        let mut ports = PortBudget::default();
        let files = host.files(NAMES)?.into_iter().filter(|file| !fixtures.hold(file)).filter_map(|file| {
            let text =
                here_documents::blanked(report.accept("dockerfile", &file, host.read_text(&file, caps::FILE))?);
            let text = if may_be_other(&file) {
                Some(text).filter(|text| syntax::is_sound(text))?
            } else {
                syntax::mended(text, &file, report)?
            };
            let (stages, image) = stages::evaluate(&text, &file, &mut ports, report)?;
            Some(File { path: file, stages, image })
        });
        let files: Vec<File> = files.collect();
        if let Some(project) = graph::of(&files) {
            report.add_project(project);
        }
        Ok(Dockerfiles { files })
    }
}
