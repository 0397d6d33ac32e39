//! Puts back the base's settings for package managers, which can name another shell, a registry, or a program to run.

use std::path::{Path, PathBuf};

use codegenie_base::{Error, Result};
use serde_json::Value;

use crate::fields::{Fields, Format};
use crate::git::Worktree;
use crate::tools::Files;

/// Files that may name a registry or a proxy.
const SOURCES: &str = ".npmrc .yarnrc .yarnrc.yml bunfig.toml uv.toml poetry.toml pdm.toml pip.conf .cargo/config \
                       .cargo/config.toml .bundle/config nuget.config NuGet.config NuGet.Config";
/// The other files, and whole folders.
const OTHERS: &str = ".yarn .pnpmfile.cjs .pnpmfile.mjs .corepack.env rust-toolchain rust-toolchain.toml .tool-versions \
                      .mvn mvnw gradlew gradle/wrapper gradle.properties";
/// It holds both settings and, under these keys, dependencies.
const PNPM_WORKSPACE: (&str, [&str; 4]) = ("pnpm-workspace.yaml", ["packages", "catalog", "catalogs", "overrides"]);

fn is_setting(path: &Path) -> bool {
    let mut names = SOURCES.split_whitespace().chain(OTHERS.split_whitespace());
    names.any(|name| path.ancestors().any(|above| above.ends_with(name)))
}

/// The paths and texts of the base's settings for a project in `folder`, the nearest first, without their comments.
pub(super) fn of_base(worktree: &Worktree<'_>, base: &str, folder: &Path) -> Result<Vec<(String, String)>> {
    let tracked = worktree.files_of(base)?;
    let paths = folder.ancestors().flat_map(|above| SOURCES.split_whitespace().map(|name| above.join(name)));
    let read = |path: PathBuf| {
        let text = codegenie_sdk::text::decode(worktree.blob(base, &path)?);
        let lines: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with(['#', ';'])).collect();
        Some((path.to_string_lossy().into_owned(), lines.join("\n")))
    };
    Ok(paths.filter(|path| tracked.contains(path)).filter_map(read).collect())
}

/// Each changed file of settings, with what it must hold. One with no content must go.
pub(crate) fn originals(worktree: &Worktree<'_>, base: &str, changed: &[PathBuf]) -> Vec<(PathBuf, Option<Vec<u8>>)> {
    let settings = changed.iter().filter(|path| is_setting(path));
    let mut originals: Vec<_> = settings.map(|path| (path.clone(), worktree.blob(base, path))).collect();
    let (name, own_keys) = PNPM_WORKSPACE;
    for path in changed.iter().filter(|path| path.ends_with(name)) {
        let read = |commit| Format::Yaml.parse(&codegenie_sdk::text::decode(worktree.blob(commit, path)?));
        let (old, new) = (read(base).unwrap_or_default(), read("").unwrap_or_default());
        let is_own = |(key, _): &(String, Value)| own_keys.contains(&key.as_str());
        let pinned: Fields =
            old.into_iter().filter(|field| !is_own(field)).chain(new.clone().into_iter().filter(is_own)).collect();
        if pinned != new || new.is_empty() {
            originals.push((path.clone(), Some(Format::Json.write(&pinned).into_bytes())));
        }
    }
    originals
}

pub(super) fn pin(worktree: &Worktree<'_>, files: &Files, base: &str, changed: &[PathBuf]) -> Result<()> {
    originals(worktree, base, changed).into_iter().try_for_each(|(path, content)| {
        files.replace(&path, content.as_deref()).map_err(|error| Error::cannot("put back", &path, error))
    })
}
