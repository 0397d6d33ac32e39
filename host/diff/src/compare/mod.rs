//! The comparisons, one for each kind of fact.

mod addresses;
mod advisories;
mod ci;
mod claims;
mod containers;
mod coverage;
mod declarations;
mod diagnostics;
mod estate;
mod findings;
mod hashes;
mod hidden;
mod lookalikes;
mod not_read;
mod origins;
mod packages;
mod scripts;
mod slices;
mod specifiers;

pub(crate) use advisories::compare as advisories;
use codegenie_base::{Result, parallel};
use codegenie_document::Snapshot;
pub use diagnostics::leaves_unread;
pub use lookalikes::WellKnown;

use crate::change::Found;
use crate::edits::Edits;
use crate::rules;
use crate::side::Side;

/// The base and the head, each with the projects that both could have.
pub(crate) fn sides<'a>(base: &'a Snapshot, head: &'a Snapshot, found: &mut Found) -> Result<[Side<'a>; 2]> {
    let had_graph = |probe: &str| base.document.graph_probes().any(|(name, _)| name.as_str() == probe);
    // Actions and images have kinds of change of their own.
    let counts = |snapshot: &Snapshot, probe: &str| {
        !(snapshot.is_tooling(probe) && snapshot.document.untyped_slice(probe).is_some())
    };
    for project in head.projects_from(|probe| counts(head, probe) && !had_graph(probe))? {
        let file = project.lockfile.clone().unwrap_or_else(|| project.manifest_in(&project.path));
        found.cannot_judge(rules::OF_PACKAGES, &file, "the base was gathered without the probe that reads it");
    }
    let (old, new) = parallel::both(
        || base.projects_from(|probe| counts(base, probe)),
        || head.projects_from(|probe| counts(head, probe) && had_graph(probe)),
    );
    Ok([Side::new(base, old?), Side::new(head, new?)])
}

/// All but that of advisories.
pub(crate) fn all(edits: &Edits<'_>, well_known: &[WellKnown], found: &mut Found) -> Result<()> {
    let Edits { base, head, .. } = edits;
    diagnostics::compare(edits, found)?;
    coverage::compare(base, head, found)?;
    not_read::compare(edits, found)?;
    hidden::compare(edits, found);
    findings::compare(edits, found);
    packages::compare(base, head, found);
    claims::compare(edits, found);
    lookalikes::compare(base, head, well_known, found);
    scripts::compare(base, head, found);
    ci::compare(base.snapshot, head.snapshot, found)?;
    containers::compare(base.document, head.document, found)?;
    slices::compare(base.snapshot, head.snapshot, found);
    Ok(())
}
