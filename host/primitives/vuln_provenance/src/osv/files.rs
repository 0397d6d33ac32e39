//! Finds OSV records in a file, a zip or a folder. Of many files, a bad one costs only itself.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::Path;

use codegenie_base::{Cause, Error, Result};
use serde::Deserialize;
use zip::ZipArchive;

use super::record::Record;
use crate::input;

/// Of all that one zip holds. The largest of OSV's own is a few GB.
const MAX_UNPACKED: u64 = 32 << 30;
const MAX_FOLDER_DEPTH: usize = 32;

struct Reader<'a> {
    take: &'a mut dyn FnMut(Record),
    count: usize,
    skipped: Vec<String>,
}

/// Gives each record to `take`, and returns a line for each file that could not be used.
pub(super) fn read(path: &Path, take: &mut dyn FnMut(Record)) -> Result<Vec<String>> {
    let mut reader = Reader { take, count: 0, skipped: Vec::new() };
    let cause: Cause = match reader.any(path, 0) {
        Ok(()) if reader.count > 0 => return Ok(reader.skipped),
        Ok(()) => reader.skipped.into_iter().next().unwrap_or_else(|| "there is no record in it".to_owned()).into(),
        Err(error) => error.into(),
    };
    Err(Error::cannot("use the advisories in", path, cause)
        .hint("name a file of OSV JSON, a zip of such files, or a folder of either"))
}

fn has_extension(name: &Path, wanted: &str) -> bool {
    name.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted))
}

/// macOS adds files such as `._GHSA-….json` to archives.
fn is_hidden(name: &Path) -> bool {
    name.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

impl Reader<'_> {
    fn any(&mut self, path: &Path, depth: usize) -> io::Result<()> {
        if path.is_dir() {
            self.folder(path, depth)
        } else if has_extension(path, "zip") {
            self.zip(path)
        } else {
            self.json(&input::read_file(path)?)
        }
    }

    fn note(&mut self, name: impl std::fmt::Display, outcome: io::Result<()>) {
        self.skipped.extend(outcome.err().map(|error| format!("`{name}` is skipped: {:.300}", error.to_string())));
    }

    fn folder(&mut self, path: &Path, depth: usize) -> io::Result<()> {
        if depth > MAX_FOLDER_DEPTH {
            return Err(io::Error::other(format!("it is more than {MAX_FOLDER_DEPTH} folders deep")));
        }
        let mut entries: Vec<_> = fs::read_dir(path)?.collect::<io::Result<_>>()?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let path = entry.path();
            // A link to a folder could loop, and a pipe could hang.
            let is_file = (has_extension(&path, "json") || has_extension(&path, "zip")) && path.is_file();
            if !is_hidden(&path) && (is_file || entry.file_type()?.is_dir()) {
                let outcome = self.any(&path, depth + 1);
                self.note(path.display(), outcome);
            }
        }
        Ok(())
    }

    fn zip(&mut self, path: &Path) -> io::Result<()> {
        let mut archive = ZipArchive::new(BufReader::new(File::open(path)?))?;
        let mut unpacked = 0;
        let too_large = || io::Error::other(format!("it unpacks to more than the limit of {} GiB", MAX_UNPACKED >> 30));
        if archive.decompressed_size().is_some_and(|size| size > u128::from(MAX_UNPACKED)) {
            return Err(too_large());
        }
        for index in 0..archive.len() {
            let name = archive.name_for_index(index).and_then(|name| name.ok()).unwrap_or_default().into_owned();
            if has_extension(Path::new(&name), "json") && !is_hidden(Path::new(&name)) {
                let text = archive.by_index(index).map_err(io::Error::from).and_then(|entry| {
                    let size = entry.size();
                    input::read(entry, size)
                });
                unpacked += text.as_ref().map_or(input::MAX_BYTES, |text| text.len() as u64);
                let outcome = text.and_then(|text| self.json(&text));
                self.note(format_args!("{}/{name}", path.display()), outcome);
            }
            if unpacked > MAX_UNPACKED {
                return Err(too_large());
            }
        }
        Ok(())
    }

    /// One record, a list of them, or the `vulns` that OSV's API answers with.
    fn json(&mut self, text: &str) -> io::Result<()> {
        #[derive(Deserialize)]
        struct Reply {
            vulns: Vec<Record>,
        }
        let records = if text.trim_start().starts_with('[') {
            serde_json::from_str(text)
        } else {
            let one = serde_json::from_str(text).map(|record| vec![record]);
            one.or_else(|error| serde_json::from_str(text).map(|Reply { vulns }| vulns).map_err(|_| error))
        };
        let records: Vec<Record> = records.map_err(|error| io::Error::other(format!("it is not OSV JSON: {error}")))?;
        self.count += records.len();
        for record in records {
            (self.take)(record);
        }
        Ok(())
    }
}
