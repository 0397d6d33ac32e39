//! Everything needed to write a codegenie probe in Rust. Built-in probes use nothing more.
//!
//! A probe implements [`Probe`] against the [`Host`] trait, so the same logic runs in the sandbox
//! and, in tests, natively on a [`testing::MemoryRepo`]. The readers in [`json`], [`jsonc`], [`toml`] and
//! [`yaml`] give one [`Node`] tree with line numbers, and refuse what is too deep or expands too far.
//!
//! ```
//! use codegenie_sdk::{Host, Manifest, Probe, Report, Result, export_probe, testing::MemoryRepo};
//!
//! struct Readmes;
//!
//! impl Probe for Readmes {
//!     type Slice = serde_json::Value;
//!
//!     fn manifest() -> Manifest {
//!         Manifest::new("acme.readmes", "1.0.0", "Counts README files")
//!             .slice("readmes", r#"{"type": "object"}"#)
//!             .applies_when(&["**/README.md"])
//!     }
//!
//!     fn gather(host: &impl Host, _: &mut Report) -> Result<Self::Slice> {
//!         Ok(serde_json::json!({"count": host.files(&["**/README.md"])?.len()}))
//!     }
//! }
//!
//! export_probe!(Readmes);
//!
//! # fn main() {
//! let found = MemoryRepo::new().file("docs/README.md", "").gather::<Readmes>();
//! assert_eq!(found.slice["count"], 1);
//! # }
//! ```

#[doc(hidden)]
#[cfg(target_family = "wasm")]
pub mod guest;
mod host;
pub mod json;
pub mod jsonc;
mod manifest;
mod node;
pub mod path;
mod quick;
mod refusal;
mod report;
pub mod schema;
#[cfg(not(target_family = "wasm"))]
pub mod testing;
#[cfg(test)]
mod tests;
pub mod text;
pub mod toml;
pub mod yaml;
mod yaml_scalar;

pub use codegenie_facts::{findings, graph};
pub use host::{Context, Host, Repo};
pub use manifest::Manifest;
pub use node::Node;
pub use refusal::{Refusal, RefusalKind};
pub use report::{Confidence, Diagnostic, Place, Report, Severity};

/// The sizes and depth past which a file is refused.
pub mod caps {
    /// Bytes of a `package.json`.
    pub const MANIFEST: u64 = 5_000_000;
    /// Bytes of a lockfile or a coverage report.
    pub const LOCKFILE: u64 = 50_000_000;
    /// Bytes of any other file.
    pub const FILE: u64 = 10_000_000;
    /// Levels of lists and maps in JSON or YAML.
    pub const DEPTH: usize = 64;
}

/// The result of a whole probe. An error loses the slice, so a bad file goes in the [`Report`].
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The slice of a probe that gives only a graph or findings.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct NoSlice {}

/// One source of facts about a repository.
pub trait Probe {
    /// The facts. They must serialise to an object that matches the manifest's schema.
    type Slice: serde::Serialize;

    /// What the probe is called, when it runs and what it needs.
    fn manifest() -> Manifest;

    /// Finds the facts.
    fn gather(host: &impl Host, report: &mut Report) -> Result<Self::Slice>;
}

/// Makes a [`Probe`] the export of this component. Outside WebAssembly it adds nothing.
#[macro_export]
macro_rules! export_probe {
    ($probe:ty) => {
        #[cfg(target_family = "wasm")]
        #[allow(unsafe_code, reason = "the generated exports speak the canonical ABI")]
        const _: () = {
            type Exported = $crate::guest::Exported<$probe>;
    $crate::guest::bindings::export!(Exported with_types_in $crate::guest::bindings);
        };
    };
}
