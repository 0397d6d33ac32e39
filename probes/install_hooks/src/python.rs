//! The build code that a `pyproject.toml` names. Python's own probe reports a broken one.

use std::collections::BTreeSet;

use codegenie_sdk::{Node, Repo, caps, path, toml};

use crate::build_files::watch;
use crate::findings::Findings;
use crate::tree::Tree;

/// A file without any of these names no build code. A `\u` may spell one of the others.
const MARKERS: [&str; 7] = ["backend-path", "custom", "poetry", "setup-script", "cmdclass", "\\u", "\\U"];

pub(crate) fn find(repo: &impl Repo, tree: &Tree, found: &mut Findings) {
    let mut backend_folders = BTreeSet::new();
    for manifest in tree.own_named("pyproject.toml") {
        let text = repo.read_text(manifest, caps::FILE).unwrap_or_default();
        if !MARKERS.iter().any(|marker| text.contains(marker)) {
            continue;
        }
        let root = toml::parse(&text).unwrap_or_default();
        let folder = path::parent(manifest);
        for (tool, script) in scripts(&root["tool"]) {
            if let Some(file) = script.as_str().and_then(|script| tree.resolve(folder, script)) {
                watch(found, &file, tool);
            }
        }
        for (_, class) in root["tool"]["setuptools"]["cmdclass"].entries() {
            let Some((module, _)) = class.as_str().and_then(|class| class.rsplit_once('.')) else { continue };
            for place in [folder.to_owned(), path::join(folder, "src")] {
                for file in module_files(tree, &place, module) {
                    watch(found, &file, "setuptools");
                }
            }
        }
        let backend = root["build-system"]["build-backend"].as_str().unwrap_or_default();
        let module = backend.split(':').next().unwrap_or_default().trim();
        let places = root["build-system"]["backend-path"].items().iter().filter_map(Node::as_str);
        for place in places.filter_map(|place| path::resolve(folder, place)).collect::<BTreeSet<_>>() {
            for file in module_files(tree, &place, module) {
                watch(found, &file, "pip");
            }
            // A folder of its own comes first on the import path, so any module in it may be run.
            if place != folder && path::below(folder, &place).is_some() {
                backend_folders.insert(place);
            }
        }
    }
    for file in backend_folders.iter().flat_map(|folder| tree.below(folder)).filter(|file| file.ends_with(".py")) {
        watch(found, file, "pip");
    }
}

/// The settings that name a script, each with its tool.
fn scripts<'a>(tools: &'a Node<'a>) -> Vec<(&'static str, &'a Node<'a>)> {
    let hatch = &tools["hatch"];
    let targets = hatch["build"]["targets"].entries().map(|(_, target)| target);
    let with_hooks = [&hatch["build"], &hatch["metadata"]].into_iter().chain(targets);
    let others = [
        ("Hatch", &hatch["build"]["targets"]["custom"]["path"]),
        ("PDM", &tools["pdm"]["build"]["custom-hook"]),
        ("PDM", &tools["pdm"]["build"]["setup-script"]),
        ("Poetry", &tools["poetry"]["build"]),
        ("Poetry", &tools["poetry"]["build"]["script"]),
    ];
    with_hooks.map(|table| ("Hatch", &table["hooks"]["custom"]["path"])).chain(others).collect()
}

/// The files that importing `a.b` from `folder` runs.
fn module_files(tree: &Tree, folder: &str, module: &str) -> Vec<String> {
    let mut files = Vec::new();
    let mut place = folder.to_owned();
    for name in module.split('.').take_while(|name| !name.is_empty()) {
        place = path::join(&place, name);
        files.extend(
            [format!("{place}.py"), path::join(&place, "__init__.py")].into_iter().filter(|file| tree.has(file)),
        );
        if tree.below(&place).is_empty() {
            break;
        }
    }
    files
}
