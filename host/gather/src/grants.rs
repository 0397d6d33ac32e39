//! Decides which files a probe may read.

use std::sync::Arc;

use codegenie_base::{Error, Result};
use codegenie_config::{Catalogs, Config};
use codegenie_repo::{Access, GlobError, Globs};
use serde::Deserialize;

use crate::manifest::Manifest;

/// The sensitive files that a built-in probe may read without being granted them. They hold settings beside tokens.
const DEFAULT_GRANTS: [(&str, &[&str]); 1] = [("install_settings", &["**/.npmrc", "**/.yarnrc"])];
/// A file that has none of these holds no credential.
const SIGNS_OF_CREDENTIALS: [&str; 6] = ["auth", "key", "otp", "pass", "secret", "token"];

/// What the user grants a probe, and what it has by default.
pub(crate) fn granted(manifest: &Manifest, config: &Config) -> Vec<String> {
    let own = config.probes.get(manifest.name.as_str()).into_iter().flat_map(|own| own.grants.iter().cloned());
    own.chain(default_grants(manifest).iter().map(|&glob| glob.to_owned())).collect()
}

pub(crate) fn default_grants(manifest: &Manifest) -> &'static [&'static str] {
    DEFAULT_GRANTS.iter().find(|(probe, _)| *probe == manifest.name.as_str()).map_or(&[], |(_, globs)| globs)
}

/// Whether a digest of this settings file could be guessed against.
pub(crate) fn may_hold_credentials(settings: &str) -> bool {
    let has_user = |address: &str| address.split_whitespace().next().is_some_and(|address| address.contains('@'));
    let lower = settings.to_lowercase();
    SIGNS_OF_CREDENTIALS.iter().any(|sign| lower.contains(sign)) || settings.split("://").skip(1).any(has_user)
}

/// The entries of a manifest's `reads` that name sensitive files which the user has not granted.
pub fn withheld_reads<'a>(manifest: &'a Manifest, config: &Config) -> Result<Vec<&'a String>> {
    let sensitive = Catalogs::with(&config.catalogs)?.entries("sensitive_files")?;
    let grants = Grants::new(&manifest.reads, &granted(manifest, config), sensitive.into()).map_err(Error::failed)?;
    Ok(manifest.reads.iter().filter(|glob| grants.withholds(glob)).collect())
}

/// An entry of the `sensitive_files` catalog, in lower case.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct SensitiveFiles {
    file_names: Vec<String>,
    prefixes: Vec<String>,
    suffixes: Vec<String>,
    folders: Vec<String>,
    except_suffixes: Vec<String>,
}

impl SensitiveFiles {
    fn covers(&self, folder: &str, name: &str) -> bool {
        let ends_with = |suffixes: &[String]| suffixes.iter().any(|suffix| name.ends_with(suffix));
        let named = self.file_names.iter().any(|known| known == name)
            || self.prefixes.iter().any(|prefix| name.starts_with(prefix))
            || ends_with(&self.suffixes);
        (named && !ends_with(&self.except_suffixes))
            || self.folders.iter().any(|known| folder.split('/').any(|part| part == known))
    }
}

#[derive(Debug)]
pub(crate) struct Grants {
    readable: Globs,
    /// The entries without a wildcard, which reach a file that git ignores.
    literal: Vec<String>,
    /// The user's grants that spell out a file's name, which reach a sensitive file.
    by_name: Globs,
    sensitive: Arc<[SensitiveFiles]>,
}

impl Grants {
    pub(crate) fn new(
        reads: &[String],
        granted: &[String],
        sensitive: Arc<[SensitiveFiles]>,
    ) -> Result<Self, GlobError> {
        let all = [reads, granted].concat();
        let by_name: Vec<_> =
            granted.iter().filter(|glob| Globs::is_literal(codegenie_sdk::path::file_name(glob))).collect();
        Ok(Self {
            readable: Globs::deferred(&all)?,
            literal: all.into_iter().filter(|glob| Globs::is_literal(glob)).collect(),
            by_name: Globs::new(&by_name)?,
            sensitive,
        })
    }

    pub(crate) fn access(&self, path: &str) -> Access {
        if !self.readable.is_match(path) || self.withholds(path) {
            Access::Denied
        } else if self.literal.iter().any(|literal| literal == path) {
            Access::ByName
        } else {
            Access::IfListed
        }
    }

    /// Whether `path` may hold secrets, and the user hasn't granted it.
    pub(crate) fn withholds(&self, path: &str) -> bool {
        // Through upper case, so that `ſ` and its like, which some file systems fold, count too.
        let folded = if path.is_ascii() { path.to_ascii_lowercase() } else { path.to_uppercase().to_lowercase() };
        let (folder, name) = folded.rsplit_once('/').unwrap_or(("", &folded));
        self.sensitive.iter().any(|kind| kind.covers(folder, name)) && !self.by_name.is_match(path)
    }
}
