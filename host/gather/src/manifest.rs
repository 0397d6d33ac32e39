//! What a probe says about itself, read strictly.

use std::collections::BTreeMap;

use codegenie_sandbox::Limits;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::names::{ProbeName, is_word};

const MAX_BYTES: usize = 1 << 20;

/// A probe's manifest. `schema/manifest.schema.json` describes each field.
#[derive(Debug, Serialize)]
#[allow(missing_docs)]
pub struct Manifest {
    pub name: ProbeName,
    pub version: String,
    pub description: String,
    pub slice: String,
    pub schema: Box<RawValue>,
    pub raw_schema: Option<Box<RawValue>>,
    pub applies_when: Vec<String>,
    pub reads: Vec<String>,
    pub requires: Vec<ProbeName>,
    pub catalogs: Vec<String>,
    pub tools: Vec<String>,
    pub limits: LimitChanges,
}

impl Manifest {
    /// Reads what `describe` returned.
    pub fn parse(json: &str) -> Result<Self, String> {
        if json.len() > MAX_BYTES {
            return Err(format!("it is larger than {MAX_BYTES} bytes"));
        }
        let mut fields =
            Fields(serde_json::from_str(json).map_err(|error| format!("it is not a JSON object: {error}"))?);
        let manifest = Self {
            name: fields.required("name")?,
            version: fields.required("version")?,
            description: fields.required("description")?,
            slice: fields.required("slice")?,
            schema: fields.required("schema")?,
            raw_schema: fields.optional("raw_schema")?,
            applies_when: fields.optional("applies_when")?.unwrap_or_else(|| vec!["**".to_owned()]),
            reads: fields.optional("reads")?.unwrap_or_default(),
            requires: fields.optional("requires")?.unwrap_or_default(),
            catalogs: fields.optional("catalogs")?.unwrap_or_default(),
            tools: fields.optional("tools")?.unwrap_or_default(),
            limits: fields.optional("limits")?.unwrap_or_default(),
        };
        if let Some(unknown) = fields.0.keys().find(|key| !key.starts_with("x-")) {
            return Err(format!("it has the unknown key `{unknown:.80}`; a key of your own must start with `x-`"));
        }
        let version_character = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '+' | '_');
        if !(1..=64).contains(&manifest.version.len()) || !manifest.version.chars().all(version_character) {
            return Err("`version` must be up to 64 letters, digits, `.`, `-`, `+` and `_`".to_owned());
        }
        if !is_word(&manifest.slice, &['_', '-']) {
            return Err("`slice` must be up to 64 lower-case letters, digits, `_` and `-`".to_owned());
        }
        Ok(manifest)
    }
}

/// Taken one by one, since serde's `flatten` can't keep a schema as unparsed text.
struct Fields<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Fields<'a> {
    fn optional<T: Deserialize<'a>>(&mut self, key: &str) -> Result<Option<T>, String> {
        let parse = |raw: &'a RawValue| serde_json::from_str(raw.get()).map_err(|error| format!("`{key}`: {error}"));
        self.0.remove(key).map_or(Ok(None), parse)
    }

    fn required<T: Deserialize<'a>>(&mut self, key: &str) -> Result<T, String> {
        self.optional(key)?.ok_or_else(|| format!("it has no `{key}`"))
    }
}

/// Limits as a manifest or a user writes them: any may be left out.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct LimitChanges {
    #[serde(skip_serializing_if = "Option::is_none")]
    fuel: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    memory_bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    timeout_seconds: Option<u64>,
}

impl LimitChanges {
    /// `limits`, with those that are given here replaced.
    pub fn set(self, limits: Limits) -> Limits {
        Limits {
            fuel: self.fuel.unwrap_or(limits.fuel),
            memory_bytes: self.memory_bytes.unwrap_or(limits.memory_bytes),
            timeout_seconds: self.timeout_seconds.unwrap_or(limits.timeout_seconds),
        }
    }

    /// Like [`Self::set`], but nothing is raised.
    pub fn lower(self, limits: Limits) -> Limits {
        let wanted = self.set(limits);
        Limits {
            fuel: wanted.fuel.min(limits.fuel),
            memory_bytes: wanted.memory_bytes.min(limits.memory_bytes),
            timeout_seconds: wanted.timeout_seconds.min(limits.timeout_seconds),
        }
    }
}
