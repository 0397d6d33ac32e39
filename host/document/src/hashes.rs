//! The hashes that lockfiles record, in one spelling.

use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use codegenie_facts::graph::{Package, Source};

use crate::ecosystem::Ecosystem;

/// By strength, each with its length in bytes.
const STANDARD_ALGORITHMS: [(&str, usize); 5] =
    [("md5", 16), ("sha1", 20), ("sha256", 32), ("sha384", 48), ("sha512", 64)];

/// One hash of a package.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hash {
    /// Such as `sha256`; `commit`; or, for Yarn's hash of its own archive, `yarn` and the cache key.
    pub algorithm: String,
    /// In hex, or as written if it can't be decoded.
    pub value: String,
}

impl Hash {
    fn new(algorithm: &str, value: &str) -> Self {
        Self { algorithm: algorithm.to_owned(), value: value.to_owned() }
    }

    /// Greater for a stronger algorithm; none for one that is no standard.
    pub fn strength(&self) -> Option<usize> {
        STANDARD_ALGORITHMS.iter().position(|(name, _)| *name == self.algorithm)
    }

    /// Whether it is of a standard algorithm, and could have come from it.
    pub fn is_well_formed(&self) -> bool {
        hex::decode(&self.value).is_ok_and(|bytes| STANDARD_ALGORITHMS.contains(&(&self.algorithm, bytes.len())))
    }
}

impl Ecosystem {
    /// Those of all of a package's listings.
    pub fn hashes(&self, package: &Package) -> BTreeSet<Hash> {
        let is_git = package.source == Some(Source::Git);
        let words =
            package.origins.iter().flat_map(|origin| &origin.integrity).flat_map(|text| text.split_whitespace());
        let addresses = package.origins.iter().flat_map(|origin| &origin.resolved);
        // Yarn 1 puts a tarball's SHA-1 where git has its commit.
        let pins = addresses.filter_map(|address| split_address(address, is_git).1);
        let pins = pins.map(|pin| Hash::new(if is_git { "commit" } else { "sha1" }, pin));
        words.map(|word| self.hash(word)).chain(pins).collect()
    }

    fn hash(&self, word: &str) -> Hash {
        let bare = self.bare_hash.as_deref().unwrap_or("sha256");
        if let Some((algorithm, encoded)) = word.split_once('-') {
            Hash::new(algorithm, &STANDARD.decode(encoded).map_or_else(|_| encoded.to_owned(), hex::encode))
        } else if let Some((algorithm, value)) = word.split_once(':') {
            Hash::new(algorithm, &hex::decode(value).map_or_else(|_| value.to_owned(), hex::encode))
        } else if let Some((key, value)) = word.split_once('/').filter(|_| self.bare_hash.is_some()) {
            Hash::new(&format!("{bare} {key}"), value)
        } else {
            Hash::new(bare, word)
        }
    }
}

/// An address without its commit or hash, and that.
pub fn split_address(address: &str, is_git: bool) -> (&str, Option<&str>) {
    let split = address.split_once('#').or_else(|| address.rsplit_once("/tar.gz/").filter(|_| is_git));
    split.map_or((address, None), |(place, pin)| (place, Some(pin.trim_start_matches("commit="))))
}
