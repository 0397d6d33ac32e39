//! The output folder: the document, the raw artifacts and the audit records.

pub mod audit;
mod beside;
mod folder;
mod read;
mod text;
mod write;
pub(crate) mod yaml;

pub use beside::OutputFile;
pub use folder::OutputFolder;
pub use text::{printable, printable_json};

/// The document's name in the output folder.
pub const DOCUMENT: &str = "repo-context.yaml";
/// The name of the document with slices that broke their schema.
pub const INVALID_DOCUMENT: &str = "repo-context.yaml.invalid";
/// Where the output goes in a repository, unless the user names a folder.
pub const DEFAULT_FOLDER: &str = ".codegenie/context";

const RAW: &str = "raw";
const RUNS: &str = "runs";
const STAGING: &str = ".incomplete";
