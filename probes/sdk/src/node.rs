//! The tree that every reader gives.

use std::borrow::Cow;
use std::collections::HashSet;

use serde_json::Value;

/// A value in a JSON or YAML file, with its line.
///
/// Asking for the wrong shape never fails: a missing key is a null node, and a node that is no list
/// has no items. So `root["jobs"]["test"]["steps"].items()` is safe on any input.
#[derive(Clone, Debug)]
pub struct Node<'a> {
    pub(crate) line: u32,
    pub(crate) shape: Shape<'a>,
}

pub(crate) type Entry<'a> = (Cow<'a, str>, Node<'a>);

#[derive(Clone, Debug)]
pub(crate) enum Shape<'a> {
    Null,
    Bool(bool),
    /// As written, since `1.10` is not `1.1` when it is a version.
    Number(Cow<'a, str>),
    String(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Map(Vec<Entry<'a>>),
    /// Rare, so it is a shape rather than a field of every node.
    Tagged(Box<(String, Node<'a>)>),
}

impl Default for Node<'_> {
    fn default() -> Self {
        Self { line: 1, shape: Shape::Null }
    }
}

impl<'a> Node<'a> {
    /// A map in which the last of equal keys wins, in the place of the first, as in JavaScript.
    pub(crate) fn map(line: u32, mut entries: Vec<Entry<'a>>) -> Self {
        let distinct = if entries.len() <= 12 {
            (1..entries.len()).all(|at| entries[..at].iter().all(|earlier| earlier.0 != entries[at].0))
        } else {
            let mut seen = HashSet::with_capacity_and_hasher(entries.len(), rustc_hash::FxBuildHasher);
            entries.iter().all(|(key, _)| seen.insert(key.as_ref()))
        };
        if !distinct {
            let mut order: Vec<usize> = (0..entries.len()).collect();
            order.sort_by(|&a, &b| entries[a].0.cmp(&entries[b].0));
            let mut keep = vec![true; entries.len()];
            for pair in order.windows(2).rev() {
                if entries[pair[0]].0 == entries[pair[1]].0 {
                    entries.swap(pair[0], pair[1]);
                    keep[pair[1]] = false;
                }
            }
            let mut keep = keep.into_iter();
            entries.retain(|_| keep.next() == Some(true));
        }
        Self { line, shape: Shape::Map(entries) }
    }

    /// The same tree, with its own copy of all text.
    pub(crate) fn into_owned(self) -> Node<'static> {
        let owned = |text: Cow<'_, str>| Cow::Owned(text.into_owned());
        let shape = match self.shape {
            Shape::Null => Shape::Null,
            Shape::Bool(value) => Shape::Bool(value),
            Shape::Number(text) => Shape::Number(owned(text)),
            Shape::String(text) => Shape::String(owned(text)),
            Shape::List(items) => Shape::List(items.into_iter().map(Self::into_owned).collect()),
            Shape::Map(entries) => {
                Shape::Map(entries.into_iter().map(|(key, value)| (owned(key), value.into_owned())).collect())
            }
            Shape::Tagged(tagged) => Shape::Tagged(Box::new((tagged.0, tagged.1.into_owned()))),
        };
        Node { line: self.line, shape }
    }

    fn untagged(&self) -> &Shape<'a> {
        match &self.shape {
            Shape::Tagged(tagged) => &tagged.1.shape,
            shape => shape,
        }
    }

    /// Its line, counted from 1. The value of a map entry has the line of its key.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// Its YAML tag without the `!`, such as GitLab's `reference`.
    pub fn tag(&self) -> Option<&str> {
        match &self.shape {
            Shape::Tagged(tagged) => Some(&tagged.0),
            _ => None,
        }
    }

    /// Whether it is null or missing.
    pub fn is_null(&self) -> bool {
        matches!(self.untagged(), Shape::Null)
    }

    /// Whether it is written as a number.
    pub fn is_number(&self) -> bool {
        matches!(self.untagged(), Shape::Number(_))
    }

    /// Whether it is a list.
    pub fn is_list(&self) -> bool {
        matches!(self.untagged(), Shape::List(_))
    }

    /// Whether it is a map.
    pub fn is_map(&self) -> bool {
        matches!(self.untagged(), Shape::Map(_))
    }

    /// Its value, if it is a boolean.
    pub fn as_bool(&self) -> Option<bool> {
        match self.untagged() {
            Shape::Bool(value) => Some(*value),
            _ => None,
        }
    }

    /// Its value, if it is a string.
    pub fn as_str(&self) -> Option<&str> {
        match self.untagged() {
            Shape::String(text) => Some(text),
            _ => None,
        }
    }

    /// The text of a string, a number or a boolean.
    pub fn text(&self) -> Option<&str> {
        match self.untagged() {
            Shape::String(text) | Shape::Number(text) => Some(text),
            Shape::Bool(value) => Some(if *value { "true" } else { "false" }),
            _ => None,
        }
    }

    /// [`Self::text`], owned.
    pub fn to_text(&self) -> Option<String> {
        self.text().map(str::to_owned)
    }

    /// The items of a list.
    pub fn items(&self) -> &[Self] {
        match self.untagged() {
            Shape::List(items) => items,
            _ => &[],
        }
    }

    /// The items of a list, or else the node alone: many formats allow one value in place of a list.
    pub fn one_or_many(&self) -> &[Self] {
        if self.is_list() || self.is_null() { self.items() } else { std::slice::from_ref(self) }
    }

    /// The entries of a map, in the file's order.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (&str, &Self)> + ExactSizeIterator + Clone {
        let entries = match self.untagged() {
            Shape::Map(entries) => entries.as_slice(),
            _ => &[],
        };
        entries.iter().map(|(key, value)| (key.as_ref(), value))
    }

    /// The value of `key`, even if null. It searches the map, so index a large one yourself.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    /// The same data as JSON. A number that JSON can't hold becomes a string.
    pub fn to_json(&self) -> Value {
        match &self.shape {
            Shape::Null => Value::Null,
            Shape::Bool(value) => Value::Bool(*value),
            Shape::Number(text) => text.parse().map_or_else(|_| text.as_ref().into(), Value::Number),
            Shape::String(text) => text.as_ref().into(),
            Shape::List(items) => items.iter().map(Self::to_json).collect(),
            Shape::Map(_) => self.entries().map(|(key, value)| (key, value.to_json())).collect(),
            Shape::Tagged(tagged) => tagged.1.to_json(),
        }
    }
}

impl std::ops::Index<&str> for Node<'_> {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        static MISSING: Node<'static> = Node { line: 1, shape: Shape::Null };
        self.get(key).unwrap_or(&MISSING)
    }
}
