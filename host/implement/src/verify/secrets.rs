//! Finds the secrets that a change adds, and keeps them out of its commits.

use std::path::PathBuf;

use codegenie_base::{Error, Result};
use codegenie_sanitize::{Secret, without};
use codegenie_sdk::text::decode;

use crate::git::Worktree;
use crate::inputs::Inputs;
use crate::tools::Files;

const MAX_BYTES: u64 = 50 << 20;
/// Of one file. Each costs a search of the repository.
const MAX_LOOK_UPS: usize = 50;

/// In order.
type Secrets<'a> = Vec<Secret<'a>>;

pub(crate) struct Found<'a> {
    path: PathBuf,
    /// None if it is too large to scan.
    text: Option<String>,
    secrets: Secrets<'a>,
}

impl Found<'_> {
    pub(crate) fn places(&self) -> Vec<String> {
        let path = self.path.display();
        let Some(text) = &self.text else {
            return vec![format!("{path} is larger than {} MiB, and can't be scanned", MAX_BYTES >> 20)];
        };
        let place = |secret: &Secret<'_>| {
            let line = text[..secret.span.start].matches('\n').count() + 1;
            if secret.is_mark() {
                format!("{path}:{line} has a mark where a secret was taken out")
            } else {
                format!("{path}:{line} has what looks like a secret ({})", secret.kind)
            }
        };
        self.secrets.iter().take(20).map(place).collect()
    }
}

/// Those that the user has not allowed, and that no file of `known` has.
pub(crate) fn new_in<'a>(inputs: &Inputs<'a>, text: &str, known: Option<&str>) -> Secrets<'a> {
    let mut look_ups = 0..MAX_LOOK_UPS;
    let mut secrets = inputs.sanitizer.secrets_in_source(text);
    secrets.retain(|Secret { span, .. }| {
        let value = &text[span.clone()];
        let line = value.lines().max_by_key(|line| line.len()).unwrap_or(value);
        !inputs.config.implement.allowed_secrets.iter().any(|allowed| allowed == value)
            && !known.is_some_and(|commit| look_ups.next().is_some() && inputs.repository.holds(commit, line))
    });
    secrets
}

/// What the index adds to `commit`. It reads the staged bytes, so no attribute can hide a file.
pub(crate) fn scan<'a>(inputs: &Inputs<'a>, worktree: &Worktree<'_>, commit: &str) -> Result<Vec<Found<'a>>> {
    let found = worktree.changed(commit)?.into_iter().filter_map(|path| {
        if worktree.size(&path)? > MAX_BYTES {
            return Some(Found { path, text: None, secrets: Vec::new() });
        }
        let text = decode(worktree.blob("", &path)?);
        let secrets = new_in(inputs, &text, Some(commit));
        (!secrets.is_empty()).then_some(Found { path, text: Some(text), secrets })
    });
    Ok(found.collect())
}

/// Takes them out of what is about to be committed, since a later fix could not take them out of the history.
pub(crate) fn scrub(inputs: &Inputs<'_>, worktree: &Worktree<'_>, files: &Files) -> Result<Vec<String>> {
    let found = scan(inputs, worktree, &worktree.head()?)?;
    for Found { path, text, secrets } in &found {
        let clean =
            text.as_ref().map(|text| without(text, secrets.iter().filter(|secret| !secret.is_mark())).into_bytes());
        files.replace(path, clean.as_deref()).map_err(|error| Error::cannot("take a secret out of", path, error))?;
    }
    worktree.stage()?;
    Ok(found.iter().flat_map(Found::places).collect())
}
