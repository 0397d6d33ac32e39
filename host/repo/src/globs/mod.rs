//! The one glob dialect of manifests, listings and `--exclude`.

mod simple;

use globset::{Glob, GlobBuilder, GlobSet, GlobSetBuilder};

use simple::Simple;

// Compiling globs is host work, which no fuel meters.
const MAX_GLOBS: usize = 256;
const MAX_LENGTH: usize = 512;

/// Globs anchored at the root. `*` stops at `/` and matches dotfiles; `**`, `{}` and `[]` work.
#[derive(Clone, Debug, Default)]
pub struct Globs {
    simple: Vec<Simple>,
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
                Some(one) => simple.push(one),
                None => _ = others.add(general(glob)?),
            }
        }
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
        let (folder, name) =
            path.as_bytes().split_at(path.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1));
        self.simple.iter().any(|glob| glob.is_match(folder, name))
            || (!self.others.is_empty() && self.others.is_match(path))
    }
}

fn general(glob: &str) -> Result<Glob, globset::Error> {
    GlobBuilder::new(glob).literal_separator(true).empty_alternates(true).build()
}
