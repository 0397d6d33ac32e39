//! The slices of the built-in probes, one module for each. Their doc comments become `schema/probes/`.
//!
//! They also read stored documents, so a field that is added needs `#[serde(default)]`, and
//! `skip_serializing_if`, for serde or for schemars alone, so that the schema doesn't require it.

pub mod build_plan;
pub mod ci;
pub mod deployment;
pub mod dockerfile;
pub mod language_detection;
pub mod node_build_system;
pub mod node_manifest;
pub mod purpose;
pub mod python_manifest;
pub mod test_inventory;
pub mod unread_lockfiles;

/// The slice of a built-in probe.
pub trait Slice: serde::de::DeserializeOwned {
    /// The probe that writes it.
    const PROBE: &str;
    /// Its key in the document.
    const NAME: &str;
}
