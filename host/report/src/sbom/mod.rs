//! A software bill of materials, in CycloneDX or SPDX. Both say the same, and what they leave out.

mod bill;
mod component;
mod coverage;
mod cyclonedx;
mod identity;
mod license;
mod spdx;

use codegenie_base::Result;
use codegenie_document::Snapshot;

use bill::Bill;
use coverage::Coverage;

/// The standard that a bill is written to.
#[derive(Clone, Copy, Debug)]
pub enum Standard {
    /// CycloneDX 1.6.
    CycloneDx,
    /// SPDX 2.3.
    Spdx,
}

/// The bill, and what its reader should be told.
pub struct Rendered {
    /// The bill.
    pub json: String,
    /// What it leaves out, for stderr. The bill says the same.
    pub warnings: Vec<String>,
}

/// Lists the packages of every graph.
pub fn render(snapshot: &Snapshot, standard: Standard) -> Result<Rendered> {
    let document = &snapshot.document;
    let projects = snapshot.projects()?;
    let coverage = Coverage::of(snapshot, &projects);
    let bill = Bill::of(&projects);
    let json = match standard {
        Standard::CycloneDx => cyclonedx::write(document, &bill, &coverage),
        Standard::Spdx => spdx::write(document, &bill, &coverage),
    }?;
    Ok(Rendered { json, warnings: coverage.warnings() })
}
