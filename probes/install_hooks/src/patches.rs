//! The patches that Node's package managers and patch-package apply to dependencies.

use std::collections::BTreeSet;

use codegenie_probe_common::shell;
use codegenie_sdk::{Node, path};

use crate::findings::Findings;
use crate::rules;
use crate::tree::Tree;

/// The fields of a `package.json` in which Yarn takes a `patch:`.
const RANGES: [&str; 4] = ["dependencies", "devDependencies", "optionalDependencies", "resolutions"];

pub(crate) fn watch(found: &mut Findings, file: &str) {
    found.watch(rules::PATCH, file, "this file changes the code of a dependency when that is installed");
}

/// Takes the `patchedDependencies` of pnpm, bun or npm.
pub(crate) fn listed(tree: &Tree, folder: &str, settings: &Node<'_>, found: &mut Findings) {
    for (_, patch) in settings["patchedDependencies"].entries() {
        if let Some(file) = patch.as_str().and_then(|patch| tree.resolve(folder, patch)) {
            watch(found, &file);
        }
    }
}

pub(crate) fn of_manifest(tree: &Tree, folder: &str, manifest: &Node<'_>, found: &mut Findings) {
    listed(tree, folder, manifest, found);
    listed(tree, folder, &manifest["pnpm"], found);
    let ranges = RANGES.iter().flat_map(|field| manifest[field].entries()).filter_map(|(_, range)| range.as_str());
    for patch in ranges.filter_map(|range| range.strip_prefix("patch:")).flat_map(yarn_patches) {
        // A `~` is the root of the workspace, which is this folder or one above.
        let files: Vec<String> = match patch.strip_prefix("~/") {
            Some(patch) => path::ancestors(folder).filter_map(|root| tree.resolve(root, patch)).collect(),
            None => tree.resolve(folder, patch.trim_start_matches('~')).into_iter().collect(),
        };
        for file in files {
            watch(found, &file);
        }
    }
}

/// The paths in `name@range#a.patch&optional!b.patch::locator=…`. The range may be an escaped `patch:` itself.
fn yarn_patches(range: &str) -> Vec<String> {
    let range = percent_decoded(range);
    let selectors = range.split('#').skip(1).filter_map(|selector| selector.split("::").next());
    let paths = selectors.flat_map(|selector| selector.split('&')).filter_map(|path| path.rsplit('!').next());
    paths.map(str::to_owned).collect()
}

fn percent_decoded(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        match part.split_at_checked(2).and_then(|(digits, rest)| Some((u8::from_str_radix(digits, 16).ok()?, rest))) {
            Some((byte, rest)) => bytes.extend([byte].into_iter().chain(rest.bytes())),
            None => bytes.extend([b'%'].into_iter().chain(part.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The folders in which every patch counts: the usual ones, and those that patch-package is sent to.
pub(crate) fn folders(folder: &str, manifest: &Node<'_>) -> Vec<String> {
    let mut names = vec!["patches".to_owned(), ".yarn/patches".to_owned()];
    let scripts = manifest["scripts"].entries().filter_map(|(_, script)| script.as_str());
    for command in scripts.filter(|script| script.contains("--patch-dir")).flat_map(shell::commands) {
        let words = command.words.iter().flat_map(|word| word.splitn(2, '='));
        names.extend(words.skip_while(|word| *word != "--patch-dir").nth(1).map(str::to_owned));
    }
    names.iter().filter_map(|name| path::resolve(folder, name)).collect()
}

pub(crate) fn in_folders(tree: &Tree, folders: &BTreeSet<String>, found: &mut Findings) {
    for file in tree.all().filter(|file| file.ends_with(".patch")) {
        if path::ancestors(file).any(|folder| folders.contains(folder)) {
            watch(found, file);
        }
    }
}
