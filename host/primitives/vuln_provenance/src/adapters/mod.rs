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

/// From the app's layers down to what it runs on.
const OF_IMAGE: [Adapter; 4] =
    [vendored::attribute, base_image::system_packages, base_image::preinstalled, runtime::attribute];

/// What every adapter says. `answers` has, for each app, how many answers share the room for its chains.
pub(crate) fn ask(evidence: &Evidence<'_>, subject: &Subject, answers: &[usize]) -> Vec<Provenance> {
    let in_image = OF_IMAGE.iter().flat_map(|adapter| adapter(evidence, subject));
    lockfile::attribute(evidence, subject, answers).into_iter().chain(in_image).collect()
}
