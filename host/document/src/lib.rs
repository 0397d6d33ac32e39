//! What a run found, as its readers see it: the document, the merged package graph, and the
//! ecosystems that name and order its packages. It opens no file and runs no probe.

mod document;
mod ecosystem;
mod ecosystems;
mod first_release;
pub mod graph;
pub mod hashes;
mod live;
mod names;
mod purl;
mod snapshot;
mod versions;

pub use codegenie_facts::findings::{Event, Finding, Kind as FindingKind, Severity};
pub use codegenie_facts::not_read::{FileKind, UnreadFile};
pub use codegenie_facts::slices;
pub use document::{
    Confidence, Diagnostic, Document, Level, ProbeStatus, RepoIdentity, ReportedFinding, SCHEMA_VERSION, Status,
};
pub use ecosystem::{Distribution, Ecosystem, Order, loosest_spelling};
pub use ecosystems::Ecosystems;
pub use live::{FileContent, LiveFiles};
pub use names::{DiagnosticId, Digest, FindingId, ProbeName, is_word};
pub use purl::Purl;
pub use snapshot::Snapshot;
pub use versions::Version;
