//! Holds a probe's slice and raw artifact to the schemas in its manifest.

use std::sync::{Arc, LazyLock};

use codegenie_schema::{Author, Schema};

use crate::manifest::Manifest;

static GRAPH: LazyLock<Result<Arc<Schema>, String>> = LazyLock::new(|| {
    Schema::compile(include_str!("../../../schema/graph.schema.json"), Author::Ourselves).map(Arc::new)
});

pub(crate) struct Schemas {
    pub(crate) slice: Option<Arc<Schema>>,
    /// The graph's and its own, as far as it has them.
    pub(crate) raw: Vec<Arc<Schema>>,
}

/// Whether the schemas in a manifest can be used, and if not, why.
pub fn check_schemas(manifest: &Manifest) -> Result<(), String> {
    Schemas::compile(manifest).map(drop)
}

impl Schemas {
    pub(crate) fn compile(manifest: &Manifest) -> Result<Self, String> {
        let author = if manifest.name.is_built_in() { Author::Ourselves } else { Author::Stranger };
        let own = |key, schema| {
            Schema::compile(schema, author).map(Arc::new).map_err(|cause| format!("`{key}` is not usable: {cause}"))
        };
        let slice = manifest.schema.as_ref().map(|schema| own("schema", schema.get())).transpose()?;
        let of_graph = manifest.graph.as_ref().map(|_| GRAPH.clone());
        let of_raw = manifest.raw_schema.as_ref().map(|schema| own("raw_schema", schema.get()));
        Ok(Self { slice, raw: of_graph.into_iter().chain(of_raw).collect::<Result<_, _>>()? })
    }
}
