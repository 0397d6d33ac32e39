//! The hashes that lockfiles record, in one spelling.

use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::graph::{Origin, Package};

/// By strength.
pub(crate) const ALGORITHMS: [(&str, usize); 5] =
    [("md5", 16), ("sha1", 20), ("sha256", 32), ("sha384", 48), ("sha512", 64)];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Hash {
    /// One of [`ALGORITHMS`]; `commit`; or, for Yarn's hash of its own archive, `yarn` and the cache key.
    pub(crate) algorithm: String,
    /// In hex, or as written if it can't be decoded.
    pub(crate) value: String,
}

pub(crate) fn hashes(package: &Package) -> BTreeSet<Hash> {
    package.origins.iter().flat_map(|origin| of_origin(origin, package.source == "git")).collect()
}

fn of_origin(origin: &Origin, is_git: bool) -> impl Iterator<Item = Hash> {
    let hash = |algorithm: &str, value: &str| Hash { algorithm: algorithm.to_owned(), value: value.to_owned() };
    let recorded = origin.integrity.iter().flat_map(|text| text.split_whitespace()).map(move |word| {
        match (word.split_once('-'), word.split_once(':')) {
            (Some((algorithm, encoded)), _) => {
                let hex = |bytes: Vec<u8>| bytes.iter().map(|byte| format!("{byte:02x}")).collect();
                hash(algorithm, &STANDARD.decode(encoded).map_or_else(|_| encoded.to_owned(), hex))
            }
            (_, Some((algorithm, hex))) => hash(algorithm, &hex.to_ascii_lowercase()),
            _ => {
                word.split_once('/').map_or_else(|| hash("yarn", word), |(key, hex)| hash(&format!("yarn {key}"), hex))
            }
        }
    });
    // Yarn 1 puts a tarball's SHA-1 where git has its commit.
    let in_address = origin.resolved.as_deref().and_then(|address| split_address(address, is_git).1);
    recorded.chain(in_address.map(|value| hash(if is_git { "commit" } else { "sha1" }, value)))
}

/// An address without its commit or hash, and that.
pub(crate) fn split_address(address: &str, is_git: bool) -> (&str, Option<&str>) {
    let split = address.split_once('#').or_else(|| address.rsplit_once("/tar.gz/").filter(|_| is_git));
    split.map_or((address, None), |(place, pin)| (place, Some(pin.trim_start_matches("commit="))))
}
