//! What the repository depends on, by ecosystem and lockfile.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use codegenie_base::Result;
use codegenie_base::words::{counted, grouped};
use codegenie_document::graph::Project;
use codegenie_document::slices::Slice;
use codegenie_document::slices::node_manifest::{Manifests, ProjectManifest};
use codegenie_document::slices::python_manifest::{PythonManifests, PythonProject};
use codegenie_document::{Document, Snapshot};
use codegenie_sdk::path;

use super::projects::folder;
use super::row::{Medium, join};
use crate::packages;

/// Beyond it, the lists of an ecosystem share a line.
const MAX_LINES: usize = 3;
/// The packages are named only if all of them fit into this, since the first few by the alphabet tell nothing.
const MAX_NAME_BYTES: usize = 100;
const UNLOCKED: &str = "nothing locks it";

/// The packages of one lockfile, or of a project that has none.
pub(crate) struct PackageList {
    ecosystem: String,
    /// Its lockfile, or else its folder.
    place: String,
    /// None if its lockfile could not be read.
    total: Option<usize>,
    /// Has no text of the repository's.
    counts: String,
    /// Why indirect packages may be missing.
    gap: Option<String>,
    names: Vec<String>,
}

impl PackageList {
    /// Those of every project. Node's and Python's come from their slices, since their large graphs take time to parse.
    pub(crate) fn all(snapshot: &Snapshot) -> Result<Vec<Self>> {
        let node = snapshot.document.slice::<Manifests>()?;
        let python = snapshot.document.slice::<PythonManifests>()?;
        let has_slice = |probe: &str| [Manifests::PROBE, PythonManifests::PROBE].contains(&probe);
        let others = snapshot.projects_from(|probe| !has_slice(probe) && !snapshot.is_tooling(probe))?;
        let node = node.iter().flat_map(Manifests::projects).map(Self::of_node);
        let python = python.iter().flat_map(|slice| &slice.projects).flat_map(Self::of_python);
        Ok(node.chain(python).chain(others.iter().map(Self::of_graph)).collect())
    }

    pub(crate) fn of_graph(project: &Project) -> Self {
        let names = Some(packages::names(project));
        let names = names.filter(|names| names.iter().map(String::len).sum::<usize>() <= MAX_NAME_BYTES);
        Self {
            ecosystem: project.ecosystem.name.clone(),
            place: packages::place(project).to_owned(),
            total: Some(packages::total(project)),
            counts: packages::counts(project),
            gap: project.gap().map(str::to_owned),
            names: names.unwrap_or_default(),
        }
    }

    fn of_node(project: &ProjectManifest) -> Self {
        let folder = path::parent(&project.path);
        let declared = &project.direct_dependencies;
        match &project.lockfile {
            Some(file) => Self::locked("npm", path::join(folder, &file.name), file.package_count),
            None => Self::unlocked("npm", folder, declared.runtime + declared.dev),
        }
    }

    /// One for each of its lockfiles.
    fn of_python(project: &PythonProject) -> Vec<Self> {
        if project.lockfile.is_none() && project.other_lockfiles.is_empty() {
            let declared: BTreeSet<_> = project.dependencies.iter().map(|dependency| &dependency.name).collect();
            return vec![Self::unlocked("pypi", &project.path, declared.len())];
        }
        let lockfiles = project.lockfile.iter().chain(&project.other_lockfiles);
        lockfiles.map(|file| Self::locked("pypi", path::join(&project.path, &file.name), file.package_count)).collect()
    }

    fn locked(ecosystem: &str, lockfile: String, total: Option<usize>) -> Self {
        let counts = total.map_or_else(|| "not read".to_owned(), |total| counted(total as u64, "package"));
        Self { ecosystem: ecosystem.to_owned(), place: lockfile, total, counts, gap: None, names: Vec::new() }
    }

    fn unlocked(ecosystem: &str, folder: &str, declared: usize) -> Self {
        Self {
            ecosystem: ecosystem.to_owned(),
            place: folder.to_owned(),
            total: Some(declared),
            counts: format!("{} declared", counted(declared as u64, "package")),
            gap: (declared > 0).then(|| UNLOCKED.to_owned()),
            names: Vec::new(),
        }
    }

    fn line(&self, medium: Medium) -> String {
        let names = join(self.names.iter().map(|name| Some(medium.quote(name))), ", ");
        let gap = self.gap.as_ref().map(|reason| gap(reason, medium));
        let details: String = names.into_iter().chain(gap).map(|detail| format!("; {detail}")).collect();
        format!("{} in {}: {}{details}", medium.quote(&self.ecosystem), folder(&self.place, medium), self.counts)
    }
}

fn gap(reason: &str, medium: Medium) -> String {
    let reason = if reason == UNLOCKED { reason.to_owned() } else { medium.quote(reason) };
    format!("{} ({reason})", packages::INDIRECT_MISSING)
}

/// A line for each list, or one for an ecosystem that has many. The ecosystem `first` leads.
pub(crate) fn package_lines(lists: &[PackageList], first: Option<&str>, medium: Medium) -> Vec<String> {
    let mut by_ecosystem: BTreeMap<_, Vec<&PackageList>> = BTreeMap::new();
    for list in lists {
        by_ecosystem.entry((first != Some(&list.ecosystem), &list.ecosystem)).or_default().push(list);
    }
    let mut lines = Vec::new();
    for ((_, ecosystem), lists) in by_ecosystem {
        if lists.len() <= MAX_LINES {
            lines.extend(lists.iter().map(|list| list.line(medium)));
        } else {
            lines.push(shared_line(ecosystem, lists, medium));
        }
    }
    lines
}

/// `nuget in 24 places: src/Api (11), src/Web (9), and 22 more`, the largest first.
fn shared_line(ecosystem: &str, mut lists: Vec<&PackageList>, medium: Medium) -> String {
    lists.sort_by_key(|list| list.total.map(Reverse));
    let places = lists.iter().map(|list| {
        let total = list.total.map_or_else(|| "not read".to_owned(), |total| grouped(total as u64));
        format!("{} ({total})", folder(&list.place, medium))
    });
    let reasons: Vec<&str> = lists.iter().filter_map(|list| list.gap.as_deref()).collect();
    let gaps = reasons.first().map(|first| {
        let is_shared = reasons.iter().all(|reason| reason == first);
        let missing = if is_shared { gap(first, medium) } else { packages::INDIRECT_MISSING.to_owned() };
        format!("in {} of them, {missing}", grouped(reasons.len() as u64))
    });
    let details = join([medium.list(places), gaps], "; ").unwrap_or_default();
    format!("{} in {}: {details}", medium.quote(ecosystem), counted(lists.len() as u64, "place"))
}

/// The packages of Node projects that hold native code, or may.
pub(crate) fn native_modules(document: &Document, medium: Medium) -> Result<Option<String>> {
    let Some(manifests) = document.slice::<Manifests>()? else { return Ok(None) };
    let mut only_dev = BTreeMap::new();
    for module in manifests.projects().flat_map(|project| &project.native_modules.packages) {
        *only_dev.entry(&module.name).or_insert(true) &= module.dev;
    }
    let known = only_dev.into_iter().map(|(name, dev)| medium.quote(name) + if dev { " (dev)" } else { "" });
    let suspected = manifests.projects().flat_map(|project| &project.native_modules.suspected);
    let suspected: BTreeSet<_> = suspected.map(|module| &module.name).collect();
    Ok(join([medium.list(known), medium.quote_all(suspected).map(|names| format!("suspected: {names}"))], "; "))
}
