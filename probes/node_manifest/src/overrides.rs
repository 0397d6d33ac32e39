//! The overrides of a project, and which of them reach a direct dependency.
//!
//! | manager | `b` everywhere | `b` only where `a` asks for it |
//! |---|---|---|
//! | npm | `"b@1": "2"`, `"b": {".": "2"}` | `"a": {"b": "2"}` |
//! | Yarn | `"b@npm:1": "2"`, `"**/b": "2"` | `"a/b": "2"`, `"a/**/b": "2"` |
//! | pnpm | `"b@1": "2"` | `"a@1>b": "2"` |
//!
//! Bun takes all three.

use std::collections::BTreeSet;

use codegenie_probe_common::FastMap;
use serde_json::Value;

use crate::{reference, request};

/// Of one name. Each is tried for each declaration of that name.
const MAX_TRIED: usize = 64;

/// By the name of the package that they are for.
#[derive(Default)]
pub(crate) struct Overrides<'a>(FastMap<&'a str, Vec<Override<'a>>>);

struct Override<'a> {
    /// The package that must ask for it, and whatever must lead to that one.
    parents: Vec<&'a str>,
    /// What a declared range must overlap; empty for any.
    range: &'a str,
    forced: &'a str,
}

impl<'a> Overrides<'a> {
    /// Reads maps from selectors to what is forced.
    pub(crate) fn new(tables: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut overrides = Self::default();
        for table in tables {
            overrides.add(None, table);
        }
        overrides
    }

    /// What is nested more deeply than under one `parent` is no direct dependency.
    fn add(&mut self, parent: Option<&'a str>, table: &'a Value) {
        for (selector, value) in table.as_object().into_iter().flatten().filter(|(selector, _)| *selector != ".") {
            let mut steps = steps(selector);
            let Some((name, range)) = steps.pop().map(reference::split) else { continue };
            if parent.is_none() && steps.is_empty() {
                self.add(Some(name), value);
            }
            if let Some(forced) = value.as_str().or(value["."].as_str()) {
                let parents = parent.into_iter().chain(steps.iter().map(|step| reference::split(step).0)).collect();
                self.0.entry(name).or_default().push(Override { parents, range, forced });
            }
        }
    }

    /// What is forced where the project or member called `importer` declares `name` at `range`.
    pub(crate) fn forced(&self, importer: Option<&str>, name: &str, range: &str) -> Vec<&'a str> {
        let is_scoped_here = |one: &&Override<'a>| one.parents.is_empty() || one.parents == importer.as_slice();
        let named = self.0.get(name).into_iter().flatten().take(MAX_TRIED);
        named.filter(is_scoped_here).filter(|one| overlaps(one.range, range)).map(|one| one.forced).collect()
    }
}

/// The names of the packages that the overrides in `table` are for.
pub(crate) fn names(table: &Value) -> BTreeSet<String> {
    Overrides::new([table]).0.into_keys().map(str::to_owned).collect()
}

/// Each `name[@range]` of a selector, from the outside in.
fn steps(selector: &str) -> Vec<&str> {
    let bytes = selector.as_bytes();
    let mut steps = Vec::new();
    let mut start = 0;
    for (at, separator) in selector.match_indices(['/', '>']) {
        let step = &selector[start..at];
        let is_within_step = match separator {
            // After a scope.
            "/" => step.starts_with('@') && !step.contains('/'),
            // In a range.
            _ => at > 0 && b"@ |".contains(&bytes[at - 1]),
        };
        if !is_within_step {
            steps.push(step);
            start = at + 1;
        }
    }
    steps.push(&selector[start..]);
    steps.retain(|step| *step != "**");
    steps
}

fn overlaps(selected: &str, declared: &str) -> bool {
    let [selected, declared] = [selected, declared].map(|range| request::range(range.trim_start_matches("npm:")));
    selected.zip(declared).is_none_or(|(selected, declared)| selected.allows_any(&declared))
}
