//! The files behind a snapshot that has just been gathered. Stored output has none.

use std::fmt::Debug;
use std::sync::Arc;

/// What lies at a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileContent {
    /// No file of the repository.
    Missing,
    /// One that is too large, or that the system or the clone can't give.
    Unreadable,
    /// Its bytes or, for a link that leads to no file of the repository, its target.
    Bytes(Arc<Vec<u8>>),
}

/// For comparing two states in memory, and for the brief's layout. What these give may be shown or stored only once it is [sanitized](Self::sanitized).
pub trait LiveFiles: Debug + Send + Sync {
    /// The file set, sorted.
    fn paths(&self) -> &[String];

    /// The content of any file, even one that no probe may read.
    fn content(&self, path: &str) -> FileContent;

    /// Git's name for a regular file's content, where that is known without reading it.
    fn object_id(&self, path: &str) -> Option<String>;

    /// Whether it may hold secrets.
    fn is_sensitive(&self, path: &str) -> bool;

    /// The files that a probe read, sorted.
    fn read_by(&self, probe: &str) -> &[String];

    /// `text` without its secrets.
    fn sanitized(&self, text: &str) -> String;

    /// Whether the snapshot's marks for different secrets differ.
    fn tells_secrets_apart(&self) -> bool;
}
