//! What the user has set up: settings, limits, catalogs, folders and programs.
//! A scanned repository has no say in any of it.

mod cache;
mod catalog_check;
mod catalogs;
pub mod folders;
mod limits;
pub mod npmrc;
pub mod programs;
mod settings;

pub use cache::CachePart;
pub use catalogs::{Catalogs, bad_entry};
pub use limits::{CompileLimits, LimitChanges};
pub use settings::{Config, ImplementConfig, ProbeConfig, ResearchConfig};
