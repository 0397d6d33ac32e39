//! The questions that a probe can ask: one trait for each interface of the WIT world.

use serde::de::DeserializeOwned;

use crate::{Refusal, Result, text};

/// The repository under scan. Paths are relative to its root and use `/`.
pub trait Repo {
    /// The files that match any of the globs, sorted. Listing needs no grant.
    fn files(&self, globs: &[&str]) -> std::result::Result<Vec<String>, Refusal>;

    /// The bytes of a file that the manifest's `reads` covers.
    fn read(&self, path: &str, max_bytes: u64) -> std::result::Result<Vec<u8>, Refusal>;

    /// A JSON file, checked and on one line. The host does that work once for all probes.
    fn read_json(&self, path: &str, max_bytes: u64) -> std::result::Result<String, Refusal>;

    /// A file as text: see [`text::decode`].
    fn read_text(&self, path: &str, max_bytes: u64) -> std::result::Result<String, Refusal> {
        self.read(path, max_bytes).map(text::decode)
    }
}

/// What the host knows besides the repository. Each name must be declared in the manifest.
pub trait Context {
    /// The slice of a required probe as JSON, if it ran and succeeded.
    fn slice(&self, probe: &str) -> Option<String>;

    /// A catalog as JSON: `{"catalog_version": …, "entries": […]}`.
    fn catalog(&self, name: &str) -> Option<String>;

    /// The first line that a local program prints for `--version`.
    fn tool_version(&self, tool: &str) -> Option<String>;

    /// The user's settings for this probe, as JSON.
    fn config(&self) -> String;

    /// The entries of a catalog, in order.
    fn catalog_entries<T: DeserializeOwned>(&self, name: &str) -> Result<Vec<T>> {
        #[derive(serde::Deserialize)]
        struct Catalog<T> {
            entries: Vec<T>,
        }
        let json = self.catalog(name).ok_or_else(|| format!("there is no catalog `{name}` for this probe"))?;
        Ok(serde_json::from_str::<Catalog<T>>(&json)?.entries)
    }
}

/// Everything that a probe can see.
pub trait Host: Repo + Context {}

impl<T: Repo + Context> Host for T {}
