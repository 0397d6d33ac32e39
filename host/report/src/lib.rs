//! Turns what was gathered into what people and other tools read. Opens no file, and uses no network.
//!
//! Most text here came from a stranger's repository, and stays text in every format.

pub mod brief;
pub mod diagnostics;
mod highlights;
pub mod markdown;
pub mod not_read;
mod packages;
pub mod sarif;
pub mod sbom;
pub mod summary;
#[cfg(test)]
mod tests;
