//! The Dockerfiles and compose files that a `devcontainer.json` names.

use std::collections::BTreeSet;

use codegenie_sdk::{Confidence, Host, Node, Report, Result, caps, jsonc, path};

use crate::fixtures::Fixtures;

/// Paths in the repository.
#[derive(Debug, Default)]
pub struct Devcontainers(BTreeSet<String>);

impl Devcontainers {
    /// The probe must be able to read each `devcontainer.json` and `.devcontainer.json`.
    pub fn read(host: &impl Host, report: &mut Report, fixtures: &Fixtures) -> Result<Self> {
        let mut named = BTreeSet::new();
        for file in fixtures.named(host, ["devcontainer.json", ".devcontainer.json"])? {
            match host.read_text(&file, caps::FILE).and_then(|text| Ok(own_file(&jsonc::parse(&text)?))) {
                Ok(written) => named.extend(written.and_then(|written| locate(&file, &written))),
                Err(refusal) => {
                    let message = format!("the files that it names are not marked as its own: {}", refusal.message);
                    report.warn("devcontainer.unreadable", (&file, refusal.line), message).lower(Confidence::Medium);
                }
            }
        }
        Ok(Self(named))
    }

    /// Whether a devcontainer is made from this file.
    pub fn use_file(&self, file: &str) -> bool {
        self.0.contains(file)
    }
}

/// A devcontainer often borrows from the product: one stage of its Dockerfile, or its compose file
/// with another laid over it. What is borrowed is not the devcontainer's own.
fn own_file(settings: &Node<'_>) -> Option<String> {
    let build = &settings["build"];
    let dockerfile = build.get("dockerfile").or(settings.get("dockerFile")).filter(|_| build["target"].is_null());
    settings["dockerComposeFile"].one_or_many().last().or(dockerfile)?.to_text()
}

fn locate(settings: &str, written: &str) -> Option<String> {
    let folder = path::parent(settings);
    match written.strip_prefix("${localWorkspaceFolder}/") {
        Some(rest) => {
            let own_folder = path::ancestors(folder).find(|above| path::file_name(above) == ".devcontainer");
            path::resolve(own_folder.map_or(folder, path::parent), rest)
        }
        None => path::resolve(folder, written),
    }
}
