//! One lockfile's entries with their edges, and the way into them by name.
//!
//! An extra of a package is an entry of its own, so that what only a development tool's extra
//! needs stays `dev`. The entries of one package are merged afterwards.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use codegenie_probe_common::entries::{Entries, EntryId, Target};

use crate::lockfile::lock::{Listed, Need};
use crate::ranges::admits;
use crate::requirement::Requirement;

/// A package's entry, and the entry for each of its extras.
type WithExtras<'a> = (EntryId, BTreeMap<&'a str, EntryId>);

#[derive(Default)]
pub(super) struct Index<'a> {
    pub(super) graph: Entries,
    /// The entry for each of the listed, in their order.
    pub(super) ids: Vec<EntryId>,
    /// The entries that the lockfile says nothing declares.
    pub(super) indirect: BTreeSet<EntryId>,
    /// A name that is needed and not listed.
    pub(super) dangling: Option<String>,
    /// Each locked version of a name.
    by_name: HashMap<&'a str, Vec<WithExtras<'a>>>,
}

impl<'a> Index<'a> {
    pub(super) fn new(listed: &'a [Listed]) -> Self {
        let mut index = Self::default();
        let mut edges = Vec::new();
        for Listed { name, target, needs, extras, direct, .. } in listed {
            let mut add = |target: Target, needs| {
                edges.push(needs);
                index.graph.add(target)
            };
            let own = add(target.clone(), needs);
            let extras =
                extras.iter().map(|(extra, needs)| (extra.as_str(), add(target.without_origins(), needs))).collect();
            index.by_name.entry(name).or_default().push((own, extras));
            index.ids.push(own);
            index.indirect.extend((*direct == Some(false)).then_some(own));
        }
        for (id, needs) in edges.into_iter().enumerate() {
            for need in needs {
                let found = index.resolve(need);
                index.dangling = index.dangling.or_else(|| found.is_empty().then(|| need.name.clone()));
                index.graph.entries[id].edges.extend(found);
            }
        }
        index
    }

    /// A lockfile may hold a version for each Python or platform, and then a name means all that fit.
    fn resolve(&self, need: &Need) -> Vec<EntryId> {
        let has_version = |id: EntryId| {
            need.version
                .as_ref()
                .zip(self.graph.package(id))
                .is_none_or(|(version, package)| package.version == *version)
        };
        let named = self.by_name.get(need.name.as_str()).into_iter().flatten();
        let mut versions: Vec<_> = named.filter(|(own, _)| has_version(*own)).collect();
        let range = need.range.as_deref();
        // Where none fits, the range was overridden.
        if versions.len() > 1 && versions.iter().any(|(own, _)| self.fits(*own, range)) {
            versions.retain(|(own, _)| self.fits(*own, range));
        }
        versions
            .into_iter()
            .flat_map(|(own, extras)| need.extras.iter().filter_map(|extra| extras.get(extra.as_str())).chain([own]))
            .copied()
            .collect()
    }

    /// Every version of its name.
    pub(super) fn entries(&self, requirement: &Requirement) -> Vec<EntryId> {
        self.resolve(&Need { extras: requirement.extras.clone(), ..Need::named(requirement.name.clone()) })
    }

    pub(super) fn fits(&self, id: EntryId, range: Option<&str>) -> bool {
        self.graph.package(id).is_none_or(|package| admits(range, &package.version))
    }
}
