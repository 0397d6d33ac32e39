//! `Pipfile.lock`, which lists the packages of each category, and no edges.

use std::collections::HashMap;

use codegenie_facts::graph::Origin;
use codegenie_sdk::text::excerpt;
use codegenie_sdk::{Node, Refusal};

use super::lock::{Coverage, Listed, Lock};
use crate::address::{Place, VERSION_CONTROL, publishable};
use crate::pipfile;
use crate::requirement::pin;

const META: &str = "_meta";

pub(super) fn read(root: &Node<'_>, project: &str) -> Result<Lock, Refusal> {
    if root.get(META).or(root.get("default")).is_none() {
        return Err(Refusal::malformed(1, "it has neither `_meta` nor `default`, so it is no lockfile"));
    }
    let meta = &root[META];
    let indexes = Indexes::new(meta["sources"].items());
    let mut listed = Vec::new();
    for (category, packages) in root.entries().filter(|(key, _)| *key != META) {
        if !packages.is_map() {
            return Err(Refusal::malformed(packages.line(), format!("`{}` is not an object", excerpt(category))));
        }
        for (key, entry) in packages.entries() {
            if !entry.is_map() {
                return Err(Refusal::malformed(entry.line(), format!("`{}` is not an object", excerpt(key))));
            }
            let hashes = entry["hashes"].items().iter().chain(entry.get("hash"));
            let files = hashes.map(|hash| Origin::new(None, hash.to_text(), entry.line())).collect();
            let version = entry["version"].as_str().and_then(pin);
            let one = Listed::at(pipfile::name(key), version, place(entry, &indexes, project), entry.line(), files);
            listed.push(Listed { dev: Some(category == "develop"), ..one });
        }
    }
    let version = meta["pipfile-spec"].to_text();
    let is_known_version = version.as_deref().is_none_or(|version| version.parse().is_ok_and(|spec: u32| spec <= 6));
    Ok(Lock { version, is_known_version, ..Lock::new(listed, Coverage::EveryGroup) })
}

fn place(entry: &Node<'_>, indexes: &Indexes<'_>, project: &str) -> Place {
    if let Some(url) = VERSION_CONTROL.iter().find_map(|key| entry[key].as_str()) {
        return Place::repository(url, entry["ref"].text());
    }
    match entry["path"].as_str().or(entry["file"].as_str()) {
        Some(written) => Place::of(written, project),
        None => Place::Index(indexes.address(entry["index"].as_str())),
    }
}

struct Indexes<'a> {
    by_name: HashMap<&'a str, &'a str>,
    only: Option<&'a str>,
}

impl<'a> Indexes<'a> {
    fn new(sources: &'a [Node<'_>]) -> Self {
        let named = sources.iter().filter_map(|source| source["name"].as_str().zip(source["url"].as_str()));
        let only = if let [only] = sources { only["url"].as_str() } else { None };
        Self { by_name: named.collect(), only }
    }

    /// An entry that names no index may come from any.
    fn address(&self, name: Option<&str>) -> Option<String> {
        name.and_then(|name| self.by_name.get(name).copied()).or(self.only).and_then(publishable)
    }
}
