//! Finds the Kubernetes manifests among a repository's JSON files, reading few of the others.

use std::collections::BTreeMap;

use codegenie_probe_common::fixtures::Fixtures;
use codegenie_sdk::{Host, RefusalKind, Result, path};
use memchr::memmem;
use serde::Deserialize;

pub(crate) const CATALOG: &str = "other_json";

/// How many of a folder's files are looked into, and up to what size, to tell whether it holds manifests.
const SAMPLE_FILES: usize = 16;
const SAMPLE_BYTES: u64 = 128 << 10;

#[derive(Deserialize)]
struct OtherJson {
    #[serde(default)]
    file_names: Vec<String>,
    #[serde(default)]
    folders: Vec<String>,
}

impl OtherJson {
    fn has_name(&self, name: &str) -> bool {
        self.file_names.iter().any(|pattern| match pattern.split_once('*') {
            Some((start, end)) => name.starts_with(start) && name.ends_with(end),
            None => name == pattern,
        })
    }

    fn has_folder(&self, folder: &str) -> bool {
        folder.split('/').any(|name| self.folders.iter().any(|known| known == name))
    }
}

/// The JSON files of each folder that is seen to hold a manifest.
pub(crate) fn candidates(host: &impl Host, fixtures: &Fixtures) -> Result<Vec<String>> {
    let others: Vec<OtherJson> = host.catalog_entries(CATALOG)?;
    let files = fixtures.named(host, ["*.json"])?;
    let mut by_folder = BTreeMap::<&str, Vec<&String>>::new();
    for file in files.iter().filter(|file| !others.iter().any(|other| other.has_name(path::file_name(file)))) {
        by_folder.entry(path::parent(file)).or_default().push(file);
    }
    by_folder.retain(|folder, files| {
        !others.iter().any(|other| other.has_folder(folder))
            && files.iter().take(SAMPLE_FILES).any(|file| may_be_manifest(host, file))
    });
    Ok(by_folder.into_values().flatten().cloned().collect())
}

fn may_be_manifest(host: &impl Host, file: &str) -> bool {
    match host.read_text(file, SAMPLE_BYTES) {
        Ok(text) => has_manifest_keys(&text),
        Err(refusal) => refusal.kind == RefusalKind::NotGranted && is_kubectls(file),
    }
}

pub(crate) fn has_manifest_keys(text: &str) -> bool {
    ["\"apiVersion\"", "\"kind\""].iter().all(|key| memmem::find(text.as_bytes(), key.as_bytes()).is_some())
}

/// Of the JSON that is withheld since it may hold credentials, only this may also be a manifest.
pub(crate) fn is_kubectls(file: &str) -> bool {
    path::parent(file).split('/').any(|name| name == ".kube")
}
