//! Chooses which diagnostics to show, where there is no room for all.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_document::{Diagnostic, Document, Level};

/// More warnings of one kind tell a reader nothing new.
const MAX_LIKE_WARNINGS: usize = 3;

/// The diagnostics, in the order in which they deserve room.
pub struct Ranking<'a> {
    /// The first of each kind, then the second of each, and so on, errors before warnings.
    pub ranked: Vec<&'a Diagnostic>,
    /// How many warnings are not among them, since they repeat a kind too often.
    pub repeats: usize,
}

/// One that several probes gave counts once.
pub fn rank(document: &Document, keep: impl Fn(&Diagnostic) -> bool) -> Ranking<'_> {
    let mut seen = BTreeSet::new();
    let mut counts = BTreeMap::new();
    let mut numbered = Vec::new();
    let mut repeats = 0;
    for one in &document.diagnostics {
        if !keep(one) || !seen.insert((&one.id, &one.path, one.line, &one.message)) {
            continue;
        }
        let nth: &mut usize = counts.entry((one.severity, &one.id)).or_default();
        *nth += 1;
        if one.severity == Level::Warning && *nth > MAX_LIKE_WARNINGS {
            repeats += 1;
        } else {
            numbered.push((*nth, one));
        }
    }
    numbered.sort_by_key(|&(nth, one)| (nth > 1, one.severity, nth));
    Ranking { ranked: numbered.into_iter().map(|(_, one)| one).collect(), repeats }
}
