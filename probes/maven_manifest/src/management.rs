//! Finds what `dependencyManagement` says of an artifact: in a POM, its parents, and the BOMs that they import.
//!
//! Nothing is copied into each child, since a parent may manage thousands of artifacts for thousands of modules.

use std::collections::BTreeSet;

use codegenie_probe_common::FastMap;
use codegenie_probe_common::xml::Budget;
use codegenie_sdk::{Place, Refusal, Report};

use crate::family::{Family, PomId};
use crate::pom::{Coordinates, Entry, Key};
use crate::properties::has_reference;

const MAX_IMPORT_DEPTH: usize = 32;

/// A managed entry's POM, and its position there.
type EntryId = (PomId, usize);

/// What `dependencyManagement` says of an artifact.
#[derive(Clone, Copy)]
pub struct Managed<'a> {
    /// The POM whose properties it uses.
    pub source: PomId,
    /// The POM in which it is written.
    pub owner: PomId,
    pub entry: &'a Entry,
}

pub struct Management<'a> {
    family: &'a Family,
    /// The positions of entries by POM, group and artifact. The group is None if it holds a property.
    by_name: FastMap<(PomId, Option<&'a str>, &'a str), Vec<usize>>,
    /// For each POM, the entries whose artifact holds a property, which each child may fill in differently.
    unnamed: Vec<Vec<usize>>,
    /// Those of a whole lineage, as its first POM fills them in.
    named_by: FastMap<PomId, FastMap<Key, EntryId>>,
}

impl<'a> Management<'a> {
    pub fn new(family: &'a Family) -> Self {
        let mut by_name: FastMap<_, Vec<usize>> = FastMap::default();
        let mut unnamed = vec![Vec::new(); family.ids().len()];
        for id in family.ids() {
            for (position, Entry { key, .. }) in family[id].managed.iter().enumerate() {
                if has_reference(&key.artifact) {
                    unnamed[id].push(position);
                } else {
                    let group = Some(key.group.as_str()).filter(|group| !has_reference(group));
                    by_name.entry((id, group, key.artifact.as_str())).or_default().push(position);
                }
            }
        }
        Self { family, by_name, unnamed, named_by: FastMap::default() }
    }

    /// The POMs whose management applies to `id`, the strongest first: itself, then the BOMs of the repository.
    pub fn sources(&self, report: &mut Report, budget: &mut Budget, id: PomId) -> Result<Vec<PomId>, Refusal> {
        let mut sources = Vec::new();
        let mut seen = BTreeSet::new();
        let mut trail = Vec::new();
        let mut pending = vec![(id, 0)];
        while let Some((source, depth)) = pending.pop() {
            trail.truncate(depth);
            trail.push(source);
            if !seen.insert(source) {
                continue;
            }
            sources.push(source);
            for (bom, place) in self.imports(budget, source)?.into_iter().rev() {
                if trail.contains(&bom) || depth == MAX_IMPORT_DEPTH {
                    let message = format!("imported BOMs form a loop, or nest deeper than {MAX_IMPORT_DEPTH} levels");
                    report.error("pom.depth_cap_exceeded", place, message);
                } else {
                    pending.push((bom, depth + 1));
                }
            }
        }
        Ok(sources)
    }

    /// The entry for `key` in the first of `sources` that has one.
    pub fn find(&mut self, budget: &mut Budget, sources: &[PomId], key: &Key) -> Result<Option<Managed<'a>>, Refusal> {
        for &source in sources {
            if let Some((owner, position)) = self.find_in_lineage(budget, source, key)? {
                return Ok(Some(Managed { source, owner, entry: &self.family[owner].managed[position] }));
            }
        }
        Ok(None)
    }

    fn imports(&self, budget: &mut Budget, id: PomId) -> Result<Vec<(PomId, Place)>, Refusal> {
        let lineage = self.family.lineage(id);
        let mut imports = Vec::new();
        let mut seen = BTreeSet::new();
        for pom in &lineage.0 {
            for entry in &pom.imports {
                let Key { group, artifact, .. } = lineage.expand_key(budget, &entry.key)?;
                // A child's import of a BOM replaces its parent's, whatever the versions.
                if !seen.insert((group.clone(), artifact.clone())) {
                    continue;
                }
                let version = lineage.expand(budget, entry.version.as_deref().unwrap_or_default())?;
                if let Some(bom) = self.family.find(&Coordinates { group, artifact, version }) {
                    imports.push((bom, Place::from((&pom.path, entry.line))));
                }
            }
        }
        Ok(imports)
    }

    fn find_in_lineage(&mut self, budget: &mut Budget, id: PomId, key: &Key) -> Result<Option<EntryId>, Refusal> {
        budget.spend(0)?;
        self.name_entries(budget, id)?;
        let named = self.named_by.get(&id).and_then(|entries| entries.get(key)).copied();
        let lineage = self.family.lineage(id);
        for owner in self.family.ancestry(id) {
            for group in [Some(key.group.as_str()), None] {
                for &position in self.by_name.get(&(owner, group, &key.artifact)).into_iter().flatten().rev() {
                    if lineage.expand_key(budget, &self.family[owner].managed[position].key)? == *key {
                        return Ok(Some((owner, position)));
                    }
                }
            }
            if named.is_some_and(|(named_owner, _)| named_owner == owner) {
                break;
            }
        }
        Ok(named)
    }

    fn name_entries(&mut self, budget: &mut Budget, id: PomId) -> Result<(), Refusal> {
        if self.named_by.contains_key(&id) {
            return Ok(());
        }
        let lineage = self.family.lineage(id);
        let mut entries = FastMap::default();
        for owner in self.family.ancestry(id) {
            for &position in self.unnamed[owner].iter().rev() {
                let key = lineage.expand_key(budget, &self.family[owner].managed[position].key)?;
                entries.entry(key).or_insert((owner, position));
            }
        }
        self.named_by.insert(id, entries);
        Ok(())
    }
}
