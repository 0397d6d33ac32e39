//! Picks out the facts that a reader looks for first, as rows that the summary and the brief share.

mod code;
mod delivery;
mod dependencies;
mod projects;
mod row;

pub(crate) use code::rows as code;
pub(crate) use delivery::rows as delivery;
pub(crate) use dependencies::{PackageList, native_modules, package_lines};
pub(crate) use projects::{Projects, commands, folder, toolchain};
pub(crate) use row::{Medium, Row, join};
