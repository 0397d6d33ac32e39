//! Tells whether installed files have been touched.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// Test runners and bundlers write these inside `node_modules`.
const CACHES: [&str; 4] = [".cache", ".tmp", ".vite", ".vite-temp"];

/// Of each file's place, and of when it last changed, which no program can set back.
#[derive(Default, PartialEq, Eq)]
pub(super) struct Stamp(u64);

impl Stamp {
    pub(super) fn of(root: &Path, paths: &[PathBuf]) -> Self {
        let mut pending: Vec<_> = paths.iter().map(|path| root.join(path)).collect();
        let mut sum = 0u64;
        while let Some(path) = pending.pop() {
            match path.symlink_metadata() {
                Ok(found) if !found.is_dir() => {
                    let mut hasher = DefaultHasher::new();
                    (&path, found.ino(), found.ctime(), found.ctime_nsec()).hash(&mut hasher);
                    sum = sum.wrapping_add(hasher.finish());
                }
                Ok(_) if !is_cache(&path) => {
                    pending.extend(fs::read_dir(&path).into_iter().flatten().flatten().map(|entry| entry.path()));
                }
                _ => {}
            }
        }
        Self(sum)
    }
}

fn is_cache(folder: &Path) -> bool {
    CACHES.iter().any(|cache| folder.ends_with(Path::new("node_modules").join(cache)))
}

/// The places in `paths` that the stamp doesn't vouch for.
pub(super) fn caches(paths: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    let modules = paths.iter().filter(|path| path.ends_with("node_modules"));
    modules.flat_map(|modules| CACHES.map(|cache| modules.join(cache)))
}
