//! What the reader of any lockfile gives.

use std::collections::{BTreeSet, HashMap};

use codegenie_facts::graph::{Origin, Source};
use codegenie_probe_common::entries::{Locked, Target};
use codegenie_sdk::text::excerpt;
use codegenie_sdk::{Node, Refusal};

use crate::address::{Place, publishable};
use crate::requirement::{Declaration, Group, normalised};

/// An edge may lead to each entry of a name, so their number multiplies the work.
const MAX_ENTRIES_OF_A_NAME: usize = 100;

pub(crate) struct Lock {
    pub(crate) version: Option<String>,
    pub(crate) is_known_version: bool,
    pub(crate) listed: Vec<Listed>,
    /// Whether it says what each package needs.
    pub(crate) has_edges: bool,
    /// Whether a package is `dev` unless a runtime declaration leads to it.
    pub(crate) is_dev_by_reach: bool,
    pub(crate) coverage: Coverage,
    pub(crate) platforms: Platforms,
    pub(crate) extras: Extras,
}

/// Where a lockfile is meant to be installed.
pub(crate) enum Platforms {
    /// It need not have what a marker limits to others.
    Some,
    /// On any, under this range of Pythons.
    All(Option<String>),
}

/// Which extras of its packages a lockfile has resolved, as pairs of a package and an extra.
pub(crate) enum Extras {
    Only(BTreeSet<(String, String)>),
    AllBut(BTreeSet<(String, String)>),
}

/// Which declarations a lockfile must meet, or be out of date.
pub(crate) enum Coverage {
    EveryGroup,
    /// The main group is called `default`.
    Groups(BTreeSet<String>),
}

/// One entry.
pub(crate) struct Listed {
    pub(crate) name: String,
    pub(crate) target: Target,
    pub(crate) needs: Vec<Need>,
    /// What each extra adds.
    pub(crate) extras: Vec<(String, Vec<Need>)>,
    /// Where the lockfile itself says so.
    pub(crate) dev: Option<bool>,
    /// Where the lockfile itself says so.
    pub(crate) direct: Option<bool>,
}

#[derive(Clone, Default)]
pub(crate) struct Need {
    pub(crate) name: String,
    /// Given only where the name has several.
    pub(crate) version: Option<String>,
    /// What chooses among several, where no version is given.
    pub(crate) range: Option<String>,
    pub(crate) extras: Vec<String>,
}

impl Lock {
    /// One that only lists packages.
    pub(super) fn new(listed: Vec<Listed>, coverage: Coverage) -> Self {
        Self {
            version: None,
            is_known_version: true,
            listed,
            has_edges: false,
            is_dev_by_reach: false,
            coverage,
            platforms: Platforms::Some,
            extras: Extras::AllBut(BTreeSet::new()),
        }
    }

    /// One that has the whole graph of every group.
    pub(super) fn of_whole_project(listed: Vec<Listed>) -> Self {
        Self { has_edges: true, is_dev_by_reach: true, ..Self::new(listed, Coverage::EveryGroup) }
    }

    pub(super) fn capped(self) -> Result<Self, Refusal> {
        let mut counts = HashMap::<&str, usize>::new();
        for Listed { name, target, .. } in &self.listed {
            let count = counts.entry(name).or_default();
            *count += 1;
            if *count > MAX_ENTRIES_OF_A_NAME {
                let line = match target {
                    Target::Package(package) => package.origins.first().and_then(|origin| origin.line),
                    Target::Folder(_) => None,
                };
                let message = format!("it lists `{}` more than {MAX_ENTRIES_OF_A_NAME} times", excerpt(name));
                return Err(Refusal::malformed(line.unwrap_or(1), message));
            }
        }
        Ok(self)
    }
}

impl Coverage {
    pub(super) fn main_group() -> Self {
        Self::Groups(["default".to_owned()].into())
    }

    pub(crate) fn includes(&self, declared: &Declaration) -> bool {
        match (self, &declared.group) {
            (Self::EveryGroup, _) => true,
            (Self::Groups(groups), Group::Main) => groups.contains("default"),
            (Self::Groups(groups), group) => groups.contains(&normalised(group.name())),
        }
    }
}

impl Extras {
    pub(crate) fn has(&self, name: &str, extra: &str) -> bool {
        let pair = (name.to_owned(), extra.to_owned());
        match self {
            Self::Only(resolved) => resolved.contains(&pair),
            Self::AllBut(left_out) => !left_out.contains(&pair),
        }
    }
}

impl Listed {
    pub(super) fn new(name: String, target: Target) -> Self {
        Self { name, target, needs: Vec::new(), extras: Vec::new(), dev: None, direct: None }
    }

    /// The entry on `line`, with the `files` that it may be installed from. A git or archive entry may have no
    /// version, which is then empty: its reference would pass for a release in a purl.
    pub(super) fn at(name: String, version: Option<&str>, place: Place, line: u32, mut files: Vec<Origin>) -> Self {
        let (source, address) = match place {
            Place::Folder(folder) => return Self::new(name, Target::Folder(folder)),
            Place::Index(address) => (Source::Registry, address),
            Place::Repository(address) => (Source::Git, Some(address)),
            Place::Archive(address) => (Source::Tarball, Some(address)),
        };
        if files.is_empty() {
            files.push(Origin::new(None, None, line));
        }
        for file in &mut files {
            file.resolved = file.resolved.as_deref().or(address.as_deref()).and_then(publishable);
        }
        let version = version.unwrap_or_default().to_owned();
        let package = Locked { name: name.clone(), version, source, origins: files, install_script: false };
        Self::new(name, Target::Package(package))
    }
}

impl Need {
    pub(crate) fn named(name: String) -> Self {
        Self { name, ..Self::default() }
    }
}

pub(super) fn tables<'n, 'a>(root: &'n Node<'a>, key: &str) -> Result<&'n [Node<'a>], Refusal> {
    let list = &root[key];
    if list.is_list() || list.is_null() {
        Ok(list.items())
    } else {
        Err(Refusal::malformed(list.line(), format!("`{key}` is not a list")))
    }
}

pub(super) fn required<'n>(table: &'n Node<'_>, key: &str) -> Result<&'n str, Refusal> {
    let text = table[key].text().filter(|text| !text.trim().is_empty());
    text.ok_or_else(|| Refusal::malformed(table.line(), format!("`{key}` is missing here")))
}

/// The names in a list, normalised.
pub(super) fn names(list: &Node<'_>) -> BTreeSet<String> {
    list.items().iter().filter_map(Node::as_str).map(normalised).collect()
}

/// The `extras` of a table, each paired with its `name`.
pub(super) fn named_extras(table: &Node<'_>) -> impl Iterator<Item = (String, String)> {
    let name = normalised(&format!("{:.200}", table["name"].as_str().unwrap_or_default()));
    names(&table["extras"]).into_iter().map(move |extra| (name.clone(), extra))
}
