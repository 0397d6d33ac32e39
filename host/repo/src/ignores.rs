//! Git's ignore rules for one folder: its own file's, then those of the folders above.

use std::sync::Arc;

use cap_std::fs::Dir;
use gix_ignore::glob::{Pattern, pattern::Case, wildmatch::Mode};

use crate::{Notice, ReadError, confined};

pub(crate) const MAX_FILE_BYTES: u64 = 1 << 20;
/// Every path meets every pattern in force, so their number bounds the walk.
const MAX_PATTERNS: usize = 10_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Ignores(Option<Arc<Level>>);

#[derive(Debug)]
struct Level {
    /// The length of this folder's path from the top of the work tree, with its `/`.
    base_length: usize,
    patterns: Vec<Pattern>,
    patterns_in_force: usize,
    above: Ignores,
}

impl Ignores {
    /// Adds the rules in `file`, for paths that start with `base_length` bytes of its folder.
    pub(crate) fn with_file(&self, dir: &Dir, file: &str, base_length: usize, notices: &mut Vec<Notice>) -> Self {
        let cause = match confined::read(dir, file, MAX_FILE_BYTES).map(|bytes| self.with(&bytes, base_length)) {
            Ok(Some(ignores)) => return ignores,
            // Git passes over a linked ignore file too.
            Err(ReadError::NotFound | ReadError::SymlinkRefused) => return self.clone(),
            Ok(None) => format!("it brings the ignore patterns past {MAX_PATTERNS}"),
            Err(error) => error.to_string(),
        };
        let message = format!("its rules were not applied: {cause}");
        notices.push(Notice { path: file.to_owned(), id: "git.ignore_file_skipped", message });
        self.clone()
    }

    pub(crate) fn with(&self, rules: &[u8], base_length: usize) -> Option<Self> {
        let patterns: Vec<_> = gix_ignore::parse(rules, false).map(|(pattern, ..)| pattern).collect();
        let patterns_in_force = patterns.len() + self.0.as_ref().map_or(0, |level| level.patterns_in_force);
        let level = Level { base_length, patterns, patterns_in_force, above: self.clone() };
        (patterns_in_force <= MAX_PATTERNS).then(|| Self(Some(Arc::new(level))))
    }

    /// Whether `path`, from the top of the work tree, is ignored. The nearest, last rule decides.
    pub(crate) fn hide(&self, path: &str, is_folder: bool) -> bool {
        let levels = std::iter::successors(self.0.as_deref(), |level| level.above.0.as_deref());
        let mut verdicts = levels.filter_map(|level| {
            let path = &path[level.base_length..];
            let name_at = path.rfind('/').map(|slash| slash + 1);
            level.patterns.iter().rfind(|pattern| {
                pattern.matches_repo_relative_path(
                    path.into(),
                    name_at,
                    Some(is_folder),
                    Case::Sensitive,
                    Mode::NO_MATCH_SLASH_LITERAL,
                )
            })
        });
        verdicts.next().is_some_and(|pattern| !pattern.is_negative())
    }
}
