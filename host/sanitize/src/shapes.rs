//! Finds the secrets that the `secret_shapes` catalog describes.

use std::ops::Range;

use codegenie_base::Result;
use codegenie_config::{Catalogs, bad_entry};

use crate::keywords::Keywords;
use crate::shape::{Shape, Sighting};
use crate::words::{Joined, command_line};

const CATALOG: &str = "secret_shapes";

/// One secret in a text.
#[derive(Debug)]
pub struct Secret<'a> {
    /// Where it is, in whole characters.
    pub span: Range<usize>,
    /// The name of its shape.
    pub kind: &'a str,
}

/// The catalog, ready to search with.
#[derive(Debug)]
pub struct Shapes {
    pub(crate) digest: blake3::Hash,
    shapes: Vec<Shape>,
    pub(crate) keywords: Keywords,
}

impl Shapes {
    /// Checks the user's patterns. The built-in ones need no check: a test compiles them.
    pub fn new(catalogs: &Catalogs) -> Result<Self> {
        let shapes: Vec<Shape> = catalogs.entries(CATALOG)?;
        if catalogs.is_extended(CATALOG) {
            let built_in: Vec<Shape> = Catalogs::with(&Default::default())?.entries(CATALOG)?;
            let mut added = shapes.iter().filter(|shape| built_in.iter().all(|known| known.pattern != shape.pattern));
            if let Some(error) = added.find_map(|shape| shape.regex().as_ref().err()) {
                return Err(bad_entry(CATALOG, error.clone()));
            }
        }
        let for_any_text = shapes.iter().enumerate().filter(|(_, shape)| !shape.source_only);
        let keywords = Keywords::new(
            for_any_text.flat_map(|(index, shape)| shape.keywords.iter().map(move |word| (index, word.as_str()))),
        );
        let digest = blake3::hash(catalogs.get(CATALOG).unwrap_or_default().as_bytes());
        Ok(Self { digest, shapes, keywords })
    }

    /// The shapes that have a keyword in `text`, in the catalog's order.
    fn candidates(&self, text: &str) -> impl Iterator<Item = &Shape> + use<'_> {
        self.keywords.owners(text).into_iter().map(|index| &self.shapes[index])
    }

    /// Each secret's place and kind, in the catalog's order.
    pub(crate) fn find(&self, text: &str) -> Vec<Secret<'_>> {
        let joined = Joined::new(text, true);
        let line = joined.as_ref().map_or(text, |joined| &joined.text);
        let sightings = self.candidates(line).flat_map(|shape| shape.find(line));
        sightings.map(|sighting| secret(sighting, text, joined.as_ref())).collect()
    }

    /// The same for source code. There `token=token` passes a variable, and a literal has spaces around its `=`.
    pub(crate) fn find_in_source(&self, text: &str) -> Vec<Secret<'_>> {
        let joined = Joined::new(text, false);
        let line = joined.as_ref().map_or(text, |joined| &joined.text);
        let shapes = self.candidates(line).filter(|shape| !shape.not_in_source);
        let shapes = shapes.chain(self.shapes.iter().filter(|shape| shape.source_only));
        let sightings = shapes.flat_map(|shape| shape.find(line)).filter(|sighting| sighting.counts_in_source(line));
        sightings.map(|sighting| secret(sighting, text, joined.as_ref())).collect()
    }

    /// For each of a command's words, the secrets that only the words before it give away.
    pub(crate) fn find_in_list(&self, words: &[impl AsRef<str>]) -> Vec<Vec<Secret<'_>>> {
        let line = command_line(words.iter().map(AsRef::as_ref));
        let ends: Vec<usize> = memchr::memchr_iter(b' ', line.as_bytes()).collect();
        let mut found: Vec<Vec<Secret<'_>>> = words.iter().map(|_| Vec::new()).collect();
        for sighting in self.candidates(&line).flat_map(|shape| shape.find(&line)) {
            let index = ends.partition_point(|end| *end < sighting.span.start);
            let word = words[index].as_ref();
            let start = ends[index] - word.len();
            if sighting.context < start && sighting.span.end <= ends[index] {
                let span = sighting.span.start - start..sighting.span.end - start;
                found[index].push(secret(Sighting { span, ..sighting }, word, None));
            }
        }
        found
    }
}

/// Where in `text` the secret is that was sighted in it, or in `joined`.
fn secret<'a>(Sighting { shape, span, .. }: Sighting<'a>, text: &str, joined: Option<&Joined>) -> Secret<'a> {
    let origin = |place| joined.map_or(place, |joined| joined.origin(place));
    let span = text.floor_char_boundary(origin(span.start))..text.ceil_char_boundary(origin(span.end - 1) + 1);
    Secret { span, kind: &shape.name }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn built_in() -> Shapes {
        Shapes::new(&Catalogs::with(&Default::default()).unwrap()).unwrap()
    }

    #[test]
    fn every_built_in_pattern_compiles() {
        for shape in built_in().shapes {
            assert!(shape.regex().is_ok(), "{}", shape.name);
        }
    }

    #[test]
    fn no_pattern_is_compiled_without_its_keyword() {
        let shapes = built_in();
        for text in ["js-tokens@4.0.0", "mysql", "pkg:npm/curl@1.0.0", "vite build --mode test"] {
            assert!(shapes.find(text).is_empty());
        }
        assert!(!shapes.shapes.iter().any(Shape::is_compiled));
    }
}
