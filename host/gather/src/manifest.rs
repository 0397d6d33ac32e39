//! What a probe says about itself, read strictly.

use std::collections::BTreeMap;

use codegenie_config::LimitChanges;
use codegenie_document::{FindingId, FindingKind, ProbeName, is_word};
use codegenie_facts::not_read;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

const MAX_BYTES: usize = 1 << 20;
const MAX_DESCRIPTION: usize = 300;
const MAX_HELP: usize = 4000;
/// What the host's own kinds of change start with. No publisher may add to them.
const RESERVED_SUBJECTS: [&str; 8] = ["ci", "coverage", "image", "package", "port", "probe", "script", "slice"];

/// A probe's manifest. `schema/manifest.schema.json` describes each field.
#[derive(Debug, Serialize)]
#[allow(missing_docs)]
pub struct Manifest {
    pub name: ProbeName,
    pub version: String,
    pub description: String,
    pub slice: Option<String>,
    pub schema: Option<Box<RawValue>>,
    pub raw_schema: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub graph: Option<GraphOf>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub findings: BTreeMap<FindingId, FindingKind>,
    pub applies_when: Vec<String>,
    pub reads: Vec<String>,
    pub requires: Vec<ProbeName>,
    pub catalogs: Vec<String>,
    pub tools: Vec<String>,
    pub limits: LimitChanges,
}

/// Whose packages a probe's graph holds.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct GraphOf {
    /// A purl type.
    pub ecosystem: String,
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
            slice: fields.optional("slice")?,
            schema: fields.unparsed("schema"),
            raw_schema: fields.unparsed("raw_schema"),
            graph: fields.optional("graph")?,
            findings: fields.optional("findings")?.unwrap_or_default(),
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
        manifest.check_slice()?;
        manifest.check_graph()?;
        manifest.check_findings()?;
        Ok(manifest)
    }

    /// Whether it asks which lockfiles no graph accounts for.
    pub(crate) fn follows_graphs(&self) -> bool {
        self.catalogs.iter().any(|catalog| catalog == not_read::LOCKFILES)
    }

    fn check_slice(&self) -> Result<(), String> {
        match (&self.slice, &self.schema) {
            (Some(name), Some(_)) if is_word(name, &['_', '-']) => Ok(()),
            (Some(_), Some(_)) => Err("`slice` must be up to 64 lower-case letters, digits, `_` and `-`".to_owned()),
            (Some(_), None) => Err("it has no `schema`".to_owned()),
            (None, None) if self.graph.is_some() || !self.findings.is_empty() => Ok(()),
            (None, _) => Err("it has no `slice`".to_owned()),
        }
    }

    fn check_graph(&self) -> Result<(), String> {
        let Some(GraphOf { ecosystem }) = &self.graph else { return Ok(()) };
        if !is_word(ecosystem, &['.', '-']) {
            return Err(
                "`graph.ecosystem` must be a purl type: up to 64 lower-case letters, digits, `.` and `-`".to_owned()
            );
        }
        if self.follows_graphs() {
            return Err(format!(
                "it gives a graph, so it can't ask for `{}`, which follows from every graph",
                not_read::LOCKFILES
            ));
        }
        Ok(())
    }

    fn check_findings(&self) -> Result<(), String> {
        for (id, kind) in &self.findings {
            match self.name.publisher() {
                Some(publisher) if id.subject() != publisher => {
                    return Err(format!("the finding `{id}` must start with its publisher's name, `{publisher}.`"));
                }
                Some(publisher) if RESERVED_SUBJECTS.contains(&publisher) => {
                    return Err(format!("the finding `{id}` starts with `{publisher}.`, as codegenie's own kinds do"));
                }
                _ => {}
            }
            if kind.description.len() > MAX_DESCRIPTION || kind.help.as_ref().is_some_and(|help| help.len() > MAX_HELP)
            {
                return Err(format!(
                    "the finding `{id}` may have {MAX_DESCRIPTION} bytes of `description`, and {MAX_HELP} of `help`"
                ));
            }
        }
        Ok(())
    }
}

/// Taken one by one, since serde's `flatten` can't keep a schema as unparsed text.
struct Fields<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Fields<'a> {
    fn optional<T: Deserialize<'a>>(&mut self, key: &str) -> Result<Option<T>, String> {
        let parse = |raw: &'a RawValue| serde_json::from_str(raw.get()).map_err(|error| format!("`{key}`: {error}"));
        self.0.remove(key).map_or(Ok(None), parse)
    }

    /// Like [`Self::optional`], which would read a long schema a second time.
    fn unparsed(&mut self, key: &str) -> Option<Box<RawValue>> {
        self.0.remove(key).filter(|raw| raw.get() != "null").map(ToOwned::to_owned)
    }

    fn required<T: Deserialize<'a>>(&mut self, key: &str) -> Result<T, String> {
        self.optional(key)?.ok_or_else(|| format!("it has no `{key}`"))
    }
}
