//! The names in the output folder.

/// The document's name in the output folder.
pub const DOCUMENT: &str = "repo-context.yaml";
/// The name of the document with slices that broke their schema.
pub const INVALID_DOCUMENT: &str = "repo-context.yaml.invalid";
/// The name of a bill that is written there, as scanners know it.
pub const CYCLONEDX_BILL: &str = "bom.cdx.json";
/// The same, in SPDX.
pub const SPDX_BILL: &str = "bom.spdx.json";
/// Where the output goes in a repository, unless the user names a folder.
pub const DEFAULT_FOLDER: &str = ".codegenie/context";

pub(crate) const RAW: &str = "raw";
pub(crate) const RUNS: &str = "runs";
pub(crate) const STAGING: &str = ".incomplete";
