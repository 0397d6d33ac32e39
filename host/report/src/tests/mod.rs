//! The summary and the brief, from documents that are written out here.

mod brief;
mod summary;

use std::collections::BTreeMap;
use std::sync::Arc;

use codegenie_document::{Ecosystems, FileContent, LiveFiles, SCHEMA_VERSION, Snapshot};
use serde_json::{Value, json};

use crate::summary::Styles;

/// A run in the making.
struct Run {
    document: Value,
    graphs: BTreeMap<String, Value>,
    paths: Vec<String>,
}

impl Run {
    fn new() -> Self {
        let document = json!({
            "schema_version": SCHEMA_VERSION, "generated_at": "", "repo": {"root": "shop"},
            "probes": {}, "probe_status": {}, "findings": [], "not_read": [], "diagnostics": [],
        });
        Self { document, graphs: BTreeMap::new(), paths: Vec::new() }
    }

    fn planned(projects: impl IntoIterator<Item = Value>) -> Self {
        let mut run = Self::new();
        run.slice("build_plan", json!({"projects": Vec::from_iter(projects)}));
        run
    }

    fn status(&mut self, probe: &str, status: &str) {
        let digest = format!("sha256:{}", "0".repeat(64));
        self.document["probe_status"][probe] = json!({"status": status, "version": "1", "digest": digest});
    }

    fn slice(&mut self, probe: &str, slice: Value) {
        self.status(probe, "ok");
        self.document["probes"][probe] = json!({"slice": slice});
    }

    fn graph(&mut self, ecosystem: &str, projects: impl IntoIterator<Item = Value>) {
        self.status(ecosystem, "ok");
        self.document["probe_status"][ecosystem]["ecosystem"] = ecosystem.into();
        self.graphs.insert(ecosystem.to_owned(), json!({"projects": Vec::from_iter(projects)}));
    }

    fn push(&mut self, list: &str, item: Value) {
        self.document[list].as_array_mut().unwrap().push(item);
    }

    fn diagnostic(&mut self, severity: &str, id: &str, path: &str) {
        self.push("diagnostics", json!({"severity": severity, "id": id, "path": path, "message": "it is odd"}));
    }

    fn finding(&mut self, path: &str, message: &str) {
        let finding =
            json!({"severity": "high", "probe": "ci", "id": "ci.x", "path": path, "line": 3, "message": message});
        self.push("findings", finding);
    }

    fn unread(&mut self, ecosystem: &str, path: &str) {
        self.push("not_read", json!({"path": path, "ecosystem": ecosystem, "kind": "manifest"}));
    }

    fn node(&mut self, path: &str, scripts: Value) {
        let slice = json!({
            "path": path, "package_manager": "pnpm", "additional_lockfiles": [], "install_command": "pnpm install",
            "node_version_pinned": "22", "node_version_resolved_locally": "v18.1.7", "commands": scripts,
            "output_artifacts": [], "other_projects": [],
        });
        self.slice("node_build_system", slice);
    }

    fn snapshot(&self) -> Snapshot {
        let raw = self.graphs.iter().map(|(probe, graph)| (probe.parse().unwrap(), Arc::new(graph.to_string())));
        let document = serde_json::from_value(self.document.clone()).unwrap();
        let mut snapshot = Snapshot::new(document, raw.collect(), Arc::new(Ecosystems::new(Vec::new()))).unwrap();
        snapshot.files = Some(Arc::new(Listing(self.paths.clone())));
        snapshot
    }

    fn summary(&self, width: usize) -> String {
        crate::summary::facts(&self.snapshot(), width, &Styles::default()).unwrap()
    }

    fn brief(&self) -> String {
        crate::brief::render(&self.snapshot()).unwrap()
    }
}

/// A Rust project whose commands run in its folder.
fn plan(path: &str, role: &str) -> Value {
    json!({
        "path": path, "ecosystem": "cargo", "manager": "cargo", "role": role,
        "runtime": {"name": "rust", "version": "1.88.0", "source": "rust-toolchain.toml"},
        "install": {"run": "cargo fetch", "cwd": path, "source": "convention"},
        "test": {"run": "cargo test", "cwd": path, "source": "ci.yml:31"},
        "entry_points": [codegenie_sdk::path::join(path, "src/main.rs")],
    })
}

/// Files of which only the names are known, and in which `hunter22` is a secret.
#[derive(Debug)]
struct Listing(Vec<String>);

impl LiveFiles for Listing {
    fn paths(&self) -> &[String] {
        &self.0
    }

    fn content(&self, _: &str) -> FileContent {
        FileContent::Unreadable
    }

    fn object_id(&self, _: &str) -> Option<String> {
        None
    }

    fn is_sensitive(&self, _: &str) -> bool {
        false
    }

    fn read_by(&self, _: &str) -> &[String] {
        &[]
    }

    fn sanitized(&self, text: &str) -> String {
        text.replace("hunter22", "<REDACTED>")
    }

    fn tells_secrets_apart(&self) -> bool {
        false
    }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in\n{text}");
}
