//! Finds a repository's languages, frameworks and workspace.

mod frameworks;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use codegenie_facts::slices::Slice;
use codegenie_facts::slices::language_detection::{LanguageStack, Monorepo, MonorepoTool};
use codegenie_probe_common::projects::{self, Project};
use codegenie_probe_common::{fixtures, sorted};
use codegenie_sdk::{Host, Manifest, Probe, Report, Result, path};
use serde::Deserialize;

static READS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let others = frameworks::MANIFESTS.iter().flat_map(|(_, globs)| globs.iter().copied());
    ["**/package.json", "**/pnpm-workspace.yaml", "**/lerna.json"].into_iter().chain(others).collect()
});

/// The probe.
pub struct LanguageDetection;

impl Probe for LanguageDetection {
    type Slice = LanguageStack;

    fn manifest() -> Manifest {
        Manifest::new(LanguageStack::PROBE, env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .slice(LanguageStack::NAME, include_str!("../../../schema/probes/language_detection.schema.json"))
            .reads(&READS)
            .catalogs(&["languages", "frameworks", fixtures::CATALOG])
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<LanguageStack> {
        let (counts, primary) = languages(host)?;
        let projects = projects::find(host, report)?;
        Ok(LanguageStack {
            counts,
            primary,
            framework_hints: frameworks::find(host, report, &projects)?,
            monorepo: projects.first().map_or(Ok(None), |primary| monorepo(host, primary))?,
        })
    }
}

fn languages(host: &impl Host) -> Result<(BTreeMap<String, usize>, Option<String>)> {
    #[derive(Deserialize)]
    struct Language {
        name: String,
        kind: String,
        extensions: Vec<String>,
    }
    let catalog: Vec<Language> = host.catalog_entries("languages")?;
    let by_extension: BTreeMap<&str, usize> = catalog
        .iter()
        .enumerate()
        .flat_map(|(index, language)| language.extensions.iter().map(move |extension| (extension.as_str(), index)))
        .collect();

    let mut counts = vec![0; catalog.len()];
    for file in host.files(&["**"])? {
        let extension = path::file_name(&file).rsplit_once('.').filter(|(stem, _)| !stem.is_empty());
        if let Some(&index) =
            extension.and_then(|(_, extension)| by_extension.get(extension.to_ascii_lowercase().as_str()))
        {
            counts[index] += 1;
        }
    }
    let present = catalog.iter().zip(counts).filter(|&(_, count)| count > 0);
    let programming = present.clone().filter(|(language, _)| language.kind == "programming");
    let primary =
        programming.min_by_key(|&(_, count)| std::cmp::Reverse(count)).map(|(language, _)| language.name.clone());
    Ok((present.map(|(language, count)| (language.name.clone(), count)).collect(), primary))
}

fn monorepo(host: &impl Host, project: &Project) -> Result<Option<Monorepo>> {
    let files = host.files(&["**/turbo.json", "**/turbo.jsonc", "**/nx.json", "**/lerna.json"])?;
    let by_file = |tool, name| (tool, name, files.contains(&project.file(name)));
    let candidates = [
        by_file(MonorepoTool::Turbo, "turbo.json"),
        by_file(MonorepoTool::Turbo, "turbo.jsonc"),
        by_file(MonorepoTool::Nx, "nx.json"),
        by_file(MonorepoTool::Lerna, "lerna.json"),
        (MonorepoTool::PnpmWorkspaces, "pnpm-workspace.yaml", project.has_pnpm_workspace),
        (MonorepoTool::Workspaces, "package.json", project.manifest.workspaces.is_some()),
    ];
    let found = candidates.iter().filter(|(.., present)| *present);
    Ok(found.clone().next().map(|&(tool, ..)| Monorepo {
        tool,
        markers: sorted(found.map(|(_, name, _)| project.file(name))),
        members: project.members.clone(),
    }))
}
