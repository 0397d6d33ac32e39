//! What gather would give for some files.

use std::collections::BTreeMap;
use std::sync::Arc;

use codegenie_config::Catalogs;
use codegenie_document::{Document, SCHEMA_VERSION, Snapshot};
use codegenie_probe_common::testing::gather;
use codegenie_probe_install_settings::InstallSettings;
use codegenie_probe_node_manifest::NodeManifest;
use codegenie_probe_python_manifest::PythonManifest;
use serde_json::{Value, json};

pub(crate) fn snapshot(files: &[(&str, &str)]) -> Snapshot {
    let status = |ecosystem: Option<&str>| json!({"status": "ok", "version": "1", "digest": format!("sha256:{:064}", 0), "ecosystem": ecosystem});
    let settings = gather::<InstallSettings>(files);
    let mut findings: Vec<Value> = settings.findings.iter().map(|finding| json!(finding)).collect();
    for finding in &mut findings {
        finding["probe"] = "install_settings".into();
        finding["severity"] = "high".into();
    }
    let diagnostics = settings.diagnostics.iter().map(|one| {
        let severity = format!("{:?}", one.severity).to_lowercase();
        json!({"probe": "install_settings", "severity": severity, "id": one.id, "path": one.place.path, "message": one.message})
    });
    let diagnostics: Vec<Value> = diagnostics.collect();
    let document = json!({
        "schema_version": SCHEMA_VERSION, "generated_at": "", "repo": {"root": "shop"}, "probes": {},
        "probe_status": {
            "install_settings": status(None), "node_manifest": status(Some("npm")), "python_manifest": status(Some("pypi")),
        },
        "findings": findings, "diagnostics": diagnostics,
    });
    let document: Document = serde_json::from_value(document).unwrap();
    let graphs = [
        ("node_manifest", gather::<NodeManifest>(files).raw),
        ("python_manifest", gather::<PythonManifest>(files).raw),
    ];
    let graphs = graphs.into_iter().filter(|(_, graph)| !graph.is_null());
    let raw = graphs.map(|(probe, graph)| (serde_json::from_value(json!(probe)).unwrap(), Arc::new(graph.to_string())));
    let ecosystems = Catalogs::with(&BTreeMap::new()).unwrap().ecosystems().unwrap();
    Snapshot::new(document, raw.collect(), ecosystems).unwrap()
}
