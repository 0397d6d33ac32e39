//! What the probes of Dockerfiles and of compose files agree on: which files are Dockerfiles, and what each is for.

mod devcontainers;
pub mod names;
mod words;

pub use devcontainers::Devcontainers;
pub use words::{CATALOG, Meaning, Place, Words};
