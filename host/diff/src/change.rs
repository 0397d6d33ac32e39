//! What a comparison finds.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;

use crate::kind::Kind;

/// One change.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    /// Its kind.
    #[serde(flatten)]
    pub kind: Kind,
    /// Its file: in the head, unless the thing is gone.
    pub path: Option<String>,
    /// Its line.
    pub line: Option<u32>,
    /// The package, script, secret or other thing.
    pub name: String,
    /// What that was.
    pub before: Value,
    /// What it is.
    pub after: Value,
    /// For a package: the shortest way from a direct dependency to it.
    pub chain: Vec<String>,
    /// All of this but the place and chain, for a person.
    pub message: String,
    /// Whether it fails the gate.
    pub fails: bool,
}

/// A kind of change that the facts can't rule out.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Unjudged {
    /// The kind.
    #[serde(flatten)]
    pub kind: Kind,
    /// The file that changed; `.` if it could be any.
    pub path: String,
    /// Why it can't be told.
    pub reason: &'static str,
    /// Whether it fails the gate.
    pub fails: bool,
}

/// What the comparisons have found so far.
#[derive(Default)]
pub(crate) struct Found {
    pub(crate) changes: Vec<Change>,
    pub(crate) unjudged: BTreeSet<Unjudged>,
}

impl Found {
    pub(crate) fn cannot_judge(&mut self, kinds: &[Kind], path: &str, reason: &'static str) {
        self.unjudged.extend(kinds.iter().map(|kind| Unjudged {
            kind: kind.clone(),
            path: path.to_owned(),
            reason,
            fails: false,
        }));
    }
}

impl Change {
    pub(crate) fn new(
        kind: Kind,
        path: impl Into<Option<String>>,
        name: impl Into<String>,
        before: impl Into<Value>,
        after: impl Into<Value>,
    ) -> Self {
        let name = name.into();
        let before = before.into();
        let after = after.into();
        let shown = |value: &Value| {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            if text.chars().nth(120).is_some() { format!("{text:.120}…") } else { text }
        };
        let is_evident = [Kind::PACKAGE_ADDED, Kind::PACKAGE_REMOVED, Kind::NATIVE_ADDED, Kind::INSTALL_SCRIPT_ADDED]
            .contains(&kind);
        let message = match (&before, &after) {
            (Value::Null, Value::Null) => name.clone(),
            (Value::Null, only) | (only, Value::Null) if is_evident => format!("{name}@{}", shown(only)),
            (Value::Null, after) => format!("{name}: {} (new)", shown(after)),
            (before, Value::Null) => format!("{name}: {} (gone)", shown(before)),
            (before, after) => format!("{name}: {} → {}", shown(before), shown(after)),
        };
        Self { kind, path: path.into(), line: None, name, before, after, chain: Vec::new(), message, fails: false }
    }

    /// For something that has only a name, and wasn't there.
    pub(crate) fn appeared(kind: Kind, path: &str, name: impl Into<String>) -> Self {
        Self::new(kind, path.to_owned(), name, Value::Null, Value::Null)
    }

    pub(crate) fn identity(&self) -> impl Ord {
        (&self.kind, &self.path, &self.name, &self.message, self.before.as_str(), self.after.as_str())
    }
}
