//! Reads `go.sum` and `go.work.sum`. They give hashes, never packages: most lines are of versions that lost.

use codegenie_probe_common::{FastMap, optional};
use codegenie_sdk::{Refusal, Repo, Report, caps};

pub(crate) const FILE: &str = "go.sum";
const MAX_HASH: usize = 200;

/// By `name@version`, the hash of its files. It has none if only its `go.mod` is hashed.
pub(crate) struct Sums(FastMap<String, Option<String>>);

impl Sums {
    /// Gives none for a file that is missing or broken.
    pub(crate) fn read(repo: &impl Repo, report: &mut Report, file: &str) -> Option<Self> {
        let text = repo.read_text(file, caps::LOCKFILE);
        let sums = text.and_then(|text| Self::parse(&text).map_err(|refusal| refusal.or_merge_conflict(&text)));
        report.accept("go_sum", file, optional(sums))?
    }

    fn parse(text: &str) -> Result<Self, Refusal> {
        let mut sums = FastMap::<String, Option<String>>::default();
        for (written, line) in text.lines().zip(1..) {
            let mut words = written.split_ascii_whitespace();
            let (name, version, hash) = match std::array::from_fn(|_| words.next()) {
                [None, _, _, _] => continue,
                [Some(name), Some(version), Some(hash), None] if hash.contains(':') && hash.len() <= MAX_HASH => {
                    (name, version, hash)
                }
                _ => return Err(Refusal::malformed(line, "it should read `MODULE VERSION HASH`")),
            };
            let of_manifest = version.strip_suffix("/go.mod");
            let known = sums.entry([name, "@", of_manifest.unwrap_or(version)].concat()).or_default();
            if of_manifest.is_none() {
                known.get_or_insert_with(|| hash.to_owned());
            }
        }
        Ok(Self(sums))
    }

    pub(crate) fn lists(&self, id: &str) -> bool {
        self.0.contains_key(id)
    }

    pub(crate) fn hash(&self, id: &str) -> Option<&str> {
        self.0.get(id)?.as_deref()
    }
}
