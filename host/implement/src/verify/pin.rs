//! Puts back, for the length of a check, the files that decide what its command means.
//!
//! `npm run test` is only as good as the script behind it, and a package manager's settings can
//! name another shell, or a program to run while the network is open.

use std::path::{Path, PathBuf};

use codegenie_base::{Error, Result};
use serde_json::{Map, Value, json};

use crate::git::Worktree;
use crate::tools::Files;

const SETTINGS: [&str; 7] =
    [".npmrc", ".yarnrc", ".yarnrc.yml", ".yarn", ".pnpmfile.cjs", ".pnpmfile.mjs", "bunfig.toml"];
/// It holds both settings and, under these keys, dependencies.
const PNPM_WORKSPACE: (&str, [&str; 4]) = ("pnpm-workspace.yaml", ["packages", "catalog", "catalogs", "overrides"]);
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

type Fields = Map<String, Value>;

fn named<'a>(changed: &'a [PathBuf], name: &'a str) -> impl Iterator<Item = &'a PathBuf> {
    changed.iter().filter(move |path| path.ends_with(name))
}

/// Of a JSON or YAML file in `commit`, or with an empty one, in the index.
fn fields(worktree: &Worktree<'_>, commit: &str, path: &Path) -> Option<Fields> {
    let text = codegenie_sdk::text::decode(worktree.blob(commit, path)?);
    serde_json::from_str(&text).ok().or_else(|| codegenie_sdk::yaml::parse(&text).ok()?.to_json().as_object().cloned())
}

fn put(files: &Files, path: &Path, content: Option<&[u8]>) -> Result<bool> {
    files.replace(path, content).map(|()| true).map_err(|error| Error::cannot("put back", path, error))
}

fn put_fields(files: &Files, path: &Path, fields: Fields) -> Result<bool> {
    put(files, path, Some(format!("{:#}\n", Value::Object(fields)).as_bytes()))
}

/// Says whether any had changed.
pub(super) fn settings(worktree: &Worktree<'_>, files: &Files, base: &str, changed: &[PathBuf]) -> Result<bool> {
    let mut any = false;
    for path in changed.iter().filter(|path| path.iter().any(|part| SETTINGS.iter().any(|name| part == *name))) {
        any = put(files, path, worktree.blob(base, path).as_deref())?;
    }
    let (name, own_keys) = PNPM_WORKSPACE;
    for path in named(changed, name) {
        let (old, new) =
            (fields(worktree, base, path).unwrap_or_default(), fields(worktree, "", path).unwrap_or_default());
        let is_own = |(key, _): &(String, Value)| own_keys.contains(&key.as_str());
        let pinned: Fields =
            old.into_iter().filter(|field| !is_own(field)).chain(new.clone().into_iter().filter(is_own)).collect();
        if pinned != new || new.is_empty() {
            any = put_fields(files, path, pinned)?;
        }
    }
    Ok(any)
}

/// Says whether any had changed. New scripts stay, unless they would run before or after an old one.
pub(super) fn scripts(worktree: &Worktree<'_>, files: &Files, base: &str, changed: &[PathBuf]) -> Result<bool> {
    let mut any = false;
    for path in named(changed, "package.json") {
        let (Some(old), Some(mut new)) = (fields(worktree, base, path), fields(worktree, "", path)) else { continue };
        let of = |manifest: &Fields| manifest.get("scripts").and_then(Value::as_object).cloned().unwrap_or_default();
        let (old, mut scripts) = (of(&old), of(&new));
        scripts.retain(|name, _| {
            !["pre", "post"].iter().any(|when| name.strip_prefix(when).is_some_and(|own| old.contains_key(own)))
        });
        scripts.extend(old);
        if scripts != of(&new) {
            new.insert("scripts".to_owned(), scripts.into());
            any = put_fields(files, path, new)?;
        }
    }
    Ok(any)
}

/// Stands for how the staged dependencies and members differ from the base's. Empty if they don't.
pub(super) fn changed_dependencies(worktree: &Worktree<'_>, base: &str, changed: &[PathBuf]) -> String {
    let declared = |commit, path| {
        let fields = fields(worktree, commit, path)?;
        Some(DEPENDENCY_KEYS.iter().chain(&PNPM_WORKSPACE.1).map(|key| fields.get(*key).cloned()).collect::<Vec<_>>())
    };
    let manifests = named(changed, "package.json").chain(named(changed, PNPM_WORKSPACE.0));
    let differing = manifests.map(|path| (path, declared("", path))).filter(|(path, new)| *new != declared(base, path));
    differing.map(|(path, new)| json!([path.to_string_lossy(), new]).to_string()).collect()
}
