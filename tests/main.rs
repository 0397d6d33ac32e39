//! Tests of the real binary. They are one program, since each further one would cost another link.

#![allow(clippy::unwrap_used, reason = "the helpers are test code too")]

mod authoring;
mod batch;
mod cache;
mod configuration;
mod diff;
mod documentation;
mod file_set;
mod fixtures;
mod formats;
mod hostile_probes;
mod hostile_repos;
#[cfg(all(feature = "implement", target_os = "linux"))]
mod implement;
mod interruptions;
mod output;
mod outside_probes;
mod packaging;
#[cfg(feature = "research")]
mod research;
mod revisions;
mod support;
mod why;
