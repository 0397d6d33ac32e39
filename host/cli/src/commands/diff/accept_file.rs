//! Finds the text of `--accept-file` where the head has no say in it.

use std::io;
use std::path::Path;
use std::sync::Arc;

use codegenie_base::{Error, Result};
use codegenie_document::{FileContent, Snapshot};
use codegenie_repo::{Globs, ReadError, Repo, Revision, Root};
use codegenie_sdk::{caps, text};

use super::sides::{Side, Sides};
use crate::terminal;

pub(super) fn read(file: &Path, sides: &Sides, base: &Snapshot, trusted: bool) -> Result<String> {
    let reach = |side: &Side| match side {
        Side::Folder(root) => Some(root.clone()),
        // The rest of the checkout is as much the head's as the folder that is compared.
        Side::Commit(root, _) | Side::WorkTree(root) => Some(root.work_tree().unwrap_or_else(|| root.clone())),
        Side::Stored(_) => None,
    };
    let roots = sides.roots();
    let tops: Vec<Root> = [&sides.head, &sides.base].into_iter().filter_map(reach).collect();
    if tops.iter().any(|top| top.redirects(file)) {
        return Err(refused(file, "the way to it leads through a link in the repository"));
    }
    let in_root = roots.iter().filter_map(|root| root.relative(file)).min_by_key(|path| path.components().count());
    let of_target = |path: &Path| match &sides.target {
        Some(target @ Side::Commit(root, _)) => of_commit(path, root, target, trusted, file),
        _ => of_base(path, base, file),
    };
    let target = sides.target.as_ref().unwrap_or(&sides.base);
    let bytes = match (in_root, tops.iter().find_map(|top| Some((top, top.relative(file)?)))) {
        (Some(path), _) => of_target(&path)?,
        (None, Some((top, path))) => of_commit(&path, top, target, trusted, file)?,
        (None, None) => match std::fs::read(file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound && file.is_relative() => {
                of_target(file.strip_prefix(".").unwrap_or(file))?
            }
            read => Some(read.map_err(|error| Error::cannot("read the accept file", file, error))?),
        },
    };
    // The pull request that adds the file is judged without it.
    if bytes.is_none() {
        terminal::warn(&format!("the base has no `{}`, so it accepts nothing", file.display()));
    }
    Ok(text::decode(bytes.unwrap_or_default()))
}

fn of_base(path: &Path, base: &Snapshot, shown: &Path) -> Result<Option<Vec<u8>>> {
    let files =
        base.files.as_ref().ok_or_else(|| refused(shown, "it would be read from the base, which is stored output"))?;
    match files.content(&path.to_string_lossy()) {
        FileContent::Bytes(bytes) => Ok(Some(Arc::unwrap_or_clone(bytes))),
        FileContent::Missing => Ok(None),
        FileContent::Unreadable => Err(Error::cannot("read the accept file", shown, "the base can't give its content")),
    }
}

/// A file that the base's snapshot doesn't have: one above its folder, or of a later commit.
fn of_commit(path: &Path, top: &Root, base: &Side, trusted: bool, shown: &Path) -> Result<Option<Vec<u8>>> {
    let Side::Commit(_, name) = base else {
        return Err(refused(shown, "it lies in the head's checkout, and the base is no commit"));
    };
    let nothing = Globs::new(&[] as &[&str]).map_err(Error::failed)?;
    let repo = Repo::list(top.clone(), Some(Revision { name, trusted }), nothing)?;
    match repo.any_bytes(&path.to_string_lossy(), caps::FILE) {
        Err(ReadError::NotFound) => Ok(None),
        read => read
            .map(|bytes| Some(Arc::unwrap_or_clone(bytes)))
            .map_err(|error| Error::cannot("read the accept file", shown, error)),
    }
}

fn refused(file: &Path, cause: &str) -> Error {
    Error::usage(format!("the accept file `{}` is refused: {cause}", file.display()))
        .hint("keep it outside the repository")
}
