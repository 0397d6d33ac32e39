//! Where the user's things live. Each is none for a user without a home.

use std::path::{Path, PathBuf};

use codegenie_base::{Error, Result};
use codegenie_repo::Root;
use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;

pub(crate) fn config() -> Option<PathBuf> {
    ours(Xdg::config_dir)
}

pub(crate) fn cache() -> Option<PathBuf> {
    ours(Xdg::cache_dir)
}

/// For what the user installed.
pub fn data() -> Option<PathBuf> {
    ours(Xdg::data_dir)
}

/// For work that is under way.
pub fn state() -> Option<PathBuf> {
    ours(|folders| folders.state_dir().unwrap_or_else(|| folders.data_dir()))
}

fn ours(kind: impl Fn(&Xdg) -> PathBuf) -> Option<PathBuf> {
    let folder = kind(&Xdg::new().ok()?);
    folder.is_absolute().then(|| folder.join("codegenie"))
}

/// Refuses to rely on `path` if a repository that isn't trusted could have put something there.
pub fn refuse_inside(untrusted: &[Root], path: &Path, what: &str) -> Result<()> {
    if untrusted.iter().any(|root| root.controls(path)) {
        let error = Error::usage(format!("{what} `{}` lies inside the scanned repository", path.display()));
        return Err(error.hint("keep it elsewhere, or pass `--trust-repo` if the repository is your own"));
    }
    Ok(())
}
