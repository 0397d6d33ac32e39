//! The packages of all probes, as one graph. What reads this names no probe and no package manager.

mod chains;
mod files;
mod merge;
mod project;

pub use chains::Chains;
pub use codegenie_facts::graph::{
    Checksum, Dependency, DependencyType, Importer, Origin, Override, Package, Role, Source, Unlisted, split_id,
};
pub use files::accounted_files;
pub(crate) use merge::merge;
pub use project::Project;
