//! Serves a repository's facts to coding agents over the Model Context Protocol.
//!
//! A model writes the arguments, perhaps after reading a stranger's text, so every path is held to the served folders.
//! A reply has a bound, and no cut may pass for an all-clear. The gathering is the caller's, behind [`Scanner`].

mod caveats;
mod folders;
mod page;
mod reply;
mod scanner;
mod server;
#[cfg(test)]
mod tests;
mod tools;
mod transport;

pub use scanner::{Scanner, Side};
pub use server::Server;
pub use tools::Fleet;
