//! Describes a project of any ecosystem, from its graph alone.

use std::collections::BTreeSet;

use codegenie_base::words::{counted, grouped};
use codegenie_document::graph::Project;

pub(crate) const UNKNOWN_SCOPE: &str = "dev and runtime are not told apart";
pub(crate) const INDIRECT_MISSING: &str = "indirect packages may be missing";

/// Its lockfile, or else its folder.
pub(crate) fn place(project: &Project) -> &str {
    project.lockfile.as_deref().unwrap_or(&project.path)
}

/// How many packages it locks or asks for.
pub(crate) fn total(project: &Project) -> usize {
    let unversioned: BTreeSet<&str> =
        project.unlocked().filter(|(_, one)| one.local.is_none()).map(|(_, one)| one.name.as_str()).collect();
    project.packages.len() + unversioned.len()
}

/// `45 packages, 12 direct, 3 dev`, and whether the last is not known.
pub(crate) fn counts(project: &Project) -> String {
    let mut parts = vec![counted(total(project) as u64, "package")];
    if !project.importers.is_empty() {
        parts.push(format!("{} direct", grouped(direct(project).len() as u64)));
    }
    let dev = project.packages.iter().filter(|package| package.dev == Some(true)).count();
    if dev > 0 {
        parts.push(format!("{} dev", grouped(dev as u64)));
    }
    if project.has_unknown_scope() {
        parts.push(UNKNOWN_SCOPE.to_owned());
    }
    parts.join(", ")
}

/// The direct dependencies, and after them the other packages.
pub(crate) fn names(project: &Project) -> Vec<String> {
    let direct = direct(project);
    let others = project.packages.iter().map(|package| package.id()).filter(|id| !direct.contains(id.as_str()));
    direct.iter().map(|id| (*id).to_owned()).chain(others).collect()
}

/// Each as `name@version`, or by its name where nothing locks it.
fn direct(project: &Project) -> BTreeSet<&str> {
    let fetched = project.declared().filter(|(_, dependency)| dependency.local.is_none());
    fetched.map(|(_, dependency)| dependency.resolved.as_deref().unwrap_or(&dependency.name)).collect()
}
