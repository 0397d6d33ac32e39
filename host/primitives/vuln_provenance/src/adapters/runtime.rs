//! Node and Python themselves, and the tools that are installed with them.

use super::Ecosystem;
use crate::evidence::Evidence;
use crate::image::Side;
use crate::provenance::{Confidence, Provenance, RuntimeBundled};
use crate::sbom::Artifact;
use crate::subject::Subject;

/// Parts of the paths where Node's archives and official images put them.
const NODE_FOLDERS: [&str; 3] = ["/lib/node_modules/npm/", "/lib/node_modules/corepack/", "/opt/yarn-v"];
/// What `ensurepip` and the official images install. Each holds copies of other packages.
const PYTHON_TOOLS: [&str; 4] = ["pip", "setuptools", "pkg_resources", "wheel"];

fn name(ecosystem: Ecosystem) -> &'static str {
    if ecosystem == Ecosystem::Node { "node" } else { "python" }
}

pub(super) fn bundles(ecosystem: Ecosystem, copy: &Artifact) -> bool {
    let path = format!("/{}", copy.path().trim_start_matches('/'));
    match (ecosystem, copy.kind.as_str()) {
        (_, "binary") => copy.name == name(ecosystem),
        (Ecosystem::Node, "npm") => NODE_FOLDERS.iter().any(|folder| path.contains(folder)),
        (Ecosystem::Python, "python") => {
            let installed = path.split_once("-packages/").and_then(|(_, rest)| rest.split(['/', '-']).next());
            installed.is_some_and(|tool| PYTHON_TOOLS.contains(&tool)) || path.contains("/ensurepip/")
        }
        _ => false,
    }
}

pub(super) fn attribute(evidence: &Evidence<'_>, ecosystem: Ecosystem, subject: &Subject) -> Vec<Provenance> {
    let copies = evidence
        .copies(subject)
        .filter(|(image, copy)| bundles(ecosystem, copy) && image.system_package(copy).is_none());
    let answers = copies.filter_map(|(image, copy)| {
        let mut arrival = match image.arrival(copy) {
            Ok(arrival) => arrival,
            Err(unknown) => return Some(*unknown),
        };
        // An app may ask for setuptools like any other package.
        if arrival.side == Side::App && ecosystem == Ecosystem::Python && evidence.is_declared(subject) {
            return None;
        }
        if arrival.side == Side::App {
            arrival.doubts.push("a layer of the app installed it, so a newer base image won't replace it".to_owned());
        }
        let stage = evidence.dockerfile.base_stage();
        arrival.doubts.extend(stage.and_then(|stage| stage.note.clone()));
        Some(Provenance::RuntimeBundled(RuntimeBundled {
            runtime: name(ecosystem),
            bundled_path: copy.path().to_owned(),
            package: subject.to_string(),
            dockerfile: stage.map(|stage| stage.path.clone()),
            from: stage.filter(|_| arrival.side != Side::App).map(|stage| stage.from.clone()),
            confidence: Confidence::unless(&arrival.doubts),
            notes: arrival.doubts,
        }))
    });
    answers.collect()
}
