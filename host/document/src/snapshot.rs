//! What every report starts from: a document with its raw artifacts, fresh or read back.

use std::collections::BTreeMap;
use std::sync::Arc;

use codegenie_base::{Error, Result};
use codegenie_facts::graph::Graph;

use crate::document::Document;
use crate::ecosystems::Ecosystems;
use crate::first_release;
use crate::graph::{self, Project};
use crate::live::LiveFiles;
use crate::names::ProbeName;

/// All that one run found.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// The document.
    pub document: Document,
    /// The catalog by which its packages are named and ordered.
    pub ecosystems: Arc<Ecosystems>,
    /// Of the file that the document was read from, if it was.
    pub file_sha256: Option<String>,
    /// The files that it was gathered from; none if it was stored.
    pub files: Option<Arc<dyn LiveFiles>>,
    /// By probe: its raw artifact, as JSON.
    raw: BTreeMap<ProbeName, Arc<String>>,
}

impl Snapshot {
    /// Joins the parts. Output of an earlier release gains what today's says of itself.
    pub fn new(
        mut document: Document,
        mut raw: BTreeMap<ProbeName, Arc<String>>,
        ecosystems: Arc<Ecosystems>,
    ) -> Result<Self> {
        if document.schema_version == first_release::VERSION {
            first_release::upgrade(&mut document, &mut raw, &ecosystems)?;
        }
        Ok(Self { document, ecosystems, file_sha256: None, files: None, raw })
    }

    /// Whether `not_read` is whole. The first release noted only some lockfiles, and no manifest.
    pub fn lists_all_unread_files(&self) -> bool {
        self.document.schema_version != first_release::VERSION
    }

    /// Whether it would be in `not_read`, had no graph accounted for it.
    pub fn would_list(&self, file: &str) -> bool {
        self.lists_all_unread_files() || first_release::knew_lockfile(file)
    }

    /// Whether its release would take the packages of this ecosystem from this file.
    pub fn would_read(&self, ecosystem: &str, file: &str) -> bool {
        self.document.schema_version != first_release::VERSION || first_release::knew_format(ecosystem, file)
    }

    /// Whether its release would give this diagnostic of a probe, or of the host.
    pub fn would_warn(&self, probe: Option<&str>, id: &str, file: Option<&str>) -> bool {
        self.document.schema_version != first_release::VERSION || first_release::knew_fault(probe, id, file)
    }

    /// Whether its release would give the fact at this JSON pointer as today's does.
    pub fn would_report(&self, pointer: &str) -> bool {
        self.document.schema_version != first_release::VERSION || first_release::knew_fact(pointer)
    }

    /// Whether a probe's graph is of what serves the build or the deployment, such as actions.
    pub fn is_tooling(&self, probe: &str) -> bool {
        let ecosystem = self.document.probe_status.get(probe).and_then(|status| status.ecosystem.as_ref());
        ecosystem.is_some_and(|name| self.ecosystems.named(name).tooling)
    }

    /// The projects of every graph, by ecosystem.
    pub fn projects(&self) -> Result<Vec<Project>> {
        self.projects_from(|_| true)
    }

    /// The projects of the probes that are `chosen`.
    pub fn projects_from(&self, chosen: impl Fn(&str) -> bool) -> Result<Vec<Project>> {
        let mut graphs = Vec::new();
        for (probe, ecosystem) in self.document.graph_probes().filter(|(probe, _)| chosen(probe.as_str())) {
            let Some(raw) = self.raw.get(probe) else { continue };
            let invalid = |error| Error::failed(format!("`raw/{probe}.json` is not a package graph")).because(error);
            let graph: Graph = serde_json::from_str(raw).map_err(invalid)?;
            graphs.push((self.ecosystems.named(ecosystem), graph));
        }
        Ok(graph::merge(graphs))
    }
}
