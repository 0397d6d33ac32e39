//! Builds the manifest that a probe's `describe` export returns.

use std::collections::BTreeMap;

use codegenie_facts::findings::Kind;
use schemars::JsonSchema;
use serde::{Serialize, Serializer, ser::Error};
use serde_json::value::RawValue;

use crate::schema;

type Names = &'static [&'static str];

/// What a probe is called, when it runs and what it needs.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Manifest {
    name: &'static str,
    version: &'static str,
    description: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    slice: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    schema: Option<Schema>,
    #[serde(skip_serializing_if = "Option::is_none")]
    raw_schema: Option<Schema>,
    #[serde(skip_serializing_if = "Option::is_none")]
    graph: Option<GraphOf>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) findings: BTreeMap<&'static str, Kind>,
    applies_when: Names,
    pub(crate) reads: Names,
    pub(crate) requires: Names,
    pub(crate) catalogs: Names,
    pub(crate) tools: Names,
    limits: Limits,
}

#[derive(Clone, Copy, Debug)]
enum Schema {
    Written(&'static str),
    Derived(fn() -> serde_json::Value),
}

impl Serialize for Schema {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let not_json = |error| S::Error::custom(format!("a schema is not JSON: {error}"));
        match self {
            Self::Written(text) => serde_json::from_str::<&RawValue>(text).map_err(not_json)?.serialize(serializer),
            Self::Derived(derive) => derive().serialize(serializer),
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
struct GraphOf {
    ecosystem: &'static str,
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

    /// Names the slice, and gives its JSON Schema. Only a probe with a graph or findings can do without.
    pub fn slice(self, name: &'static str, schema: &'static str) -> Self {
        Self { slice: Some(name), schema: Some(Schema::Written(schema)), ..self }
    }

    /// Names the slice, and derives its schema from `T`, whose doc comments become the descriptions.
    pub fn slice_of<T: JsonSchema>(self, name: &'static str) -> Self {
        Self { slice: Some(name), schema: Some(Schema::Derived(schema::of_output::<T>)), ..self }
    }

    /// Says that the raw artifact is a package graph. `ecosystem` is a purl type, such as `gem`.
    pub fn graph(self, ecosystem: &'static str) -> Self {
        Self { graph: Some(GraphOf { ecosystem }), ..self }
    }

    /// Declares a kind of finding. Unless the probe is built in, `id` is `publisher.name`.
    pub fn finding(mut self, id: &'static str, kind: Kind) -> Self {
        self.findings.insert(id, kind);
        self
    }

    /// Gives the JSON Schema of the raw artifact.
    pub fn raw_schema(self, schema: &'static str) -> Self {
        Self { raw_schema: Some(Schema::Written(schema)), ..self }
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
