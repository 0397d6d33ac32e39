//! A project's declarations by file, and which of them a lockfile has resolved.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use codegenie_facts::graph::DependencyType;

use crate::member::Member;
use crate::requirement::{Declaration, Group};

/// A declaration is known by its member's folder and its place in that member's list.
pub(super) struct Declarations<'a> {
    by_member: HashMap<&'a str, OfMember<'a>>,
    has_resolved: bool,
}

#[derive(Default)]
struct OfMember<'a> {
    by_file: BTreeMap<&'a str, Vec<(usize, &'a Declaration)>>,
    resolved: HashSet<usize>,
}

impl<'a> Declarations<'a> {
    pub(super) fn new(members: &'a [Member]) -> Self {
        let mut by_member = HashMap::<&str, OfMember<'_>>::new();
        for member in members {
            let own = by_member.entry(&member.folder).or_default();
            for (place, declared) in member.declared.iter().enumerate() {
                own.by_file.entry(&declared.file).or_default().push((place, declared));
            }
        }
        Self { by_member, has_resolved: false }
    }

    /// What `member` declares in `files`, each with its place.
    pub(super) fn in_files(&self, member: &Member, files: &BTreeSet<&str>) -> Vec<(usize, &'a Declaration)> {
        let Some(OfMember { by_file, .. }) = self.by_member.get(member.folder.as_str()) else { return Vec::new() };
        // A workspace has many members with few files each, and a member may have many lockfiles with few sources each.
        if files.len() < by_file.len() {
            files.iter().filter_map(|file| by_file.get(*file)).flatten().copied().collect()
        } else {
            by_file.iter().filter(|(file, _)| files.contains(*file)).flat_map(|(_, found)| found).copied().collect()
        }
    }

    pub(super) fn mark_resolved(&mut self, member: &Member, place: usize) {
        if let Some(own) = self.by_member.get_mut(member.folder.as_str()) {
            own.resolved.insert(place);
            self.has_resolved = true;
        }
    }

    pub(super) fn has_resolved(&self) -> bool {
        self.has_resolved
    }

    pub(super) fn unresolved(&self, member: &'a Member) -> impl Iterator<Item = &'a Declaration> {
        let resolved = self.by_member.get(member.folder.as_str()).map(|own| &own.resolved);
        let places = member.declared.iter().enumerate();
        places.filter(move |(place, _)| resolved.is_none_or(|known| !known.contains(place))).map(|(_, one)| one)
    }
}

pub(super) fn kind(declared: &Declaration) -> DependencyType {
    match declared.group {
        Group::Main => DependencyType::Runtime,
        Group::Extra(_) => DependencyType::Optional,
        Group::Development(_) => DependencyType::Dev,
    }
}
