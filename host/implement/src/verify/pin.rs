//! Puts back, for the length of a check, the files that decide what its command means.
//!
//! `npm run test` is only as good as the script behind it, and a package manager's settings can
//! name another shell, or a program to run while the network is open.

use std::path::{Path, PathBuf};

use codegenie_gather::Result;
use serde_json::{Map, Value, json};

use crate::cannot;
use crate::git::Worktree;
use crate::tools::Files;

const SETTINGS: [&str; 8] = [
    ".npmrc",
    ".yarnrc",
    ".yarnrc.yml",
    ".yarn",
    ".pnpmfile.cjs",
    ".pnpmfile.mjs",
    "bunfig.toml",
    "pnpm-workspace.yaml",
];
const DEPENDENCY_KEYS: [&str; 8] = [
    "dependencies",
    "devDependencies",
    "optionalDependencies",
    "peerDependencies",
    "overrides",
    "resolutions",
    "pnpm",
    "workspaces",
];

fn manifests(changed: &[PathBuf]) -> impl Iterator<Item = &PathBuf> {
    changed.iter().filter(|path| path.ends_with("package.json"))
}

fn manifest(worktree: &Worktree<'_>, commit: &str, path: &Path) -> Option<Map<String, Value>> {
    serde_json::from_str(&codegenie_sdk::text::decode(worktree.blob(commit, path)?)).ok()
}

/// A setting that the model hid from git counts too, so those at the top are always put back.
pub(super) fn settings(worktree: &Worktree<'_>, files: &Files, base: &str, changed: &[PathBuf]) -> Result<()> {
    let is_setting = |path: &&Path| path.iter().any(|part| SETTINGS.iter().any(|name| part == *name));
    let at_top = SETTINGS.iter().map(Path::new).filter(|path| files.is_plain_or_link(path));
    for path in changed.iter().map(PathBuf::as_path).filter(is_setting).chain(at_top) {
        files.replace(path, worktree.blob(base, path).as_deref()).map_err(|error| cannot("put back", path, error))?;
    }
    Ok(())
}

/// New scripts stay, unless they would run before or after an old one.
pub(super) fn scripts(worktree: &Worktree<'_>, files: &Files, base: &str, changed: &[PathBuf]) -> Result<()> {
    for path in manifests(changed) {
        let (Some(old), Some(mut new)) = (manifest(worktree, base, path), manifest(worktree, "", path)) else {
            continue;
        };
        let of = |manifest: &Map<String, Value>| {
            manifest.get("scripts").and_then(Value::as_object).cloned().unwrap_or_default()
        };
        let (old, mut scripts) = (of(&old), of(&new));
        scripts.retain(|name, _| {
            !["pre", "post"].iter().any(|when| name.strip_prefix(when).is_some_and(|own| old.contains_key(own)))
        });
        scripts.extend(old);
        if scripts != of(&new) {
            new.insert("scripts".to_owned(), scripts.into());
            files
                .replace(path, Some(format!("{:#}\n", Value::Object(new)).as_bytes()))
                .map_err(|error| cannot("put back", path, error))?;
        }
    }
    Ok(())
}

/// Stands for how the staged manifests' dependencies differ from the base's. Empty if they don't.
pub(super) fn changed_dependencies(worktree: &Worktree<'_>, base: &str, changed: &[PathBuf]) -> String {
    let declared = |commit, path| {
        DEPENDENCY_KEYS.map({
            let manifest = manifest(worktree, commit, path).unwrap_or_default();
            move |key| manifest.get(key).cloned()
        })
    };
    let differing =
        manifests(changed).map(|path| (path, declared("", path))).filter(|(path, new)| *new != declared(base, path));
    differing.map(|(path, new)| json!([path.to_string_lossy(), new]).to_string()).collect()
}
