//! The output folder: the document, the raw artifacts and the audit records.
//!
//! It may lie in a hostile repository, so what is written there is private and atomic, and follows no link.

mod audit;
mod file;
mod folder;
mod layout;
mod read;
mod run;
mod write;
pub mod yaml;

pub use audit::Verdict;
pub use file::OutputFile;
pub use folder::OutputFolder;
pub use layout::{CYCLONEDX_BILL, DEFAULT_FOLDER, DOCUMENT, INVALID_DOCUMENT, SPDX_BILL};
pub use run::{ExitStatus, ProbeRecord, RunOutput};
