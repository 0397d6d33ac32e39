//! Walks a commit's trees. One tree can be named many times, so a few objects may stand for billions of files.

use std::collections::HashMap;

use gix::ObjectId;
use gix::objs::tree::EntryRef;

use super::Blob;
use crate::walk::{NEVER_ENTERED, unusable_name};
use crate::{Globs, MAX_FILES, Notice};

pub(crate) const OBJECT_MISSING: &str = "git.object_missing";
const MAX_PATH_BYTES: usize = 256 << 20;

/// Adds the files of each folder's tree to `blobs`. `None` if there are too many.
pub(super) fn list(
    repository: &gix::Repository,
    mut pending: Vec<(String, ObjectId)>,
    mut blobs: HashMap<String, Blob>,
    exclude: &Globs,
    notices: &mut Vec<Notice>,
) -> Option<HashMap<String, Blob>> {
    let (mut entries_seen, mut path_bytes) = (0, 0);
    let mut note = |path: &str, id, message: String| notices.push(Notice { path: path.to_owned(), id, message });
    while let Some((folder, id)) = pending.pop() {
        let tree = repository.find_tree(id);
        let Some(decoded) = tree.as_ref().ok().and_then(|tree| tree.decode().ok()) else {
            let message = "its files are left out, because this clone lacks its tree, or that is damaged";
            note(folder.strip_suffix('/').unwrap_or("."), OBJECT_MISSING, message.to_owned());
            continue;
        };
        for EntryRef { mode, filename, oid } in decoded.entries {
            let path = format!("{folder}{filename}");
            (entries_seen, path_bytes) = (entries_seen + 1, path_bytes + path.len());
            if entries_seen > 2 * MAX_FILES || blobs.len() > MAX_FILES || path_bytes > MAX_PATH_BYTES {
                return None;
            }
            if NEVER_ENTERED.iter().any(|never| filename == never) || exclude.is_match(&path) {
                continue;
            }
            if let Some((id, message)) = unusable_name(str::from_utf8(filename).is_ok(), &path) {
                note(&path, id, message);
            } else if matches!(&**filename, b"" | b"." | b"..") || filename.contains(&b'/') || blobs.contains_key(&path)
            {
                note(
                    &path,
                    "git.entry_invalid",
                    "it is left out, because its name is repeated, or is one that git forbids".to_owned(),
                );
            } else if mode.is_commit() {
                note(
                    &path,
                    "git.submodule_skipped",
                    format!("it is a submodule, at {oid}, and its files are left out"),
                );
            } else if mode.is_tree() {
                pending.push((path + "/", oid.to_owned()));
            } else {
                blobs.insert(path, Blob { id: oid.to_owned(), is_link: mode.is_link() });
            }
        }
    }
    let missing: Vec<&String> =
        blobs.iter().filter(|(_, blob)| !repository.has_object(blob.id)).map(|(path, _)| path).collect();
    if let Some(first) = missing.iter().min() {
        note(
            first,
            OBJECT_MISSING,
            format!("this clone lacks the content of {} of the files, this one among them", missing.len()),
        );
    }
    Some(blobs)
}
