//! One module for each command.

pub(crate) mod audit;
pub(crate) mod cache;
mod compile;
pub(crate) mod diff;
pub(crate) mod fleet;
pub(crate) mod gather;
#[cfg(feature = "implement")]
pub(crate) mod implement;
pub(crate) mod mcp;
pub(crate) mod probe;
pub(crate) mod reference;
#[cfg(feature = "research")]
pub(crate) mod research;
pub(crate) mod why;
