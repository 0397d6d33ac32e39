//! The sanitizer, for the text that the document's consumers store or send.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::{Sanitizer, Shapes, json};
use crate::catalogs::Catalogs;
use crate::{Config, Result};

/// Knows the same secrets as gather does, the user's own shapes included.
pub struct Redactor(Sanitizer);

impl Redactor {
    /// It also removes `paths`.
    pub fn new(config: &Config, paths: &[&Path]) -> Result<Self> {
        let shapes = Shapes::new(&Catalogs::with(&config.catalogs)?, !config.catalogs.is_empty())?;
        Ok(Self(Sanitizer::new(Arc::new(shapes), paths.iter().copied())))
    }

    /// `text` without its secrets.
    pub fn text(&self, text: &str) -> String {
        self.0.text(text).into_owned()
    }

    /// The same for each key and string of valid JSON.
    pub fn json(&self, json: String) -> String {
        json::rewrite(&self.0, json)
    }

    /// Where each secret in `text` is, and the name of its shape.
    pub fn secrets(&self, text: &str) -> Vec<(Range<usize>, &str)> {
        self.0.shapes.find(text)
    }
}
