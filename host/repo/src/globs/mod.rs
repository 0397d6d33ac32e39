//! The one glob dialect of manifests, listings and `--exclude`.

mod pairs;
mod plain;

use std::sync::OnceLock;

use globset::{Glob, GlobBuilder, GlobSet};
pub(crate) use pairs::Pairs;
use plain::Plain;

// Compiling globs is host work, which no fuel meters.
const MAX_GLOBS: usize = 256;
const MAX_LENGTH: usize = 512;

/// Globs anchored at the root. `*` stops at `/` and matches dotfiles; `**`, `{}` and `[]` work.
#[derive(Clone, Debug, Default)]
pub struct Globs {
    plain: Plain,
    /// The others.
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
        let mut plain = Vec::new();
        let mut parsed = Vec::new();
        for glob in globs.iter().map(AsRef::as_ref) {
            if glob.len() > MAX_LENGTH {
                return Err(GlobError::TooLong);
            }
            if glob.starts_with(['/', '!']) || glob.starts_with("./") || glob.split('/').any(|part| part == "..") {
                return Err(GlobError::Unanchored(glob.to_owned()));
            }
            if !plain::add(&mut plain, glob) {
                parsed.push(parse(glob)?);
            }
        }
        Ok(Self { plain: Plain::new(plain), parsed, compiled: OnceLock::new() })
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
        self.is_match_given(path, Pairs::ALL)
    }

    /// The same, and quicker, for one who has the `pairs` of `path`.
    pub(crate) fn is_match_given(&self, path: &str, pairs: Pairs) -> bool {
        self.plain.is_match(path, pairs)
            || (!self.parsed.is_empty() && self.compiled().as_ref().is_ok_and(|set| set.is_match(path)))
    }
}

fn parse(glob: &str) -> Result<Glob, globset::Error> {
    GlobBuilder::new(glob).literal_separator(true).empty_alternates(true).build()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_plain_glob_matches_what_its_regular_expression_would(
            glob in r"(\*\*/)?([ab.é*?/\]},]|\*\*|/\*\*/|\[ab\]|\[aA\]|\[!a\]|\{a,b\.\}|\{,a\*\}|\{a/b,b\}){0,6}",
            paths in prop::collection::vec("[abA.é,]{0,2}[abé](/[ab.]{0,2}[ab]){0,3}", 40),
        ) {
            let mut patterns = Vec::new();
            if plain::add(&mut patterns, &glob) {
                let plain = Plain::new(patterns);
                let expression = parse(&glob).unwrap().compile_matcher();
                for path in paths {
                    for pairs in [Pairs::ALL, Pairs::of(&path)] {
                        prop_assert_eq!(plain.is_match(&path, pairs), expression.is_match(&path), "{}", path);
                    }
                }
            }
        }
    }

    #[test]
    fn the_usual_globs_are_plain() {
        let usual = ["**", "**/*.rs", "go.mod", "**/*[Dd]ockerfiles/**", ".github/actions/**/action.{yml,yaml}"];
        assert!(Globs::new(&usual).unwrap().parsed.is_empty());
    }
}
