//! Finds the secrets that the `secret_shapes` catalog describes.

use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::AhoCorasick;
use codegenie_base::Result;
use codegenie_config::{Catalogs, bad_entry};
use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

const CATALOG: &str = "secret_shapes";

/// One secret in a text.
#[derive(Debug)]
pub struct Secret<'a> {
    /// Where it is, in whole characters.
    pub span: Range<usize>,
    /// The name of its shape.
    pub kind: &'a str,
}

#[derive(Debug, Deserialize)]
struct Shape {
    name: String,
    keywords: Vec<String>,
    pattern: String,
    #[serde(default)]
    unless_starts_with: Vec<String>,
    #[serde(default)]
    ambiguous: bool,
    #[serde(default)]
    source_only: bool,
    /// Compiled when a keyword is first seen: compiling them all takes longer than a warm run.
    #[serde(skip)]
    regex: OnceLock<Result<Regex, regex::Error>>,
}

impl Shape {
    fn regex(&self) -> &Result<Regex, regex::Error> {
        self.regex.get_or_init(|| RegexBuilder::new(&self.pattern).unicode(false).build())
    }

    fn find<'a>(&'a self, text: &str) -> impl Iterator<Item = Secret<'a>> {
        let bytes = text.as_bytes();
        let matches =
            self.regex().iter().filter(|regex| regex.is_match(bytes)).flat_map(|regex| regex.captures_iter(bytes));
        let secrets = matches.filter_map(|groups| groups.iter().skip(1).flatten().next().or(groups.get(0)));
        let exempt = |secret: &[u8]| self.unless_starts_with.iter().any(|start| secret.starts_with(start.as_bytes()));
        secrets.filter(move |secret| !secret.is_empty() && !exempt(secret.as_bytes())).map(|secret| Secret {
            span: text.floor_char_boundary(secret.start())..text.ceil_char_boundary(secret.end()),
            kind: &self.name,
        })
    }
}

/// The catalog, ready to search with.
#[derive(Debug)]
pub struct Shapes {
    pub(crate) digest: blake3::Hash,
    shapes: Vec<Shape>,
    keywords: AhoCorasick,
    /// The shape that each keyword belongs to.
    owners: Vec<usize>,
}

impl Shapes {
    /// Checks the user's patterns. The built-in ones need no check: a test compiles them.
    pub fn new(catalogs: &Catalogs) -> Result<Self> {
        let shapes: Vec<Shape> = catalogs.entries(CATALOG)?;
        if catalogs.is_extended(CATALOG)
            && let Some(error) = shapes.iter().find_map(|shape| shape.regex().as_ref().err())
        {
            return Err(bad_entry(CATALOG, error.clone()));
        }
        let (owners, keywords): (Vec<_>, Vec<_>) = shapes
            .iter()
            .enumerate()
            .filter(|(_, shape)| !shape.source_only)
            .flat_map(|(index, shape)| shape.keywords.iter().map(move |keyword| (index, keyword)))
            .unzip();
        let keywords = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .build(keywords)
            .map_err(|error| bad_entry(CATALOG, error))?;
        let digest = blake3::hash(catalogs.get(CATALOG).unwrap_or_default().as_bytes());
        Ok(Self { digest, shapes, keywords, owners })
    }

    pub(crate) fn keyword_places<'a>(&'a self, text: &'a str) -> impl Iterator<Item = usize> + 'a {
        self.keywords.find_overlapping_iter(text).map(|keyword| keyword.start())
    }

    /// Each secret's place and kind, in the catalog's order.
    pub(crate) fn find(&self, text: &str) -> Vec<Secret<'_>> {
        let mut candidates = Vec::new();
        for keyword in self.keywords.find_overlapping_iter(text) {
            let owner = self.owners[keyword.pattern()];
            if let Err(place) = candidates.binary_search(&owner) {
                candidates.insert(place, owner);
            }
        }
        let shapes = candidates.into_iter().map(|index| &self.shapes[index]);
        shapes.flat_map(|shape| shape.find(text)).collect()
    }

    /// The same for source code. There `token=token` passes a variable, and a literal has spaces around its `=`.
    pub(crate) fn find_in_source(&self, text: &str) -> Vec<Secret<'_>> {
        let mut found = self.find(text);
        found.extend(self.shapes.iter().filter(|shape| shape.source_only).flat_map(|shape| shape.find(text)));
        found.retain(|secret| {
            let value = &text[secret.span.clone()];
            let is_ambiguous = self.shapes.iter().any(|shape| shape.name == secret.kind && shape.ambiguous);
            !value.ends_with("EXAMPLE") && (!is_ambiguous || looks_random(value))
        });
        found
    }
}

fn looks_random(value: &str) -> bool {
    value.contains(|c: char| c.is_ascii_digit())
        && value.contains(char::is_alphabetic)
        && !value.contains(['(', '[', '{'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_pattern_compiles() {
        for shape in Shapes::new(&Catalogs::with(&Default::default()).unwrap()).unwrap().shapes {
            assert!(shape.regex().is_ok(), "{}", shape.name);
        }
    }
}
