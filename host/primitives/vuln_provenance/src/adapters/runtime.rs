//! Node and Python themselves, and the tools that are installed with them.

use crate::evidence::Evidence;
use crate::image::Side;
use crate::provenance::{Confidence, Provenance, RuntimeBundled};
use crate::sbom::Artifact;
use crate::subject::Subject;

/// Parts of the paths where Node's archives and official images put them.
const NODE_FOLDERS: [&str; 3] = ["/lib/node_modules/npm/", "/lib/node_modules/corepack/", "/opt/yarn-v"];
/// What `ensurepip` and the official images install. Each holds copies of other packages.
const PYTHON_TOOLS: [&str; 4] = ["pip", "setuptools", "pkg_resources", "wheel"];

const NODE: &str = "node";
const PYTHON: &str = "python";

/// The runtime that a copy is, or comes with.
pub(super) fn bundling(copy: &Artifact) -> Option<&'static str> {
    let path = format!("/{}", copy.path().trim_start_matches('/'));
    match copy.kind.as_str() {
        "binary" => [NODE, PYTHON].into_iter().find(|runtime| copy.name == *runtime),
        "npm" => NODE_FOLDERS.iter().any(|folder| path.contains(folder)).then_some(NODE),
        "python" => {
            let installed = path.split_once("-packages/").and_then(|(_, rest)| rest.split(['/', '-']).next());
            (installed.is_some_and(|tool| PYTHON_TOOLS.contains(&tool)) || path.contains("/ensurepip/"))
                .then_some(PYTHON)
        }
        _ => None,
    }
}

pub(super) fn attribute(evidence: &Evidence<'_>, subject: &Subject) -> Vec<Provenance> {
    let copies = evidence.copies(subject).filter(|(image, copy)| image.system_package(copy).is_none());
    let answers = copies.filter_map(|(image, copy)| {
        let runtime = bundling(copy)?;
        let mut arrival = match image.arrival(copy) {
            Ok(arrival) => arrival,
            Err(unknown) => return Some(*unknown),
        };
        // An app may ask for setuptools like any other package.
        if arrival.side == Side::App && runtime == PYTHON && evidence.is_declared(subject) {
            return None;
        }
        if arrival.side == Side::App {
            arrival.doubts.push("a layer of the app installed it, so a newer base image won't replace it".to_owned());
        }
        let stage = evidence.dockerfile.base_stage();
        arrival.doubts.extend(stage.and_then(|stage| stage.note.clone()));
        Some(Provenance::RuntimeBundled(RuntimeBundled {
            runtime,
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
