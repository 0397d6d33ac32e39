//! The arguments of `mcp`.

use std::path::PathBuf;

use clap::Args;

use super::scan::Scan;

#[derive(Args)]
pub(crate) struct Mcp {
    /// The folders that the tools may read. A relative path in a call starts at the first
    #[arg(value_name = "FOLDER", default_value = ".")]
    pub(crate) folders: Vec<PathBuf>,
    /// Also offer `find`, over your fleet
    #[arg(long)]
    pub(crate) fleet: bool,
    /// The same, over the fleet in this store
    #[arg(long, value_name = "FILE")]
    pub(crate) store: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) scan: Scan,
}
