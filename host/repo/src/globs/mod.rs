//! The one glob dialect of manifests, listings and `--exclude`.

mod simple;

use std::collections::BTreeSet;

use globset::{Glob, GlobBuilder, GlobSet, GlobSetBuilder};

use simple::Simple;

// Compiling globs is host work, which no fuel meters.
const MAX_GLOBS: usize = 256;
const MAX_LENGTH: usize = 512;

/// Globs anchored at the root. `*` stops at `/` and matches dotfiles; `**`, `{}` and `[]` work.
#[derive(Clone, Debug, Default)]
pub struct Globs {
    /// Sorted by the last byte that each needs, once for each such byte, so that few are tried for a path.
    simple: Vec<(Option<u8>, Simple)>,
    others: GlobSet,
}

/// Why globs were refused.
#[derive(Debug, thiserror::Error)]
pub enum GlobError {
    /// There are too many.
    #[error("more than {MAX_GLOBS} globs were given at once")]
    TooMany,
    /// One is too long.
    #[error("a glob is longer than {MAX_LENGTH} bytes")]
    TooLong,
    /// One could never match.
    #[error("the glob `{0}` starts with `/`, `./` or `!`, or holds `..`")]
    Unanchored(String),
    /// One has broken syntax.
    #[error(transparent)]
    Syntax(#[from] globset::Error),
}

impl Globs {
    /// Compiles case-sensitive globs.
    pub fn new(globs: &[impl AsRef<str>]) -> Result<Self, GlobError> {
        if globs.len() > MAX_GLOBS {
            return Err(GlobError::TooMany);
        }
        let (mut simple, mut others) = (Vec::new(), GlobSetBuilder::new());
        for glob in globs.iter().map(AsRef::as_ref) {
            if glob.len() > MAX_LENGTH {
                return Err(GlobError::TooLong);
            }
            if glob.starts_with(['/', '!']) || glob.starts_with("./") || glob.split('/').any(|part| part == "..") {
                return Err(GlobError::Unanchored(glob.to_owned()));
            }
            match Simple::new(glob) {
                Some(one) => {
                    let ends = one.last().map_or(BTreeSet::from([None]), |place| place.map(Some).into());
                    simple.extend(ends.into_iter().map(|end| (end, one.clone())));
                }
                None => _ = others.add(general(glob)?),
            }
        }
        simple.sort_by_key(|(end, _)| *end);
        Ok(Self { simple, others: others.build()? })
    }

    /// The glob that matches `path` and nothing else.
    pub fn escape(path: &str) -> String {
        globset::escape(path).replace('\\', "[\\]")
    }

    /// Whether `glob` has no wildcard, and so names one file.
    pub fn is_literal(glob: &str) -> bool {
        !glob.contains(['*', '?', '[', '{'])
    }

    /// Whether any of them matches.
    pub fn is_match(&self, path: &str) -> bool {
        let ending_in = |end: Option<u8>| {
            self.simple[self.simple.partition_point(|(own, _)| *own < end)..]
                .iter()
                .take_while(move |(own, _)| *own == end)
        };
        let bytes = path.as_bytes();
        let mut candidates = ending_in(None).chain(ending_in(bytes.last().copied())).peekable();
        let is_simple_match = candidates.peek().is_some() && {
            let (folder, name) =
                bytes.split_at(bytes.iter().rposition(|byte| *byte == b'/').map_or(0, |slash| slash + 1));
            candidates.any(|(_, glob)| glob.is_match(folder, name))
        };
        is_simple_match || (!self.others.is_empty() && self.others.is_match(path))
    }
}

fn general(glob: &str) -> Result<Glob, globset::Error> {
    GlobBuilder::new(glob).literal_separator(true).empty_alternates(true).build()
}
