//! Probes that don't come with the binary. Neither the file nor anything that it says is trusted.

mod advice;
mod compiler;
mod file;
pub mod harness;
mod installed;
mod loader;
mod sources;
mod store;

pub use compiler::{Compiler, compile_stdin};
pub use file::{ComponentFile, Source};
pub use installed::Installed;
pub use loader::Loader;
pub use sources::{add_outside, configured};
