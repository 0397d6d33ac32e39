//! What the names of tasks, folders and jobs mean.

use std::cell::RefCell;
use std::collections::BTreeMap;

use codegenie_facts::slices::build_plan::Role;
use codegenie_probe_common::FastMap;
use codegenie_sdk::{Host, Result};
use serde::Deserialize;

use crate::pattern;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Meaning {
    BuildTask,
    TestTask,
    LintTask,
    DocsFolder,
    ExampleFolder,
    E2eFolder,
    ToolingFolder,
    VendoredFolder,
    SourceFolder,
    NotLocal,
    RewritingFlag,
    OtherJob,
    OtherWork,
}

const ROLES: [(Meaning, Role); 4] = [
    (Meaning::DocsFolder, Role::Docs),
    (Meaning::ExampleFolder, Role::Example),
    (Meaning::E2eFolder, Role::E2e),
    (Meaning::ToolingFolder, Role::Tooling),
];

/// The `build_names` catalog, in lower case.
pub(crate) struct Names {
    lists: BTreeMap<Meaning, Vec<String>>,
    /// A few names recur in the path of nearly every folder.
    roles: RefCell<FastMap<String, Option<Role>>>,
}

impl Names {
    pub(crate) fn load(host: &impl Host) -> Result<Self> {
        #[derive(Deserialize)]
        struct Entry {
            meaning: Meaning,
            names: Vec<String>,
        }
        let mut lists = BTreeMap::<Meaning, Vec<String>>::new();
        for Entry { meaning, names } in host.catalog_entries("build_names")? {
            lists.entry(meaning).or_default().extend(names.iter().map(|name| name.to_ascii_lowercase()));
        }
        Ok(Self { lists, roles: RefCell::default() })
    }

    pub(crate) fn list(&self, meaning: Meaning) -> &[String] {
        self.lists.get(&meaning).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn is(&self, meaning: Meaning, name: &str) -> bool {
        pattern::any_fits(self.list(meaning), &name.to_ascii_lowercase())
    }

    /// Whether a word of `text` has that meaning.
    pub(crate) fn is_in(&self, meaning: Meaning, text: &str) -> bool {
        words(text).any(|word| self.is(meaning, word))
    }

    /// Whether a job or a workflow of this name is for something else than building and testing.
    pub(crate) fn is_other_job(&self, name: &str) -> bool {
        let also_checks = || self.is_in(Meaning::TestTask, name) || self.is_in(Meaning::BuildTask, name);
        self.is_in(Meaning::OtherWork, name) || (self.is_in(Meaning::OtherJob, name) && !also_checks())
    }

    /// The role that the outermost telling name in a path gives to all below it.
    pub(crate) fn role_of(&self, folder: &str) -> Option<Role> {
        folder.split('/').filter(|name| !matches!(*name, "." | "..")).find_map(|name| self.role_of_name(name))
    }

    fn role_of_name(&self, name: &str) -> Option<Role> {
        if let Some(known) = self.roles.borrow().get(name) {
            return *known;
        }
        let role = ROLES.iter().find(|(meaning, _)| self.is(*meaning, name)).map(|(_, role)| *role);
        self.roles.borrow_mut().insert(name.to_owned(), role);
        role
    }
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}
