//! Builds the manifest that a probe's `describe` export returns.

use serde::{Serialize, Serializer, ser::Error};
use serde_json::value::RawValue;

type Names = &'static [&'static str];

/// What a probe is called, when it runs and what it needs.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Manifest {
    name: &'static str,
    version: &'static str,
    description: &'static str,
    slice: &'static str,
    schema: Option<JsonText>,
    #[serde(skip_serializing_if = "Option::is_none")]
    raw_schema: Option<JsonText>,
    applies_when: Names,
    pub(crate) reads: Names,
    pub(crate) requires: Names,
    pub(crate) catalogs: Names,
    pub(crate) tools: Names,
    limits: Limits,
}

#[derive(Clone, Copy, Debug)]
struct JsonText(&'static str);

impl Serialize for JsonText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let schema: &RawValue =
            serde_json::from_str(self.0).map_err(|error| S::Error::custom(format!("a schema is not JSON: {error}")))?;
        schema.serialize(serializer)
    }
}

#[derive(Clone, Debug, Default, Serialize)]
struct Limits {
    #[serde(skip_serializing_if = "Option::is_none")]
    fuel: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    memory_bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    timeout_seconds: Option<u64>,
}

impl Manifest {
    /// Starts a manifest. Unless the probe is built in, its name is `publisher.name`.
    pub fn new(name: &'static str, version: &'static str, description: &'static str) -> Self {
        Self { name, version, description, applies_when: &["**"], ..Self::default() }
    }

    /// Names the slice, and gives its JSON Schema. Every probe needs this.
    pub fn slice(self, name: &'static str, schema: &'static str) -> Self {
        Self { slice: name, schema: Some(JsonText(schema)), ..self }
    }

    /// Gives the JSON Schema of the raw artifact.
    pub fn raw_schema(self, schema: &'static str) -> Self {
        Self { raw_schema: Some(JsonText(schema)), ..self }
    }

    /// Runs the probe only where a file matches one of these globs. By default any file does.
    pub fn applies_when(self, globs: Names) -> Self {
        Self { applies_when: globs, ..self }
    }

    /// The files that it may read. One that git ignores needs an entry without wildcards.
    pub fn reads(self, globs: Names) -> Self {
        Self { reads: globs, ..self }
    }

    /// The probes that run first, and whose slices it may see.
    pub fn requires(self, probes: Names) -> Self {
        Self { requires: probes, ..self }
    }

    /// The catalogs that it may see.
    pub fn catalogs(self, catalogs: Names) -> Self {
        Self { catalogs, ..self }
    }

    /// The local programs whose version it may ask for.
    pub fn tools(self, tools: Names) -> Self {
        Self { tools, ..self }
    }

    /// Lowers its fuel limit. Only the user can raise a limit.
    pub fn fuel(mut self, units: u64) -> Self {
        self.limits.fuel = Some(units);
        self
    }

    /// Lowers its memory limit.
    pub fn memory_bytes(mut self, bytes: u64) -> Self {
        self.limits.memory_bytes = Some(bytes);
        self
    }

    /// Lowers its time limit.
    pub fn timeout_seconds(mut self, seconds: u64) -> Self {
        self.limits.timeout_seconds = Some(seconds);
        self
    }
}
