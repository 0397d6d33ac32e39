//! Leaves the worktree as a fresh checkout of the change would be after an install, and with nothing else.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use codegenie_base::{Error, Result};

use super::{Verifier, pin};
use crate::report::Checked;
use crate::sandbox::Network;

/// Test runners and bundlers write these inside `node_modules`.
const CACHES: [&str; 4] = [".cache", ".tmp", ".vite", ".vite-temp"];

/// What the last install was for, and what it made.
pub(crate) struct Installed {
    wanted: String,
    paths: Vec<PathBuf>,
    stamp: (u64, i64, i64),
}

/// The number of files, and the latest time that one changed, which no program can set back.
fn stamp(root: &Path, paths: &[PathBuf]) -> (u64, i64, i64) {
    let (mut pending, mut count, mut latest) = (Vec::from_iter(paths.iter().map(|path| root.join(path))), 0, (0, 0));
    while let Some(path) = pending.pop() {
        match path.symlink_metadata() {
            Ok(found) if !found.is_dir() => {
                (count, latest) = (count + 1, latest.max((found.ctime(), found.ctime_nsec())))
            }
            Ok(_) if !CACHES.iter().any(|cache| path.ends_with(cache)) => {
                pending.extend(fs::read_dir(&path).into_iter().flatten().flatten().map(|entry| entry.path()));
            }
            _ => {}
        }
    }
    (count, latest.0, latest.1)
}

impl Verifier<'_> {
    /// Installs what the staged manifests ask for, unless that is done and nobody has touched it. Also
    /// gives the files that it removed, which are in no commit. It leaves files to be restored.
    pub(crate) fn install(&self) -> Result<(Option<Checked>, Vec<PathBuf>)> {
        let Self { worktree, files, base, .. } = *self;
        let changed = worktree.changed(base)?;
        let wanted = pin::changed_dependencies(worktree, base, &changed);
        let (made, is_intact) = self.installed.borrow().as_ref().map_or((Vec::new(), false), |last| {
            (last.paths.clone(), last.wanted == wanted && last.stamp == stamp(&worktree.path, &last.paths))
        });
        let (theirs, strays): (Vec<_>, Vec<_>) = worktree.strays()?.into_iter().partition(|path| made.contains(path));
        for path in strays.iter().chain(theirs.iter().filter(|_| !is_intact)) {
            files.replace(path, None).map_err(|error| Error::cannot("remove", path, error))?;
        }
        let is_due = |install: &&crate::plan::Install| !is_intact && (install.is_needed || !wanted.is_empty());
        let Some(install) = self.plan.install.as_ref().filter(is_due) else { return Ok((None, strays)) };

        pin::settings(worktree, files, base, &changed)?;
        // An earlier round may have locked a dependency that is gone again.
        let updates =
            !wanted.is_empty() || install.lockfile.as_ref().is_some_and(|lockfile| changed.contains(&lockfile.into()));
        let checked = self.run(if updates { &install.updating } else { &install.locked }, Network::Open)?;
        if checked.failure.is_none() {
            install.lockfile.iter().filter(|_| updates).try_for_each(|lockfile| worktree.stage_tracked(lockfile))?;
        }
        worktree.restore()?;
        let paths = worktree.strays()?;
        self.installed.replace(checked.failure.is_none().then(|| Installed {
            wanted,
            stamp: stamp(&worktree.path, &paths),
            paths,
        }));
        Ok((Some(checked), strays))
    }
}
