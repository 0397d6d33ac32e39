//! What a comparison finds.

use std::collections::BTreeSet;

use codegenie_base::marks::untagged;
use serde::Serialize;
use serde_json::Value;

use crate::in_words::{shown, untag};
use crate::kind::Kind;
use crate::rules::{INSTALL_SCRIPT_ADDED, NATIVE_ADDED, PACKAGE_ADDED, PACKAGE_REMOVED};

/// One change.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    /// Made from its content, for `--accept`.
    pub id: String,
    /// Its kind.
    #[serde(flatten)]
    pub kind: Kind,
    /// Its file: in the head, unless the thing is gone. `.` if no file can be named.
    pub path: String,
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
    /// What a reviewer should check.
    pub help: String,
    /// Whether it fails the gate.
    pub fails: bool,
    /// Why it is let pass, if it has been accepted.
    pub accepted: Option<String>,
    /// The probe that saw it, if `path` may not be the file that was edited.
    #[serde(skip)]
    pub(crate) seen_by: Option<String>,
    /// Text that its line is likely to hold, the most telling first.
    #[serde(skip)]
    pub(crate) clues: Vec<String>,
    /// What else its id stands for.
    #[serde(skip)]
    pub(crate) content: Content,
}

/// What an id covers besides a change's kind, file, name and values.
#[derive(Clone, Debug, Default)]
pub(crate) enum Content {
    #[default]
    Nothing,
    Text(String),
    /// Its message, and all of its file.
    File,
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
    pub reason: String,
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
    pub(crate) fn cannot_judge(&mut self, kinds: &[Kind], path: &str, reason: &str) {
        self.unjudged.extend(kinds.iter().map(|kind| Unjudged {
            kind: kind.clone(),
            path: untagged(path).into_owned(),
            reason: untagged(reason).into_owned(),
            fails: false,
        }));
    }
}

impl Change {
    pub(crate) fn new(
        kind: Kind,
        path: impl Into<String>,
        name: impl Into<String>,
        before: impl Into<Value>,
        after: impl Into<Value>,
    ) -> Self {
        let name = name.into();
        let before = before.into();
        let after = after.into();
        let is_evident = [PACKAGE_ADDED, PACKAGE_REMOVED, NATIVE_ADDED, INSTALL_SCRIPT_ADDED].contains(&kind);
        let message = match (&before, &after) {
            (Value::Null, Value::Null) => name.clone(),
            (Value::Null, only) | (only, Value::Null) if is_evident => format!("{name}@{}", shown(only)),
            _ => format!("{name}: {}", transition(&before, &after)),
        };
        Self {
            id: String::new(),
            help: kind.help.to_string(),
            kind,
            path: path.into(),
            line: None,
            clues: after.as_str().or(before.as_str()).into_iter().chain([name.as_str()]).map(str::to_owned).collect(),
            name,
            before,
            after,
            chain: Vec::new(),
            message,
            fails: false,
            accepted: None,
            seen_by: None,
            content: Content::Nothing,
        }
    }

    /// For something that has only a name, and wasn't there.
    pub(crate) fn appeared(kind: Kind, path: &str, name: impl Into<String>) -> Self {
        Self::new(kind, path, name, Value::Null, Value::Null)
    }

    /// Lets it move to whichever of a probe's files was edited.
    pub(crate) fn seen_by(self, probe: &str) -> Self {
        Self { seen_by: Some(probe.to_owned()), ..self }
    }

    /// The message, with the packages that bring it in.
    pub fn described(&self) -> String {
        match self.chain.split_last() {
            Some((_, through)) if !through.is_empty() => format!("{} (via {})", self.message, through.join(" → ")),
            _ => self.message.clone(),
        }
    }

    /// Takes the tags off its marks, and says so if they alone told the two sides apart.
    pub(crate) fn untag(&mut self) {
        let differed = self.before != self.after;
        untag(&mut self.before);
        untag(&mut self.after);
        for text in [&mut self.path, &mut self.name, &mut self.message].into_iter().chain(&mut self.chain) {
            *text = untagged(text).into_owned();
        }
        if differed && self.before == self.after {
            self.message = format!("{}: edited inside the redacted text of {}", self.name, shown(&self.after));
        }
    }

    pub(crate) fn identity(&self) -> impl Ord {
        (&self.kind, &self.path, &self.name, &self.message, self.before.as_str(), self.after.as_str())
    }
}

/// `1 → 2`, `2 (new)` or `1 (gone)`.
pub(crate) fn transition(before: &Value, after: &Value) -> String {
    match (before, after) {
        (Value::Null, after) => format!("{} (new)", shown(after)),
        (before, Value::Null) => format!("{} (gone)", shown(before)),
        (before, after) => format!("{} → {}", shown(before), shown(after)),
    }
}
