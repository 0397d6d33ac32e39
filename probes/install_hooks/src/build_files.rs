//! The files that a build tool runs because of their name, and Cargo's build scripts.

use codegenie_sdk::{Host, Node, Repo, Result, caps, path, toml};
use serde::Deserialize;

use crate::findings::Findings;
use crate::rules;
use crate::tree::{Tree, ends_in};

pub(crate) const CATALOG: &str = "build_files";

#[derive(Deserialize)]
struct Tool {
    name: String,
    file_names: Vec<String>,
    #[serde(default)]
    beside: Vec<String>,
}

pub(crate) fn find(host: &impl Host, tree: &Tree, found: &mut Findings) -> Result<()> {
    for tool in host.catalog_entries::<Tool>(CATALOG)? {
        for file in tree.own().filter(|file| tool.file_names.iter().any(|name| fits(name, file))) {
            let is_in_place = tool.beside.is_empty() || tool.beside.iter().any(|name| tree.has_beside(file, name));
            if is_in_place && !is_plain_module(host, tree, file) {
                watch(found, file, &tool.name);
            }
        }
    }
    for manifest in tree.own_named("Cargo.toml") {
        for script in cargo_scripts(host, manifest) {
            if let Some(file) = tree.resolve(path::parent(manifest), &script) {
                watch(found, &file, "Cargo");
            }
        }
    }
    Ok(())
}

pub(crate) fn watch(found: &mut Findings, file: &str, tool: &str) {
    let message = format!("{tool} can run what this file holds when the project is installed or built");
    found.watch(rules::BUILD_FILE, file, message);
}

/// Whether it is a `setup.py` that is just one module of a package.
fn is_plain_module(repo: &impl Repo, tree: &Tree, file: &str) -> bool {
    let builds = |text: String| ["setuptools", "distutils"].iter().any(|tool| text.contains(tool));
    file.ends_with("/setup.py")
        && tree.has_beside(file, "__init__.py")
        && !["pyproject.toml", "setup.cfg"].iter().any(|name| tree.has_beside(file, name))
        && !repo.read_text(file, caps::FILE).map_or(true, builds)
}

/// A first `*` stands for any start of a name.
fn fits(name: &str, file: &str) -> bool {
    name.strip_prefix('*').map_or_else(|| ends_in(file, name), |ending| file.ends_with(ending))
}

/// What `package.build` names, or else `build.rs`. Cargo's own probe reports a broken manifest.
fn cargo_scripts(repo: &impl Repo, manifest: &str) -> Vec<String> {
    let text = repo.read_text(manifest, caps::MANIFEST).unwrap_or_default();
    let may_name_one =
        text.contains('\\') || text.match_indices("build").any(|(at, _)| !text[at..].starts_with("build-"));
    let root = if may_name_one { toml::parse(&text).unwrap_or_default() } else { Node::default() };
    let build = &root.get("package").unwrap_or(&root["project"])["build"];
    if build.is_null() || build.as_bool() == Some(true) {
        return vec!["build.rs".to_owned()];
    }
    build.one_or_many().iter().filter_map(Node::as_str).map(|script| script.replace('\\', "/")).collect()
}
