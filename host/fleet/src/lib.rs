//! Keeps the facts of many repositories in a database, and answers questions about all of them.
//!
//! No answer leaves a repository out in silence: one that could not be searched in full is named as not covered.
//! The gathering is the caller's, behind [`Scanner`], and only the user's git uses the network.

mod address;
mod answers;
mod store;
mod sync;

pub use address::Address;
pub use answers::{
    Coverage, FindingsFilter, FleetFinding, FleetFindings, Found, Gap, Hit, NotCovered, Scope, find, findings,
};
pub use store::{Database, Dialect, Parameter, Repo, RepoId, Row, State, Store, Time, empty_fleet};
pub use sync::{Counts, FetchLimits, MAX_BATCH, Mirrors, Scanner, Synced, Syncer};
