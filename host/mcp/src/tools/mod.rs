//! The tools. Each is the type of its arguments, whose doc comments are what a model is told.

mod brief;
mod build_plan;
mod diff;
mod find;
mod slice;
mod why;

use std::sync::Arc;

use codegenie_base::{Error, Result};
use codegenie_document::{Ecosystems, Snapshot};
use codegenie_fleet_core::Store;
use rmcp::model::{JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use schemars::transform::RestrictFormats;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::folders::Folders;
use crate::scanner::Scanner;

static ALL: [Entry; 6] = [
    Entry::of::<brief::Brief>(),
    Entry::of::<build_plan::BuildPlan>(),
    Entry::of::<slice::Slice>(),
    Entry::of::<why::Why>(),
    Entry::of::<diff::Diff>(),
    Entry::of::<find::Find>(),
];

/// What every call works with.
pub(crate) struct Served {
    pub(crate) folders: Folders,
    pub(crate) scanner: Box<dyn Scanner>,
    pub(crate) fleet: Option<Fleet>,
}

/// What `find` answers from.
pub struct Fleet {
    /// It is only read.
    pub store: Store,
    /// The catalog by which names and versions are compared.
    pub ecosystems: Arc<Ecosystems>,
}

impl Served {
    pub(crate) fn tools(&self) -> impl Iterator<Item = &'static Entry> {
        ALL.iter().filter(|tool| !tool.needs_fleet || self.fleet.is_some())
    }

    pub(crate) fn tool(&self, name: &str) -> Result<&'static Entry> {
        let names = self.tools().map(|tool| tool.name);
        let unknown = || Error::usage(format!("there is no tool `{name}`")).suggest(name, names);
        self.tools().find(|tool| tool.name == name).ok_or_else(unknown)
    }

    fn snapshot(&self, path: Option<&str>) -> Result<Snapshot> {
        self.scanner.snapshot(&self.folders.repository(path)?)
    }
}

trait Tool: DeserializeOwned + JsonSchema {
    const NAME: &str;
    const TITLE: &str;
    const NEEDS_FLEET: bool = false;

    /// The text of the reply.
    fn call(self, served: &Served) -> Result<String>;
}

/// A tool, without its type.
pub(crate) struct Entry {
    name: &'static str,
    needs_fleet: bool,
    pub(crate) describe: fn() -> rmcp::model::Tool,
    pub(crate) call: fn(JsonObject, &Served) -> Result<String>,
}

impl Entry {
    const fn of<T: Tool>() -> Self {
        Self { name: T::NAME, needs_fleet: T::NEEDS_FLEET, describe: describe::<T>, call: call::<T> }
    }
}

fn describe<T: Tool>() -> rmcp::model::Tool {
    // Strict clients refuse a format such as `uint`, which no draft defines.
    let generator = SchemaSettings::draft2020_12().with_transform(RestrictFormats::default()).into_generator();
    let mut schema = generator.into_root_schema_for::<T>();
    schema.remove("title");
    let description = schema.remove("description");
    let description = description.as_ref().and_then(Value::as_str).unwrap_or_default().replace('\n', " ");
    let annotations = ToolAnnotations::new().read_only(true).destructive(false).idempotent(true).open_world(false);
    let schema = std::mem::take(schema.ensure_object());
    rmcp::model::Tool::new(T::NAME, description, schema).with_title(T::TITLE).with_annotations(annotations)
}

fn call<T: Tool>(mut arguments: JsonObject, served: &Served) -> Result<String> {
    // Models write null for an argument that they don't use.
    arguments.retain(|_, value| !value.is_null());
    let tool: T = serde_path_to_error::deserialize(Value::Object(arguments))
        .map_err(|error| Error::usage(format!("the arguments of `{}` are not valid", T::NAME)).because(error))?;
    tool.call(served)
}
