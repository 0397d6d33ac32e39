//! Finds the secrets that the `secret_shapes` catalog describes.

use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::AhoCorasick;
use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

use crate::Result;
use crate::catalogs::{Catalogs, bad_entry};

const CATALOG: &str = "secret_shapes";

#[derive(Debug, Deserialize)]
struct Shape {
    name: String,
    keywords: Vec<String>,
    pattern: String,
    #[serde(default)]
    unless_starts_with: Vec<String>,
    /// Compiled when a keyword is first seen: compiling them all takes longer than a warm run.
    #[serde(skip)]
    regex: OnceLock<std::result::Result<Regex, regex::Error>>,
}

impl Shape {
    fn regex(&self) -> &std::result::Result<Regex, regex::Error> {
        self.regex.get_or_init(|| RegexBuilder::new(&self.pattern).unicode(false).build())
    }

    fn find<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
        let matches =
            self.regex().iter().filter(|regex| regex.is_match(text)).flat_map(|regex| regex.captures_iter(text));
        let secrets = matches.filter_map(|groups| groups.iter().skip(1).flatten().next().or(groups.get(0)));
        let exempt = |secret: &[u8]| self.unless_starts_with.iter().any(|start| secret.starts_with(start.as_bytes()));
        secrets.filter(move |secret| !secret.is_empty() && !exempt(secret.as_bytes())).map(|secret| secret.range())
    }
}

#[derive(Debug)]
pub(crate) struct Shapes {
    pub(super) digest: blake3::Hash,
    shapes: Vec<Shape>,
    keywords: AhoCorasick,
    /// The shape that each keyword belongs to.
    owners: Vec<usize>,
}

impl Shapes {
    /// `check` compiles every pattern now. The built-in ones need no check: a test compiles them.
    pub(crate) fn new(catalogs: &Catalogs, check: bool) -> Result<Self> {
        let shapes: Vec<Shape> = catalogs.entries(CATALOG)?;
        if let Some(error) = shapes.iter().filter(|_| check).find_map(|shape| shape.regex().as_ref().err()) {
            return Err(bad_entry(CATALOG, error));
        }
        let (owners, keywords): (Vec<_>, Vec<_>) = shapes
            .iter()
            .enumerate()
            .flat_map(|(index, shape)| shape.keywords.iter().map(move |keyword| (index, keyword)))
            .unzip();
        let keywords = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .build(keywords)
            .map_err(|error| bad_entry(CATALOG, error))?;
        let digest = blake3::hash(catalogs.get(CATALOG).unwrap_or_default().as_bytes());
        Ok(Self { digest, shapes, keywords, owners })
    }

    pub(super) fn keyword_places<'a>(&'a self, text: &'a str) -> impl Iterator<Item = usize> + 'a {
        self.keywords.find_overlapping_iter(text).map(|keyword| keyword.start())
    }

    /// Each secret's place and kind, in the catalog's order.
    pub(super) fn find(&self, text: &str) -> Vec<(Range<usize>, &str)> {
        let mut candidates = Vec::new();
        for keyword in self.keywords.find_overlapping_iter(text) {
            let owner = self.owners[keyword.pattern()];
            if let Err(place) = candidates.binary_search(&owner) {
                candidates.insert(place, owner);
            }
        }
        let shapes = candidates.into_iter().map(|index| &self.shapes[index]);
        shapes.flat_map(|shape| shape.find(text.as_bytes()).map(|span| (span, shape.name.as_str()))).collect()
    }
}
