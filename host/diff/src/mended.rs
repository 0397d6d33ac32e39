//! Lets the mending of a broken file pass, although all that is in it then shows for the first time.

use std::collections::BTreeSet;

use codegenie_document::{Diagnostic, Severity};

use crate::change::Change;
use crate::edits::{Edits, words};
use crate::rules::COVERAGE_LOST;

/// A mend that adds a word may add anything, so what it shows is judged as new.
pub(crate) fn lower(changes: &mut [Change], edits: &Edits<'_>) {
    let broken = |diagnostics: &'_ [Diagnostic]| -> BTreeSet<String> {
        let is_broken =
            |one: &&Diagnostic| [".malformed", "parse_error"].iter().any(|end| one.id.as_str().ends_with(end));
        diagnostics.iter().filter(is_broken).filter_map(|one| one.path.clone()).collect()
    };
    let still_broken = broken(&edits.head.document.diagnostics);
    let mut mended = broken(&edits.base.document.diagnostics);
    mended.retain(|file| !still_broken.contains(file) && adds_no_word(edits, file));
    for change in changes.iter_mut().filter(|change| mended.contains(&change.path) && change.kind != COVERAGE_LOST) {
        change.kind = change.kind.clone().at_most(Severity::Medium);
        change.message += " (the base has it too, but could not be read)";
    }
}

fn adds_no_word(edits: &Edits<'_>, file: &str) -> bool {
    let (Some(old), Some(new)) = (edits.base.text(file), edits.head.text(file)) else { return false };
    let mut left = words(&old);
    words(&new).all(|word| left.any(|earlier| earlier == word))
}
