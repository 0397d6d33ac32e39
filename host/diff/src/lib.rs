//! What changed between two runs. `docs/ci.md` lists each kind, and `schema/diff.schema.json` the JSON.
//!
//! A gate rests on this, so what can't be seen is never passed over: it is `coverage.lost`, or unjudged.

mod acceptances;
mod change;
mod compare;
mod diff;
mod edits;
mod gate;
mod id;
mod in_words;
mod kind;
mod locate;
mod markdown;
mod mended;
mod pairs;
pub mod rules;
mod sarif;
mod side;

pub use acceptances::{Acceptance, Acceptances, Unused, UnusedCause};
pub use change::{Change, Unjudged};
pub use compare::{WellKnown, leaves_unread};
pub use diff::{Diff, Policy, UnjudgedPlace};
pub use kind::Kind;
