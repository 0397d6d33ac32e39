//! What changed between two runs. `docs/ci.md` defines each kind, and `schema/diff.schema.json` the JSON.
//!
//! A gate rests on this, so what can't be seen is never passed over: it is `coverage.lost`, or unjudged.

mod change;
mod ci;
mod claims;
mod containers;
mod coverage;
mod declarations;
mod diff;
mod findings;
mod formats;
mod gate;
mod kind;
mod not_read;
mod origins;
mod packages;
mod pairs;
mod scripts;
mod side;
mod slices;

pub use change::{Change, Unjudged};
pub use diff::Diff;
pub use formats::UnjudgedPlace;
pub use kind::Kind;
