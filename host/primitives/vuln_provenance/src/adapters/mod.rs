//! An adapter answers for one way in which a package can arrive, and knows nothing of the others.

mod base_image;
mod lockfile;
mod runtime;
mod vendored;

use crate::evidence::Evidence;
use crate::provenance::Provenance;
use crate::subject::Subject;

/// Gives each origin that it finds, and an `unknown` for each thing that it could not decide.
type Adapter = fn(&Evidence<'_>, &Subject) -> Vec<Provenance>;

/// From the app down to what it runs on.
const ADAPTERS: [Adapter; 5] = [
    lockfile::attribute,
    vendored::attribute,
    base_image::system_packages,
    base_image::preinstalled,
    runtime::attribute,
];

/// What every adapter says.
pub(crate) fn ask(evidence: &Evidence<'_>, subject: &Subject) -> Vec<Provenance> {
    ADAPTERS.iter().flat_map(|adapter| adapter(evidence, subject)).collect()
}
