//! What every host crate needs, and none owns. It knows nothing of probes or repositories.

pub mod clock;
pub mod digest;
mod error;
pub mod files;
pub mod json;
pub mod json_text;
pub mod marks;
pub mod parallel;
pub mod text;
pub mod words;

pub use error::{Cause, Error, ErrorKind, Result};
