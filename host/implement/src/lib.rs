//! Takes a Markdown spec to a verified branch, and on request to a pull request.
//!
//! A model works in a git worktree of its own. Whatever it writes is run only in the operating
//! system's sandbox, and the user's work tree, index and branch are never touched.

mod audit;
mod body;
mod command;
mod engine;
mod forge;
mod git;
mod inputs;
mod options;
mod plan;
mod process;
mod prompts;
mod report;
mod run;
mod sandbox;
mod spec;
mod state;
mod tools;
mod untyped;
mod verify;

pub use command::{implement, preview};
pub use git::Repository;
pub use inputs::Inputs;
pub use options::{EngineChoice, EngineKind, ForgeKind, Options};
pub use process::{catch_signals, signal};
pub use report::Verdict;
pub use run::Outcome;
pub use spec::BySpec;
pub use state::{Resumed, resume};
