//! Takes secrets and this machine's paths out of whatever is stored or shown, and nothing else.

mod json;
mod redactor;
mod shapes;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

pub use redactor::Redactor;
pub(crate) use shapes::Shapes;

use crate::Diagnostic;
use crate::findings::Findings;
use crate::names::sha256;

const MAX_MESSAGE: usize = 1000;
const MAX_PATH: usize = 4096;
/// In bytes.
const BLOCK: usize = 8;
const MARK: &str = "<REDACTED:";

/// A value that has been through the [`Sanitizer`]. The cache and the document take no other.
#[derive(Debug)]
pub(crate) struct Sanitized<T>(T);

impl<T> Sanitized<T> {
    /// For the cache, to give back what it was given.
    pub(crate) fn restored(value: T) -> Self {
        Self(value)
    }
}

impl<T> std::ops::Deref for Sanitized<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

pub(crate) struct Sanitizer {
    shapes: Arc<Shapes>,
    paths: Vec<memchr::memmem::Finder<'static>>,
}

impl Sanitizer {
    /// `paths` are the machine's own. One as short as `/app` or `/root` tells nothing about it, and
    /// in a repository's text nearly always means a place in a container, so it is left alone.
    pub(crate) fn new<'a>(shapes: Arc<Shapes>, paths: impl IntoIterator<Item = &'a Path>) -> Self {
        let telling = paths.into_iter().filter(|path| path.is_absolute() && path.components().count() > 2);
        let finder = |path: &str| memchr::memmem::Finder::new(path.trim_end_matches('/')).into_owned();
        Self { shapes, paths: telling.filter_map(Path::to_str).map(finder).collect() }
    }

    /// Stands for everything that decides what is removed.
    pub(crate) fn fingerprint(&self) -> blake3::Hash {
        let paths: Vec<&[u8]> = self.paths.iter().map(|path| path.needle()).collect();
        blake3::keyed_hash(self.shapes.digest.as_bytes(), &paths.join(&0))
    }

    pub(crate) fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut found = self.shapes.find(text);
        found.extend(self.own_paths(text).map(|span| (span, "path")));
        if found.is_empty() {
            return Cow::Borrowed(text);
        }
        // Stable, so that of two shapes that start together the earlier, more exact one names the secret.
        found.sort_by_key(|(span, _)| span.start);
        let (mut clean, mut done) = (String::with_capacity(text.len()), 0);
        for (span, kind) in found {
            let start = text.floor_char_boundary(span.start);
            if start >= done {
                clean.extend([&text[done..start], MARK, kind, ">"]);
            }
            done = done.max(text.ceil_char_boundary(span.end));
        }
        Cow::Owned(clean + &text[done..])
    }

    /// For each block of `json`, whether something starts there that could need a change.
    fn suspects(&self, json: &str) -> Vec<bool> {
        let paths = self.paths.iter().flat_map(|path| path.find_iter(json.as_bytes()));
        // An escape could hide anything.
        let others =
            memchr::memchr_iter(b'\\', json.as_bytes()).chain(memchr::memmem::find_iter(json.as_bytes(), MARK));
        let mut blocks = vec![false; json.len() / BLOCK + 1];
        self.shapes.keyword_places(json).chain(paths).chain(others).for_each(|place| blocks[place / BLOCK] = true);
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

    /// Sanitizes what `check` gives. `early` is a copy of the raw artifact, to work on meanwhile.
    pub(crate) fn findings(&self, early: Option<String>, check: impl FnOnce() -> Findings) -> Sanitized<Findings> {
        let finish = |raw: String| {
            let clean = json::rewrite(self, raw);
            (sha256(clean.as_bytes()), clean)
        };
        let (findings, early) = std::thread::scope(|scope| {
            // The check rewrites text that has a `\u`, and changes no other.
            let early = early.filter(|raw| memchr::memmem::find(raw.as_bytes(), b"\\u").is_none());
            let helper = early.map(|raw| scope.spawn(|| finish(raw)));
            (check(), helper.and_then(|helper| helper.join().ok()))
        });
        let (raw_sha256, raw) = findings.raw.map(|raw| early.unwrap_or_else(|| finish(raw))).unzip();
        Sanitized(Findings {
            slice: findings.slice.map(|slice| json::rewrite(self, slice)),
            raw_sha256,
            raw,
            diagnostics: findings.diagnostics.into_iter().map(|diagnostic| self.diagnostic(diagnostic)).collect(),
            files_read: findings.files_read.iter().map(|path| self.text(path).into_owned()).collect(),
            ..findings
        })
    }

    pub(crate) fn diagnostic(&self, diagnostic: Diagnostic) -> Diagnostic {
        Diagnostic {
            path: diagnostic.path.as_deref().map(|path| self.shortened(path, MAX_PATH)),
            message: self.shortened(&diagnostic.message, MAX_MESSAGE),
            ..diagnostic
        }
    }

    /// Cuts after sanitizing, since half a token no longer has its shape.
    fn shortened(&self, text: &str, limit: usize) -> String {
        let clean = self.text(&text[..text.floor_char_boundary(16 * limit)]);
        if clean.len() <= limit {
            clean.into_owned()
        } else {
            format!("{}…", &clean[..clean.floor_char_boundary(limit)])
        }
    }
}
