//! Runs probes over a repository, and assembles what they found into the document.
//!
//! The host owns everything around a probe: what it may read, when its last result still holds,
//! whether its output is well formed, and what must be kept out of that output. It parses no file
//! of the repository other than JSON, and uses no network.

mod answers;
mod batch;
mod cache;
mod cache_entry;
mod findings;
mod gatherer;
mod grants;
pub mod limits;
mod listing;
mod live;
mod manifest;
mod memo;
mod not_read;
mod notes;
mod plan;
mod probe;
mod published_schema;
mod recorder;
mod repo_run;
mod result;
mod run;
mod sanitized;
mod schedule;
mod schema;
mod tools;
mod validate;

pub use batch::Batch;
pub use cache::{Cache, Tally, UNUSED_DAYS};
pub use gatherer::{Gatherer, SideOptions, Written};
pub use grants::withheld_reads;
pub use listing::{Listing, ScanOptions};
pub use manifest::Manifest;
pub use plan::Selection;
pub use probe::{Probe, ProbeSet, Rejection, SANDBOX};
pub use published_schema::document_schema;
pub use repo_run::RepoRun;
pub use run::ProbeRun;
pub use schedule::runtime;
pub use schema::check_schemas;
pub use tools::ALLOWED_TOOLS;
