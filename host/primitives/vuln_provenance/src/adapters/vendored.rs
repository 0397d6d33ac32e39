//! Copies that the app's layers hold, and that no lockfile accounts for.

use super::runtime;
use crate::evidence::Evidence;
use crate::image::{Image, Side};
use crate::provenance::{AppVendored, Confidence, Provenance};
use crate::sbom::Artifact;
use crate::subject::Subject;

/// Each copy that is neither a system package's nor the runtime's. Without a probe for its
/// ecosystem, nothing shows whether the app asked for it.
pub(super) fn unowned_copies<'e, 'a>(
    evidence: &'e Evidence<'a>,
    subject: &'e Subject,
) -> impl Iterator<Item = (&'e Image<'a>, &'a Artifact)> {
    evidence.copies(subject).filter(move |(image, copy)| {
        evidence.reads(&subject.ecosystem) && image.system_package(copy).is_none() && runtime::bundling(copy).is_none()
    })
}

/// Whether no install of the app's puts a package there: in a `vendor` folder, or in another global package.
fn lies_apart(evidence: &Evidence<'_>, path: &str) -> bool {
    let names =
        || evidence.apps.iter().flat_map(|app| &app.project.importers).filter_map(|importer| importer.name.as_deref());
    let global = path.split_once("/lib/node_modules/").filter(|(prefix, _)| ["/usr", "/usr/local"].contains(prefix));
    let is_anothers =
        |(_, rest): (_, &str)| !names().any(|name| rest.strip_prefix(name).is_some_and(|rest| rest.starts_with('/')));
    path.contains("/vendor/") || global.is_some_and(is_anothers)
}

pub(super) fn attribute(evidence: &Evidence<'_>, subject: &Subject) -> Vec<Provenance> {
    let answers = unowned_copies(evidence, subject).filter_map(|(image, copy)| {
        let is_explained =
            (evidence.is_declared(subject) || evidence.is_own(subject)) && !lies_apart(evidence, copy.path());
        let mut notes = match image.arrival(copy) {
            // A scan of the app's folder only says again what its lockfile does.
            Err(_) if is_explained && image.is_folder() => return None,
            Err(unknown) => return Some(*unknown),
            Ok(arrival) if is_explained || arrival.side == Side::Base => return None,
            Ok(arrival) => arrival.doubts,
        };
        let mut apps = evidence.apps.iter().filter(|app| app.project.ecosystem == subject.ecosystem);
        if apps.any(|app| !app.project.is_locked && app.project.declared().next().is_some()) {
            notes.push(
                "a project has no lockfile that can be read, so one of its dependencies may bring it in".to_owned(),
            );
        }
        Some(Provenance::AppVendored(AppVendored {
            vendored_path: copy.path().to_owned(),
            package: subject.to_string(),
            confidence: Confidence::unless(&notes),
            notes,
        }))
    });
    answers.collect()
}
