//! Tells whether a catalog's clue is true of a project, and what it found.

use codegenie_sdk::{Node, path};

use crate::catalog::{Clue, Content, Runtime};
use crate::files::{File, Files};

/// How many of a project's test files tell which framework it uses.
const TESTS_SAMPLED: usize = 3;

/// Where clues are looked for.
#[derive(Clone, Copy)]
pub(crate) struct Site<'s, 'a> {
    pub(crate) files: &'s Files<'a>,
    pub(crate) runtime: &'s Runtime,
    pub(crate) folder: &'s str,
    pub(crate) members: &'s [&'a str],
    pub(crate) tests: &'s [File<'a>],
}

impl<'a> Site<'_, 'a> {
    pub(crate) fn any(&self, clues: &[Clue]) -> bool {
        clues.iter().any(|clue| !self.find(clue).is_empty())
    }

    pub(crate) fn has_trait(&self, name: &str) -> bool {
        !self.of_trait(name).is_empty()
    }

    /// The files, keys or items of a list that make the clue true.
    pub(crate) fn find(&self, clue: &Clue) -> Vec<String> {
        match clue {
            Clue::File(pattern) => {
                let found = self.files.matching(self.folder, std::slice::from_ref(pattern));
                found.into_iter().map(|file| self.name_of(file)).collect()
            }
            Clue::Content(content) => {
                let members = self.members.iter().copied().filter(|_| content.in_members);
                let folders = std::iter::once(self.folder).chain(members);
                let files = folders.flat_map(|folder| self.files.matching(folder, &content.files));
                files.flat_map(|file| self.in_file(content, file)).collect()
            }
            Clue::Trait { is } => self.of_trait(is),
            Clue::InTests { in_tests } => {
                let mut sample = self.tests.iter().copied().take(TESTS_SAMPLED);
                let found = sample.find(|&file| self.files.source_has(file, std::slice::from_ref(in_tests)));
                found.map(|file| self.name_of(file)).into_iter().collect()
            }
        }
    }

    /// A trait can't name another, so none leads back to itself.
    fn of_trait(&self, name: &str) -> Vec<String> {
        let clues = self.runtime.traits.get(name).into_iter().flatten();
        let plain = clues.filter(|clue| !matches!(clue, Clue::Trait { .. }));
        plain.map(|clue| self.find(clue)).find(|found| !found.is_empty()).unwrap_or_default()
    }

    fn in_file(&self, content: &Content, file: File<'a>) -> Vec<String> {
        let text = || self.files.text(file).unwrap_or_default();
        if !content.contains.is_empty() && !content.contains.iter().any(|part| text().contains(part.as_str())) {
            return Vec::new();
        }
        let keys = content.keys.iter();
        match (&content.key, &content.section) {
            (Some(key), _) => match self.files.value(file, key) {
                None => Vec::new(),
                Some(list) if list.is_list() => list.items().iter().filter_map(Node::to_text).collect(),
                Some(_) if content.keys.is_empty() => vec![self.name_of(file)],
                Some(table) => keys.filter(|key| table.get(key).is_some()).cloned().collect(),
            },
            (None, Some(section)) => {
                let rest = text().split_once(section.as_str()).map_or("", |(_, rest)| rest);
                keys.filter(|key| is_assigned(rest, key)).cloned().collect()
            }
            (None, None) => vec![self.name_of(file)],
        }
    }

    fn name_of(&self, file: File<'_>) -> String {
        path::relative(self.folder, file.path)
    }
}

/// Whether `text` gives `key` a value, as an INI file or a Python dictionary would.
fn is_assigned(text: &str, key: &str) -> bool {
    text.match_indices(key).any(|(at, _)| {
        let starts_word = text[..at].ends_with(['"', '\'', '\n']);
        starts_word && text[at + key.len()..].trim_start_matches(['"', '\'', ' ']).starts_with([':', '='])
    })
}
