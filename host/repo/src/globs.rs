//! The one glob dialect of manifests, listings and `--exclude`.

use std::sync::OnceLock;

use globset::{Glob, GlobBuilder, GlobSet};

// Compiling globs is host work, which no fuel meters.
const MAX_GLOBS: usize = 256;
const MAX_LENGTH: usize = 512;

/// Globs anchored at the root. `*` stops at `/` and matches dotfiles; `**`, `{}` and `[]` work.
#[derive(Clone, Debug, Default)]
pub struct Globs {
    parsed: Vec<Glob>,
    compiled: OnceLock<Result<GlobSet, globset::Error>>,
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
        let globs = Self::deferred(globs)?;
        globs.compiled().as_ref().map_err(Clone::clone)?;
        Ok(globs)
    }

    /// Checks their syntax, and leaves compiling to the first match, which many never see. If they
    /// then prove too large, they match nothing.
    pub fn deferred(globs: &[impl AsRef<str>]) -> Result<Self, GlobError> {
        if globs.len() > MAX_GLOBS {
            return Err(GlobError::TooMany);
        }
        let mut parsed = Vec::new();
        for glob in globs.iter().map(AsRef::as_ref) {
            if glob.len() > MAX_LENGTH {
                return Err(GlobError::TooLong);
            }
            if glob.starts_with(['/', '!']) || glob.starts_with("./") || glob.split('/').any(|part| part == "..") {
                return Err(GlobError::Unanchored(glob.to_owned()));
            }
            parsed.push(GlobBuilder::new(glob).literal_separator(true).empty_alternates(true).build()?);
        }
        Ok(Self { parsed, compiled: OnceLock::new() })
    }

    fn compiled(&self) -> &Result<GlobSet, globset::Error> {
        self.compiled.get_or_init(|| GlobSet::new(&self.parsed))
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
        self.compiled().as_ref().is_ok_and(|set| set.is_match(path))
    }
}
