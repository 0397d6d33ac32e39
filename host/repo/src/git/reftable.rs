//! Looks refs up in git's reftable format, which gitoxide doesn't read.

use std::path::Path;

use gix_hash::{Kind, ObjectId};

use super::{MAX_LARGE_FILE, MAX_SMALL_FILE, open};
use crate::confined;

/// Git merges tables as they pile up, so a real stack has a few dozen at most.
const MAX_TABLES: usize = 1000;
/// Git's own limit on refs that name refs.
const MAX_STEPS: usize = 5;
const DAMAGED: &str = "a reftable is damaged";

/// The tables of a work tree and then those that all share, each stack newest first.
pub(crate) struct Reftables {
    own: Vec<Vec<u8>>,
    common: Vec<Vec<u8>>,
}

enum Record {
    Deleted,
    Object(ObjectId),
    Symbolic(String),
}

impl Reftables {
    /// None if the refs are stored as files.
    pub(crate) fn open(own: &Path, common: &Path) -> Result<Option<Self>, String> {
        if common.join("reftable").symlink_metadata().is_err() {
            return Ok(None);
        }
        let own = if own == common { Vec::new() } else { stack(own)? };
        Ok(Some(Self { own, common: stack(common)? }))
    }

    /// What a full name leads to.
    pub(crate) fn resolve(&self, name: &str) -> Result<Option<ObjectId>, String> {
        let mut name = name.to_owned();
        for _ in 0..MAX_STEPS {
            let mut found =
                self.own.iter().chain(&self.common).map(|table| find(table, name.as_bytes()).ok_or(DAMAGED));
            match found.find_map(Result::transpose).transpose()? {
                None | Some(Record::Deleted) => return Ok(None),
                Some(Record::Object(id)) => return Ok(Some(id)),
                Some(Record::Symbolic(next)) => name = next,
            }
        }
        Err(format!("{name} leads in a circle"))
    }

    /// A revision such as `main~2`, with an object's id in place of the ref that it starts with.
    pub(crate) fn without_ref(&self, revision: &str) -> Result<String, String> {
        let (name, rest) = revision.split_at(revision.find(['~', '^', ':']).unwrap_or(revision.len()));
        if name.contains("@{") {
            return Err("`@{…}` is not read where refs are stored as a reftable".to_owned());
        }
        // No ref may stand in for a full id.
        if ObjectId::from_hex(name.as_bytes()).is_ok() {
            return Ok(revision.to_owned());
        }
        let name = if name == "@" { "HEAD" } else { name };
        let places = ["", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"].map(|start| format!("{start}{name}"));
        for full in places.into_iter().chain([format!("refs/remotes/{name}/HEAD")]) {
            if let Some(id) = self.resolve(&full)? {
                return Ok(format!("{id}{rest}"));
            }
        }
        Ok(revision.to_owned())
    }
}

fn stack(git_dir: &Path) -> Result<Vec<Vec<u8>>, String> {
    let dir = open(git_dir).ok_or("the git directory can't be opened")?;
    let read = |name: &str, max_bytes| {
        confined::read(&dir, &format!("reftable/{name}"), max_bytes)
            .map_err(|error| format!("reftable/{name}: {error}"))
    };
    let list = String::from_utf8(read("tables.list", MAX_SMALL_FILE)?).map_err(|_| DAMAGED)?;
    if list.contains('/') || list.lines().count() > MAX_TABLES {
        return Err(DAMAGED.to_owned());
    }
    let mut room = MAX_LARGE_FILE;
    list.lines().rev().map(|name| read(name, room).inspect(|table| room -= table.len() as u64)).collect()
}

/// The record of `name`, if the table has one. None if the table is damaged.
fn find(table: &[u8], name: &[u8]) -> Option<Option<Record>> {
    let (mut at, hash) = match table.strip_prefix(b"REFT")?.first()? {
        1 => (24, Kind::Sha1),
        2 => (28, if table.get(24..28)? == b"s256" { Kind::Sha256 } else { Kind::Sha1 }),
        _ => return None,
    };
    // The first block's length counts the file's header.
    let mut start = 0;
    while let [b'r', high, middle, low] = *table.get(at..at + 4)? {
        let end = start + u32::from_be_bytes([0, high, middle, low]) as usize;
        // A block ends with the places of its full keys, three bytes each, and their count.
        let (block, count) = table.get(at + 4..end)?.split_last_chunk()?;
        let mut records = Cursor(&block[..block.len().checked_sub(3 * usize::from(u16::from_be_bytes(*count)))?]);
        let mut key = Vec::new();
        while !records.0.is_empty() {
            let record = records.record(&mut key, hash)?;
            if key == name {
                return Some(Some(record));
            }
        }
        start = end + table[end..].iter().take_while(|padding| **padding == 0).count();
        at = start;
    }
    Some(None)
}

struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    /// `key` is that of the record before, and becomes this one's.
    fn record(&mut self, key: &mut Vec<u8>, hash: Kind) -> Option<Record> {
        key.truncate(self.number()?);
        let length_and_type = self.number()?;
        key.extend_from_slice(self.bytes(length_and_type >> 3)?);
        let _update_index = self.number()?;
        let size = hash.len_in_bytes();
        Some(match length_and_type & 7 {
            0 => Record::Deleted,
            // A tag's record also has what the tag points to.
            ids @ (1 | 2) => Record::Object(ObjectId::try_from(&self.bytes(ids * size)?[..size]).ok()?),
            3 => {
                let length = self.number()?;
                Record::Symbolic(String::from_utf8_lossy(self.bytes(length)?).into_owned())
            }
            _ => return None,
        })
    }

    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    /// Seven bits a byte, the highest first. Each further byte also adds one, so that no number has two forms.
    fn number(&mut self) -> Option<usize> {
        let mut number = 0_usize;
        loop {
            let byte = *self.0.split_off_first()?;
            number = number.checked_mul(128)?.checked_add(usize::from(byte & 127))?;
            if byte < 128 {
                return Some(number);
            }
            number = number.checked_add(1)?;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_that_is_cut_or_garbled_anywhere_is_read_without_a_panic() {
        let records = [&[0, 4 << 3 | 3][..], b"HEAD", &[0, 1], b"a", &[0, 1 << 3 | 1], b"a", &[0], &[7; 20]].concat();
        let block = [&[b'r', 0, 0, 33 + records.len() as u8][..], &records, &[0, 0, 28, 0, 1]].concat();
        let table = [&b"REFT\x01"[..], &[0; 19], &block, b"REFT"].concat();
        let head = |table: Vec<u8>| Reftables { own: Vec::new(), common: vec![table] }.resolve("HEAD");
        assert_eq!(head(table.clone()), Ok(Some(ObjectId::Sha1([7; 20]))));
        for at in 0..table.len() - 4 {
            assert_eq!(head(table[..at].to_vec()), Err(DAMAGED.to_owned()));
            let overlong = [&table[..at], &[255; 12], &table[at..]].concat();
            let is_refused = head(overlong).is_err();
            assert!(is_refused || !(28..30).contains(&at), "a length overflows at {at}");
        }
    }
}
