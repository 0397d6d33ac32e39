//! Says where a package comes from, and so who must fix it.
//!
//! The answers are pure functions of a snapshot, syft's SBOMs and OSV records. Only [`Sbom::read`]
//! and [`Advisories::read`] open files, and nothing uses the network.
//!
//! [`why`] answers for one repository. For many, each is reduced once to an [`Inventory`], and a [`Question`]
//! judges what all of them hold, by the same rules.

mod adapters;
mod app;
mod asked;
mod assembly;
mod blind_spots;
mod chains;
mod deployed;
mod dockerfile;
mod evidence;
mod image;
mod image_doubts;
mod input;
mod inventory;
mod modules;
mod notation;
mod osv;
mod outcome;
mod provenance;
mod question;
mod sbom;
mod search;
mod stand_ins;
mod subject;
#[cfg(test)]
mod tests;

pub use asked::{looks_like_advisory, require_records};
pub use evidence::Evidence;
pub use inventory::{BlindSpot, Entry, Inventory, ProjectUses, Reach, Use};
pub use osv::{Advisories, Match};
pub use outcome::{Cause, Doubt, LEFT_OUT, Outcome};
pub use provenance::{
    Answer, Answers, AppDirect, AppTransitive, AppVendored, BaseImage, Confidence, Declaration, DistroPackage,
    Provenance, Reason, RuntimeBundled,
};
pub use question::why;
pub use sbom::Sbom;
pub use search::{Question, Verdict, Verdicts, search_key};
