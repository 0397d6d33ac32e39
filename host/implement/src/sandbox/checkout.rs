//! Keeps commands from taking the user's own checkout for the code under test.
//!
//! In bubblewrap the checkout's place leads to the worktree. Elsewhere, `sitecustomize.py` does the same for Python.

use std::fs;
use std::path::{Path, PathBuf};

use url::Url;

use super::visible::children;

pub(super) const PYTHON_GUARD: &str = include_str!("sitecustomize.py");
/// Each is an argument of bubblewrap's, which takes only so many.
const MAX_LINKS: usize = 500;

/// Links in `checkout`, each with its target in `worktree`, wherever nothing is `shown`.
pub(super) fn links(checkout: &Path, worktree: &Path, shown: &[&PathBuf]) -> Vec<[PathBuf; 2]> {
    let link = |target: PathBuf| Some([checkout.join(target.file_name().filter(|name| *name != ".git")?), target]);
    let is_free = |[link, _]: &[PathBuf; 2]| !shown.iter().any(|path| path.starts_with(link));
    children(worktree).into_iter().filter_map(link).filter(is_free).take(MAX_LINKS).collect()
}

/// Whether `bin` belongs to a virtualenv in which the checkout is installed.
pub(super) fn is_installed_beside(bin: &Path, checkout: &Path) -> bool {
    if !bin.with_file_name("pyvenv.cfg").exists() {
        return false;
    }
    let is_in_checkout = |path: &Path| path.canonicalize().is_ok_and(|path| path.starts_with(checkout));
    let origin = |info: &Path| {
        let origin: Origin = serde_json::from_slice(&fs::read(info.join("direct_url.json")).ok()?).ok()?;
        origin.url.to_file_path().ok()
    };
    let leads_there = |entry: PathBuf| match entry.extension().and_then(|kind| kind.to_str()) {
        Some("dist-info") => origin(&entry).is_some_and(|path| is_in_checkout(&path)),
        Some("pth" | "egg-link") => {
            let text = fs::read_to_string(&entry).unwrap_or_default();
            text.lines().any(|line| line.starts_with('/') && is_in_checkout(line.as_ref()))
        }
        _ => false,
    };
    let versions = children(&bin.with_file_name("lib"));
    versions.iter().flat_map(|version| children(&version.join("site-packages"))).any(leads_there)
}

/// Where a Python package was installed from.
#[derive(serde::Deserialize)]
struct Origin {
    url: Url,
}
