//! Paths inside a repository, and where paths on this machine really lead.

use std::path::{Component, Path, PathBuf};

/// The longest path, in bytes, that is listed or read.
pub(crate) const MAX_LENGTH: usize = 4000;

/// A path that can't leave the repository: relative, with no empty, `.` or `..` part.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RepoPath(String);

/// The text is no [`RepoPath`].
#[derive(Debug, thiserror::Error)]
#[error("a path must start at the repository's root, and hold no `..`, `.` or empty part")]
pub struct PathError;

impl RepoPath {
    /// Checks a path.
    pub fn new(text: &str) -> Result<Self, PathError> {
        let plain = text.len() <= MAX_LENGTH
            && !text.contains('\0')
            && text.split('/').all(|part| !matches!(part, "" | "." | ".."));
        if plain { Ok(Self(text.to_owned())) } else { Err(PathError) }
    }

    /// The path as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Each folder on the way to it, then the path itself.
    pub(crate) fn prefixes(&self) -> impl Iterator<Item = &str> {
        self.0.match_indices('/').map(|(at, _)| &self.0[..at]).chain([self.0.as_str()])
    }

    /// Where a link at this path points, if that is inside `root`.
    pub(crate) fn follow(&self, target: &Path, root: &Path) -> Option<Self> {
        let mut parts: Vec<&str> = self.0.split('/').collect();
        parts.pop();
        let target = if target.is_absolute() {
            parts.clear();
            target.strip_prefix(root).ok()?
        } else {
            target
        };
        for component in target.components() {
            match component {
                Component::Normal(name) => parts.push(name.to_str()?),
                Component::ParentDir => parts.truncate(parts.len().checked_sub(1)?),
                _ => {}
            }
        }
        Self::new(&parts.join("/")).ok()
    }
}

/// Like `canonicalize`, for a path whose end may not exist yet.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    trace(path).0
}

/// The real place of each link that opening `path` would pass.
pub(crate) fn links_on_the_way(path: &Path) -> impl Iterator<Item = PathBuf> {
    trace(path).1.into_iter()
}

fn trace(path: &Path) -> (PathBuf, Vec<PathBuf>) {
    fn step(path: &Path, resolved: &mut PathBuf, links: &mut Vec<PathBuf>) {
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => drop(resolved.pop()),
                _ => resolved.push(component),
            }
            // The kernel stops at 40 links, so a loop ends here as it would there.
            if let (Component::Normal(_), true) = (component, links.len() < 40)
                && let Ok(target) = resolved.read_link()
            {
                links.push(resolved.clone());
                resolved.pop();
                step(&target, resolved, links);
            }
        }
    }
    let (mut resolved, mut links) = (PathBuf::new(), Vec::new());
    step(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()), &mut resolved, &mut links);
    (resolved, links)
}
