//! The shortest way from a direct dependency to each package.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};

use super::project::Project;

/// A longer chain is cut at its start.
const MAX_CHAIN: usize = 100;

/// For each package that something leads to, the one before it on the shortest way.
pub struct Chains<'a>(HashMap<&'a str, Option<&'a str>>);

impl<'a> Chains<'a> {
    /// Searches the whole project once.
    pub fn of(project: &'a Project) -> Self {
        let edges: HashMap<String, &[String]> =
            project.packages.iter().map(|package| (package.id(), package.known_dependencies())).collect();
        let direct = project.declared().flat_map(|(_, dependency)| &dependency.resolved);
        let roots = direct.chain(project.local_folders.iter().flat_map(|folder| &folder.dependencies));

        let mut parents = HashMap::new();
        let mut pending: VecDeque<_> = roots.map(|id| (id.as_str(), None)).collect();
        while let Some((id, parent)) = pending.pop_front() {
            if let Entry::Vacant(unreached) = parents.entry(id) {
                unreached.insert(parent);
                let children = edges.get(id).copied().unwrap_or_default();
                pending.extend(children.iter().map(|child| (child.as_str(), Some(id))));
            }
        }
        Self(parents)
    }

    /// From a direct dependency to `id`; empty if none leads there.
    pub fn to(&self, id: &str) -> Vec<String> {
        let upward = std::iter::successors(self.0.get_key_value(id).map(|(id, _)| *id), |id| *self.0.get(id)?);
        let mut chain: Vec<String> = upward.take(MAX_CHAIN).map(str::to_owned).collect();
        chain.reverse();
        chain
    }
}
