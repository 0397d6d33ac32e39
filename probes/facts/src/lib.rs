//! The types of what probes report, and nothing else. A probe writes them and the host reads them
//! through the same definitions, so a renamed field fails to compile.

pub mod findings;
pub mod graph;
pub mod not_read;
pub mod slices;
