//! Tests of the real binary. They are one program, since each further one would cost another link.
//!
//! One that needs an outside program or a download is `#[ignore]`d, and `make test-all` runs it.

#![allow(clippy::unwrap_used, reason = "the helpers are test code too")]

mod authoring;
mod batch;
mod build_plan;
mod cache;
mod configuration;
mod diff;
mod documentation;
mod ecosystems;
mod file_set;
mod first_release;
mod fixtures;
mod fleet;
mod formats;
mod gate;
mod hostile_probes;
mod hostile_repos;
#[cfg(all(feature = "implement", target_os = "linux"))]
mod implement;
mod interruptions;
mod mcp;
mod not_read;
mod output;
mod outside_probes;
mod packaging;
mod plug_in;
#[cfg(feature = "research")]
mod research;
mod revisions;
mod sbom;
mod support;
mod why;
