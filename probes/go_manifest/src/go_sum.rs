//! Reads `go.sum` and `go.work.sum`. They give hashes, never packages: most lines are of versions that lost.

use std::ops::Range;

use codegenie_probe_common::{FastMap, optional};
use codegenie_sdk::graph::Checksum;
use codegenie_sdk::{Refusal, Repo, Report, caps, path};

pub(crate) const FILE: &str = "go.sum";
const MAX_HASH: usize = 200;

/// Every module of a workspace repeats the lines of `go.work.sum`, in which Go writes two for a version.
const MAX_SHARED_LINES: usize = 16;

#[derive(Default)]
pub(crate) struct Sums {
    pub(crate) file: String,
    lines: Vec<Line>,
    /// By `name@version`, the place of its last line.
    last: FastMap<String, usize>,
    /// All of them, end to end, which spares an allocation for each line.
    hashes: String,
}

struct Line {
    number: u32,
    /// Whether only the module's `go.mod` is hashed.
    is_of_manifest: bool,
    hash: Range<usize>,
    /// The place of the line before it for the same version.
    earlier: Option<usize>,
}

impl Sums {
    /// Gives none for a file that is missing or broken.
    pub(crate) fn read(repo: &impl Repo, report: &mut Report, file: &str) -> Option<Self> {
        let text = repo.read_text(file, caps::LOCKFILE);
        let sums = text.and_then(|text| Self::parse(file, &text).map_err(|refusal| refusal.or_merge_conflict(&text)));
        report.accept("go_sum", file, optional(sums))?
    }

    fn parse(file: &str, text: &str) -> Result<Self, Refusal> {
        let is_shared = path::file_name(file) != FILE;
        let mut sums = Self { file: file.to_owned(), ..Self::default() };
        for (written, number) in text.lines().zip(1..) {
            let mut words = written.split_ascii_whitespace();
            let (name, version, hash) = match std::array::from_fn(|_| words.next()) {
                [None, _, _, _] => continue,
                [Some(name), Some(version), Some(hash), None] if hash.contains(':') && hash.len() <= MAX_HASH => {
                    (name, version, hash)
                }
                _ => return Err(Refusal::malformed(number, "it should read `MODULE VERSION HASH`")),
            };
            let of_manifest = version.strip_suffix("/go.mod");
            let earlier = sums.last.insert([name, "@", of_manifest.unwrap_or(version)].concat(), sums.lines.len());
            if is_shared && sums.back_from(earlier).count() == MAX_SHARED_LINES {
                return Err(Refusal::malformed(
                    number,
                    format!("it lists a version more than {MAX_SHARED_LINES} times"),
                ));
            }
            let start = sums.hashes.len();
            sums.hashes.push_str(hash);
            let hash = start..sums.hashes.len();
            sums.lines.push(Line { number, is_of_manifest: of_manifest.is_some(), hash, earlier });
        }
        Ok(sums)
    }

    fn back_from(&self, place: Option<usize>) -> impl Iterator<Item = &Line> {
        let line = |place: Option<usize>| self.lines.get(place?);
        std::iter::successors(line(place), move |later| line(later.earlier))
    }

    pub(crate) fn lists(&self, id: &str) -> bool {
        self.last.contains_key(id)
    }

    /// Each line for `name@version`, in order. `file` is this file, from the project's folder.
    pub(crate) fn checksums(&self, id: &str, file: &str) -> Vec<Checksum> {
        let checksum = |line: &Line| {
            let part = if line.is_of_manifest { "go.mod" } else { "" };
            Checksum::new(part, &self.hashes[line.hash.clone()], file, line.number)
        };
        let mut checksums: Vec<Checksum> = self.back_from(self.last.get(id).copied()).map(checksum).collect();
        checksums.reverse();
        checksums
    }
}
