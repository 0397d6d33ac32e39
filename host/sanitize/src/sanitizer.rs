//! Replaces each secret, and each of this machine's paths, with a mark that names its kind.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use codegenie_base::Result;
use codegenie_base::marks::{self, MARK};
use codegenie_config::{Catalogs, Config};

use crate::shapes::{Secret, Shapes};

/// In bytes.
pub(crate) const BLOCK: usize = 8;
const PATH: &str = "path";

/// Knows the shapes of secrets, the user's own included, and the paths to hide.
pub struct Sanitizer {
    pub(crate) shapes: Arc<Shapes>,
    paths: Vec<memchr::memmem::Finder<'static>>,
    tags_secrets: bool,
}

impl Sanitizer {
    /// `paths` are the machine's own. One as short as `/app` or `/root` tells nothing about it, and
    /// in a repository's text nearly always means a place in a container, so it is left alone.
    pub fn new<'a>(shapes: Arc<Shapes>, paths: impl IntoIterator<Item = &'a Path>) -> Self {
        let telling = paths.into_iter().filter(|path| path.is_absolute() && path.components().count() > 2);
        let finder = |path: &str| memchr::memmem::Finder::new(path.trim_end_matches('/')).into_owned();
        Self { shapes, paths: telling.filter_map(Path::to_str).map(finder).collect(), tags_secrets: false }
    }

    /// Whether each secret's mark gets a [tag](marks). Text with one must not be stored.
    pub fn tagging(self, tags_secrets: bool) -> Self {
        Self { tags_secrets, ..self }
    }

    /// Whether the marks of different secrets differ.
    pub fn tags_secrets(&self) -> bool {
        self.tags_secrets
    }

    /// One that knows the same secrets as gather does under `config`.
    pub fn for_config(config: &Config, paths: &[&Path]) -> Result<Self> {
        let shapes = Shapes::new(&Catalogs::with(&config.catalogs)?)?;
        Ok(Self::new(Arc::new(shapes), paths.iter().copied()))
    }

    /// Stands for everything that decides what is removed.
    pub fn fingerprint(&self) -> blake3::Hash {
        let paths: Vec<&[u8]> = self.paths.iter().map(|path| path.needle()).collect();
        blake3::keyed_hash(self.shapes.digest.as_bytes(), &paths.join(&0))
    }

    /// `text` without its secrets and paths.
    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.text_without(text, Vec::new())
    }

    /// The same, and without the secrets that are `known` from what stands around it.
    pub(crate) fn text_without<'a>(&self, text: &'a str, known: Vec<Secret<'_>>) -> Cow<'a, str> {
        let mut found = self.shapes.find(text);
        found.extend(known);
        found.extend(self.own_paths(text).map(|span| Secret { span, kind: PATH }));
        if found.is_empty() {
            return Cow::Borrowed(text);
        }
        // Stable, so that of two shapes that start together the earlier, more exact one names the secret.
        found.sort_by_key(|secret| secret.span.start);
        Cow::Owned(marked(text, &found, self.tags_secrets))
    }

    /// For each block of `json`, whether something starts there that could need a change.
    pub(crate) fn suspects(&self, json: &str) -> Vec<bool> {
        let paths = self.paths.iter().flat_map(|path| path.find_iter(json.as_bytes()));
        // An escape could hide anything.
        let others =
            memchr::memchr_iter(b'\\', json.as_bytes()).chain(memchr::memmem::find_iter(json.as_bytes(), MARK));
        let mut blocks = vec![false; json.len() / BLOCK + 1];
        self.shapes.keywords.places(json, |place| blocks[place / BLOCK] = true);
        for place in paths.chain(others) {
            blocks[place / BLOCK] = true;
        }
        blocks
    }

    fn own_paths<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let in_name = |byte: Option<&u8>| byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte));
        let bytes = text.as_bytes();
        let spans =
            self.paths.iter().flat_map(move |path| path.find_iter(bytes).map(|at| at..at + path.needle().len()));
        spans.filter(move |span| {
            let before = bytes[..span.start].last();
            !in_name(before) && before != Some(&b'.') && !in_name(bytes.get(span.end))
        })
    }

    /// Cuts after sanitizing, since half a token no longer has its shape.
    pub fn shortened(&self, text: &str, limit: usize) -> String {
        let clean = self.text(text);
        if clean.len() <= limit {
            clean.into_owned()
        } else {
            format!("{}…", &clean[..clean.floor_char_boundary(limit)])
        }
    }
}

/// `text` with a mark in place of each of `secrets`, which are in order.
pub fn without<'a>(text: &str, secrets: impl IntoIterator<Item = &'a Secret<'a>>) -> String {
    marked(text, secrets, false)
}

fn marked<'a>(text: &str, secrets: impl IntoIterator<Item = &'a Secret<'a>>, with_tags: bool) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut done = 0;
    for Secret { span, kind } in secrets {
        if span.start >= done {
            clean.extend([&text[done..span.start], MARK, kind, ">"]);
        }
        // The two sides of a comparison lie at different paths, which is no difference between them.
        if with_tags && *kind != PATH && span.end > done {
            clean.insert_str(clean.len() - ">".len(), &marks::tag(&text[span.clone()]));
        }
        done = done.max(span.end);
    }
    clean + &text[done..]
}
