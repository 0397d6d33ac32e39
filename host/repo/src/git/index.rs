//! The tracked paths, from git's index.

use cap_std::fs::{Dir, MetadataExt};
use gix_hash::{Kind, ObjectId};
use gix_index::State;
use gix_index::entry::{Flags, Mode};

use super::{HASHES, MAX_LARGE_FILE};
use crate::{ReadError, confined};

/// How many entries are tried as proof that an index was made in a folder.
const MAX_PROOFS: usize = 1000;

/// The index, and the shared one where it is split.
#[derive(Debug, Default)]
pub(crate) struct Index(Vec<State>);

/// A file or a whole folder that a sparse checkout need not have.
#[derive(Debug)]
pub(crate) struct Skipped {
    /// A folder's ends in `/`.
    pub(crate) path: String,
    pub(crate) id: ObjectId,
    pub(crate) is_link: bool,
}

impl Index {
    pub(super) fn read(git_dir: &Dir, hash: Option<Kind>) -> Result<Self, String> {
        let Some(index) = decode(git_dir, "index", hash)? else { return Ok(Self::default()) };
        let Some(link) = index.link() else { return Ok(Self(vec![index])) };
        let name = format!("sharedindex.{}", link.shared_index_checksum);
        let Some(mut shared) = decode(git_dir, &name, Some(index.object_hash()))? else { return Ok(Self(vec![index])) };
        // The first entries have no paths. Each takes the place of a shared one.
        let mut replacements = index.entries().iter();
        if let Some(bitmaps) = &link.bitmaps {
            bitmaps.replace.for_each_set_bit(|at| {
                let (old, new) = shared.entries_mut().get_mut(at).zip(replacements.next())?;
                (old.id, old.flags, old.mode) = (new.id, new.flags, new.mode);
                Some(())
            });
            bitmaps
                .delete
                .for_each_set_bit(|at| shared.entries_mut().get_mut(at).map(|entry| entry.flags.insert(Flags::REMOVE)));
            shared.remove_entries(|_, _, entry| entry.flags.contains(Flags::REMOVE));
        }
        Ok(Self(vec![index, shared]))
    }

    pub(crate) fn tracks(&self, path: &str) -> bool {
        self.next_tracked(path).any(|next| next == path.as_bytes())
    }

    /// Whether a tracked path starts with `folder`, which ends in `/`.
    pub(crate) fn tracks_below(&self, folder: &str) -> bool {
        self.next_tracked(folder).any(|next| next.starts_with(folder.as_bytes()))
    }

    fn next_tracked(&self, from: &str) -> impl Iterator<Item = &[u8]> {
        self.0.iter().filter_map(move |index| {
            let at = index.entries().partition_point(|entry| entry.path(index) < from);
            Some(index.entries().get(at)?.path(index).as_ref())
        })
    }

    /// Those below `folder`, with paths from there.
    pub(crate) fn skipped_below(&self, folder: &str) -> impl Iterator<Item = Skipped> {
        let entries =
            self.0.iter().flat_map(|index| index.entries().iter().map(move |entry| (entry.path(index), entry)));
        let skipped = entries.filter(|(path, entry)| {
            entry.flags.contains(Flags::SKIP_WORKTREE) && !entry.mode.is_submodule() && !path.is_empty()
        });
        skipped.filter_map(move |(path, entry)| {
            let path = str::from_utf8(path).ok()?.strip_prefix(folder)?.to_owned();
            Some(Skipped { path, id: entry.id, is_link: entry.mode == Mode::SYMLINK })
        })
    }

    /// Whether it knows a file of `top` by its inode, which no archive or commit can choose.
    pub(super) fn was_made_in(&self, top: &Dir) -> bool {
        let entries =
            self.0.iter().flat_map(|index| index.entries().iter().map(move |entry| (entry.path(index), entry)));
        entries.filter(|(_, entry)| entry.stat.ino != 0).take(MAX_PROOFS).any(|(path, entry)| {
            let found = str::from_utf8(path).ok().and_then(|path| top.symlink_metadata(path).ok());
            found.is_some_and(|file| file.ino() as u32 == entry.stat.ino)
        })
    }
}

fn decode(git_dir: &Dir, name: &str, known: Option<Kind>) -> Result<Option<State>, String> {
    let bytes = match confined::read(git_dir, name, MAX_LARGE_FILE) {
        Err(ReadError::NotFound) => return Ok(None),
        read => read.map_err(|error| format!("{name}: {error}"))?,
    };
    let options = gix_index::decode::Options {
        thread_limit: Some(1),
        alloc_limit_bytes: Some(MAX_LARGE_FILE as usize),
        ..Default::default()
    };
    let decode = |hash| State::from_bytes(&bytes, State::new(hash).timestamp(), hash, options).ok();
    let decoded = HASHES.into_iter().filter(|&hash| known.is_none_or(|known| known == hash)).find_map(decode);
    decoded.map(|(index, _)| Some(index)).ok_or_else(|| format!("{name} is damaged"))
}
