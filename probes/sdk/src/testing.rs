//! An in-memory repository, so that a probe's logic is tested without WebAssembly.

use std::collections::BTreeMap;

use codegenie_facts::findings::Finding;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde_json::Value;

use crate::{Confidence, Context, Diagnostic, Manifest, Probe, Refusal, RefusalKind, Repo, Report, json, text};

/// Files and context for a test. Under [`MemoryRepo::gather`], a probe gets only what its manifest
/// asks for, as it would from the real host.
#[derive(Clone, Debug, Default)]
pub struct MemoryRepo {
    files: BTreeMap<String, Vec<u8>>,
    slices: BTreeMap<String, String>,
    catalogs: BTreeMap<String, String>,
    tools: BTreeMap<String, String>,
    config: Option<String>,
    reads: Option<GlobSet>,
}

/// What a probe gave.
#[derive(Debug)]
pub struct Gathered {
    /// Its slice.
    pub slice: Value,
    /// Its graph or other raw artifact, or null.
    pub raw: Value,
    /// Its confidence.
    pub confidence: Confidence,
    /// Its diagnostics, ordered by place.
    pub diagnostics: Vec<Diagnostic>,
    /// Its findings, ordered by id and place.
    pub findings: Vec<Finding>,
}

impl Gathered {
    /// The id of each diagnostic.
    pub fn ids(&self) -> Vec<&str> {
        self.diagnostics.iter().map(|diagnostic| diagnostic.id.as_str()).collect()
    }
}

impl MemoryRepo {
    /// An empty repository.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces a file.
    pub fn file(mut self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.files.insert(path.to_owned(), content.as_ref().to_vec());
        self
    }

    /// Supplies the slice of another probe.
    pub fn with_slice(mut self, probe: &str, slice: &Value) -> Self {
        self.slices.insert(probe.to_owned(), slice.to_string());
        self
    }

    /// Supplies a catalog.
    pub fn with_catalog(mut self, name: &str, catalog: &Value) -> Self {
        self.catalogs.insert(name.to_owned(), catalog.to_string());
        self
    }

    /// Supplies what a local program prints as its version.
    pub fn with_tool(mut self, tool: &str, version: &str) -> Self {
        self.tools.insert(tool.to_owned(), version.to_owned());
        self
    }

    /// Supplies the user's settings for the probe.
    pub fn with_config(mut self, config: &Value) -> Self {
        self.config = Some(config.to_string());
        self
    }

    /// Runs a probe.
    ///
    /// # Panics
    /// If the probe fails or gives a finding that it did not declare, or its manifest holds a bad glob.
    pub fn gather<P: Probe>(&self) -> Gathered {
        let mut report = Report::default();
        let manifest = P::manifest();
        let slice = P::gather(&self.granted(&manifest), &mut report).expect("the probe should succeed");
        let raw = report.take_raw().expect("the raw artifact should serialise");
        for Finding { id, .. } in &report.findings {
            assert!(manifest.findings.contains_key(id.as_str()), "the manifest should declare the finding `{id}`");
        }
        Gathered {
            slice: serde_json::to_value(slice).expect("the slice should serialise"),
            raw: raw.as_deref().map_or(Value::Null, |raw| serde_json::from_str(raw).expect("the SDK wrote it")),
            confidence: report.confidence(),
            diagnostics: report.diagnostics().cloned().collect(),
            findings: report.findings.into_iter().collect(),
        }
    }

    fn granted(&self, manifest: &Manifest) -> Self {
        let mut granted = self.clone();
        granted.reads = Some(glob_set(manifest.reads).expect("`reads` should hold globs"));
        granted.slices.retain(|name, _| manifest.requires.contains(&name.as_str()));
        granted.catalogs.retain(|name, _| manifest.catalogs.contains(&name.as_str()));
        granted.tools.retain(|name, _| manifest.tools.contains(&name.as_str()));
        granted
    }
}

fn glob_set(globs: &[&str]) -> Result<GlobSet, globset::Error> {
    let mut set = GlobSetBuilder::new();
    for glob in globs {
        set.add(GlobBuilder::new(glob).literal_separator(true).empty_alternates(true).build()?);
    }
    set.build()
}

impl Repo for MemoryRepo {
    fn files(&self, globs: &[&str]) -> Result<Vec<String>, Refusal> {
        let set = glob_set(globs).map_err(|error| Refusal::new(RefusalKind::Malformed, error.to_string()))?;
        Ok(self.files.keys().filter(|path| set.is_match(path)).cloned().collect())
    }

    fn read(&self, path: &str, max_bytes: u64) -> Result<Vec<u8>, Refusal> {
        if self.reads.as_ref().is_some_and(|reads| !reads.is_match(path)) {
            return Err(Refusal::new(RefusalKind::NotGranted, "the manifest's `reads` doesn't cover it"));
        }
        match self.files.get(path) {
            None => Err(Refusal::new(RefusalKind::NotFound, "there is no such file")),
            Some(bytes) if bytes.len() as u64 > max_bytes => {
                Err(Refusal::new(RefusalKind::SizeCapExceeded, format!("it is larger than {max_bytes} bytes")))
            }
            Some(bytes) => Ok(bytes.clone()),
        }
    }

    fn read_json(&self, path: &str, max_bytes: u64) -> Result<String, Refusal> {
        json::compact(&text::decode(self.read(path, max_bytes)?))
    }
}

impl Context for MemoryRepo {
    fn slice(&self, probe: &str) -> Option<String> {
        self.slices.get(probe).cloned()
    }

    fn catalog(&self, name: &str) -> Option<String> {
        self.catalogs.get(name).cloned()
    }

    fn tool_version(&self, tool: &str) -> Option<String> {
        self.tools.get(tool).cloned()
    }

    fn config(&self) -> String {
        self.config.clone().unwrap_or_else(|| "{}".to_owned())
    }
}

/// Panics if a quick reader takes `text` and gives another tree than the general one, lines included.
/// Gives whether any took it.
#[doc(hidden)]
pub fn assert_readers_agree(text: &str) -> bool {
    use crate::{jsonc, quick, yaml};
    let (as_yaml, as_jsonc) = (quick::yaml::read(text), quick::json::read(text, true));
    if let Some(documents) = &as_yaml {
        assert_eq!(
            format!("{:?}", Ok::<_, Refusal>(documents)),
            format!("{:?}", yaml::parse_in_general(text)),
            "{text:?}"
        );
    }
    if let Some(root) = &as_jsonc {
        assert_eq!(format!("{:?}", Ok::<_, Refusal>(root)), format!("{:?}", jsonc::parse_in_general(text)), "{text:?}");
    }
    if let Some(root) = quick::json::read(text, false) {
        assert_eq!(Ok(root.to_json()), json::parse_in_general(text).map(|root| root.to_json()), "{text:?}");
    }
    as_yaml.is_some() || as_jsonc.is_some()
}
