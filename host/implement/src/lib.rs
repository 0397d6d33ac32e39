//! Takes a Markdown spec to a verified branch, and on request to a pull request.
//!
//! A model works in a git worktree of its own. Whatever it writes is run only in the operating
//! system's sandbox, and the user's work tree, index and branch are never touched.

mod audit;
mod body;
mod budget;
mod command;
mod engine;
mod fields;
mod forge;
mod git;
mod guidance;
mod inputs;
mod install;
mod memory;
mod options;
mod plan;
mod process;
mod prompts;
mod remote_address;
mod report;
mod run;
mod sandbox;
mod shell;
mod spec;
mod starting_point;
mod state;
mod stopped;
mod tools;
mod verify;

pub use budget::Tokens;
pub use command::{implement, preview};
pub use git::Repository;
pub use inputs::Inputs;
pub use options::{EngineChoice, EngineKind, ForgeKind, Options};
pub use process::{catch_signals, signal};
pub use report::Verdict;
pub use run::Outcome;
pub use sandbox::network::{FORWARD, forward};
pub use spec::BySpec;
pub use state::{Resumed, resume};
pub use stopped::{Stopped, abandon, stopped_runs};
